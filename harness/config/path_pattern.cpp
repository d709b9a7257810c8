#include "harness/config/path_pattern.h"

#include <algorithm>
#include <format>
#include <span>

#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

bool MatchesLeadingComponents(std::span<const std::string> globs, std::span<const std::string> components) {
  if (globs.empty()) return true;
  if (globs.front() == "**") {
    return MatchesLeadingComponents(globs.subspan(1), components) ||
           (!components.empty() && MatchesLeadingComponents(globs, components.subspan(1)));
  }
  return !components.empty() && MatchesGlob(globs.front(), components.front()) &&
         MatchesLeadingComponents(globs.subspan(1), components.subspan(1));
}

}  // namespace

PathPattern PathPattern::Parse(const std::string& text) {
  PathPattern pattern;
  pattern.components_ = Split(text, '/');
  std::erase_if(pattern.components_,
                [](const std::string& component) { return IsOneOf(component, {"", "."}); });
  if (pattern.components_.empty() || text.starts_with('/') ||
      std::ranges::contains(pattern.components_, "..")) {
    throw Error(std::format("the pattern \"{}\" is not a path below the directory of lockstep.yaml", text),
                "write a relative pattern, such as \"preview/**\"");
  }
  return pattern;
}

bool PathPattern::Matches(const std::filesystem::path& relative_path) const {
  const std::vector<std::string> components = Split(relative_path.native(), '/');
  return !components.empty() && !IsOneOf(components.front(), {".", ".."}) &&
         MatchesLeadingComponents(components_, components);
}

}  // namespace lockstep
