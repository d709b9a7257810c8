#include "suites/wasm/proposal_syntax.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text/regex.h"

namespace lockstep::wasm {
namespace {

// Returns the length of the possibly nested block comment at the start of `text`.
size_t MeasureBlockComment(std::string_view text) {
  size_t length = 2;
  for (int depth = 1; depth > 0 && length < text.size();) {
    const std::string_view pair = text.substr(length, 2);
    if (pair == "(;") ++depth;
    if (pair == ";)") --depth;
    length += pair == "(;" || pair == ";)" ? 2 : 1;
  }
  return length;
}

// Returns the comment, string or single character at the start of `text`.
std::string_view ReadLexeme(std::string_view text) {
  if (text.starts_with(";;")) return text.substr(0, text.find('\n'));
  if (text.starts_with("(;")) return text.substr(0, MeasureBlockComment(text));
  if (!text.starts_with('"')) return text.substr(0, 1);
  size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return text.substr(0, end + 1);
}

// Returns the top-level commands on `line`, without comments, and with strings reduced to their \u escapes.
// Returns an empty string if the parentheses in `text` are unbalanced.
std::string ExtractCommand(std::string_view text, int line) {
  std::string found;
  std::string command;
  int64_t current_line = 1;
  int64_t first_line = 1;
  int depth = 0;
  while (!text.empty() && depth >= 0) {
    const std::string_view lexeme = ReadLexeme(text);
    text.remove_prefix(lexeme.size());
    current_line += std::ranges::count(lexeme, '\n');
    if (lexeme == "(" && depth++ == 0) {
      command.clear();
      first_line = current_line;
    }
    if (lexeme.starts_with('"')) {
      command += lexeme.contains("\\u{") ? R"("\u")" : R"("")";
    } else {
      command += lexeme.size() == 1 ? lexeme : " ";
    }
    if (lexeme == ")" && --depth == 0 && first_line <= line && line <= current_line) found += command;
  }
  return depth == 0 ? found : "";
}

}  // namespace

std::optional<std::string> FindUnsupportedSyntax(std::string_view text, int line) {
  const auto match_keywords = [](const std::string& keywords) {
    return Regex(R"((?<![^\s(])(?:)" + keywords + R"()(?![^\s()]))");
  };
  static const std::vector<std::pair<std::string, Regex>> proposals = {
      {"module definitions", match_keywords(R"(module\s+(?:definition|instance))")},
      {"annotations", match_keywords(R"(@\S*|assert_(?:malformed|invalid)_custom|\$"\S*)")},
      {"compact-imports", match_keywords(R"(item\s+"")")},
      {"gc",
       match_keywords(
           R"(rec|sub|struct|array|any|eq|i31|none|nofunc|noextern|(?:struct|array|i31|any|extern)\.\w+|)"
           R"((?:any|eq|i31|struct|array|null|nullfunc|nullextern)ref|)"
           R"(ref\.(?:test|cast|eq|i31|host|struct|array)|br_on_cast\w*)")},
      {"exceptions", match_keywords("exn|noexn|nullexnref")},
      {"stack-switching", match_keywords(R"(cont|cont\.\w+|resume|suspend)")},
      {"threads", match_keywords("thread")},
      {"Unicode escapes", match_keywords(R"("\\u")")},
      {"this binary module", match_keywords(R"(module\s+(?:\$\S+\s+)?binary)")}};
  const std::string command = ExtractCommand(text, line);
  for (const auto& [name, pattern] : proposals) {
    if (pattern.Matches(command)) return name;
  }
  return std::nullopt;
}

}  // namespace lockstep::wasm
