#include "fetch/go/go_mod.h"

#include <algorithm>

#include "base/io/files.h"
#include "base/text/encoding.h"
#include "base/text/regex.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

struct GoModDirective {
  std::string verb;
  std::vector<std::string> arguments;
  std::string comment;
};

std::string UnquoteToken(const std::string& token) {
  if (token.size() < 2 || (token.front() != '"' && token.front() != '`')) return token;
  std::string text;
  for (size_t i = 1; i + 1 < token.size(); ++i) {
    if (token.front() == '"' && token[i] == '\\') ++i;
    text += token[i];
  }
  return text;
}

// Returns one directive for each line of `text`. A line inside a block has the block's verb.
std::vector<GoModDirective> ParseDirectives(std::string_view text) {
  static const Regex token_pattern(R"(//.*|"(?:[^"\\]|\\.)*+"|`[^`]*`|[()]|(?:(?!//)[^\s()])++)");
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<GoModDirective> directives;
  std::string block_verb;
  for (const std::string& line : Split(text, '\n')) {
    std::vector<std::string> tokens = token_pattern.FindAll(line);
    std::string comment;
    if (!tokens.empty() && tokens.back().starts_with("//")) {
      comment = Trim(std::string_view(tokens.back()).substr(2));
      tokens.pop_back();
    }
    if (tokens.empty()) continue;
    if (tokens.back() == "(" || tokens.back() == ")") {
      block_verb = tokens.back() == "(" ? tokens.front() : "";
      continue;
    }
    if (!block_verb.empty()) tokens.insert(tokens.begin(), block_verb);
    std::ranges::transform(tokens, tokens.begin(), UnquoteToken);
    directives.push_back({tokens.front(), {tokens.begin() + 1, tokens.end()}, comment});
  }
  return directives;
}

// `arguments` has the form: MODULE [VERSION] => (DIRECTORY | MODULE VERSION).
void AddReplacement(const std::vector<std::string>& arguments, GoModFile& file) {
  const auto arrow = std::ranges::find(arguments, "=>");
  if (arrow == arguments.begin() || arguments.end() - arrow < 2) return;
  const bool is_directory = arguments.end() - arrow == 2;
  file.replacements.push_back(
      {.module = arguments[0],
       .version = arrow - arguments.begin() == 2 ? arguments[1] : "",
       .new_path = is_directory ? ResolvePath(file.path.parent_path(), arrow[1]).string() : arrow[1],
       .new_version = is_directory ? "" : arrow[2]});
}

}  // namespace

GoModFile ReadGoModFile(const fs::path& path) {
  GoModFile file{.path = path};
  for (const auto& [verb, arguments, comment] : ParseDirectives(ReadFile(path))) {
    if (verb == "module" && arguments.size() == 1) {
      file.module = arguments[0];
    } else if (verb == "use" && arguments.size() == 1) {
      file.used_directories.push_back(ResolvePath(path.parent_path(), arguments[0]));
    } else if (verb == "require" && arguments.size() == 2) {
      file.requirements.push_back({arguments[0], arguments[1], SplitOnce(comment, ';').first == "indirect"});
    } else if (verb == "exclude" && arguments.size() == 2) {
      file.exclusions.push_back({arguments[0], arguments[1]});
    } else if (verb == "replace") {
      AddReplacement(arguments, file);
    }
  }
  return file;
}

}  // namespace lockstep
