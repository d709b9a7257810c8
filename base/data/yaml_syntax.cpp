#include "base/data/yaml_syntax.h"

#include <format>

#include "base/text/text.h"

namespace lockstep {
namespace {

// Returns the fix for a copy-and-paste artifact in `line`, or an empty string. yaml-cpp reports these a few
// lines later, without the cause.
std::string_view SuggestLineFix(std::string_view line) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  const std::string_view rest = line.substr(std::min(line.find_first_not_of(" -"), line.size()));
  if (line.starts_with("```")) return "remove the Markdown fence";
  if (rest.starts_with('\t')) return "indent with spaces, not tabs,";
  if (rest.starts_with(kNoBreakSpace) || SplitOnce(line, ':').second.starts_with(kNoBreakSpace))
    return "replace the no-break space";
  return "";
}

}  // namespace

std::string SuggestYamlSyntaxFix(std::string_view text, int line, std::string_view parser_message) {
  if (parser_message.contains("EOF")) return "close the quote that was opened above";
  if (parser_message.contains("anchor"))
    return "define the anchor above its first use, or quote a string that starts with *";
  constexpr int kMaxLookbackLines = 5;
  for (int line_number = 1; line_number <= line && !text.empty(); ++line_number) {
    const auto [current_line, remaining_lines] = SplitOnce(text, '\n');
    if (const std::string_view fix = SuggestLineFix(current_line);
        !fix.empty() && line_number >= line - kMaxLookbackLines)
      return std::format("{} on line {}", fix, line_number);
    text = remaining_lines;
  }
  return "indent with spaces, align the keys of each map, and quote a string that contains \": \"";
}

}  // namespace lockstep
