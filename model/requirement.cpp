#include "model/requirement.h"

#include <cstdint>
#include <format>
#include <optional>

#include "base/text/regex.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

// Returns the number after "@v": 0 if `capability` has no "@", std::nullopt if the number is malformed.
std::optional<int64_t> ParseCapabilityLevel(std::string_view capability) {
  if (!capability.contains('@')) return 0;
  const std::string_view level = SplitOnce(capability, '@').second;
  return level.starts_with('v') ? ParseInteger(level.substr(1)) : std::nullopt;
}

// Returns the release that `version` is or is a pre-release of, or std::nullopt for an untagged build.
std::optional<Version> ParseRelease(std::string_view version) {
  // A Go pseudo-version, or the output of `git describe` with a commit count above 0.
  static const Regex untagged_suffix(R"([.-]\d{14}-[0-9a-f]{12}\b|-[1-9]\d*-g[0-9a-f]{4,}\b)");
  static const Regex release_numbers(R"(\d+(?:\.\d+)*)");
  if (!Version::Parse(version) || untagged_suffix.Matches(version)) return std::nullopt;
  return release_numbers.Find(version).and_then(Version::Parse);
}

}  // namespace

CapabilityMatch MatchCapability(const std::vector<std::string>& capabilities,
                                const std::string& requirement) {
  const std::string_view name = SplitOnce(requirement, '@').first;
  CapabilityMatch match = CapabilityMatch::kNo;
  for (const std::string_view capability : capabilities) {
    if (SplitOnce(capability, '@').first == name &&
        ParseCapabilityLevel(capability) >= ParseCapabilityLevel(requirement))
      return CapabilityMatch::kYes;
    if (capability.ends_with('*') && name.starts_with(capability.substr(0, capability.size() - 1))) {
      match = CapabilityMatch::kByWildcard;
    }
  }
  return match;
}

Requirement Requirement::Parse(const std::string& text) {
  if (VersionRange::HasRangeOperator(text)) return Requirement(VersionRange::Parse(text));
  if (!text.starts_with(kReleaseFloorPrefix)) return Requirement(text);
  const auto minimum = Version::Parse(std::string_view(text).substr(kReleaseFloorPrefix.size()));
  if (!minimum) {
    throw Error(std::format("requirement \"{}\" does not end in a version number", text),
                std::format("write one version, as in \"{}v1.6\"", kReleaseFloorPrefix));
  }
  return Requirement(ReleaseFloor{*minimum});
}

CapabilityMatch Requirement::Match(const std::string& version,
                                   const std::vector<std::string>& capabilities) const {
  if (const auto* name = std::get_if<std::string>(&condition_)) return MatchCapability(capabilities, *name);
  if (const auto* range = std::get_if<VersionRange>(&condition_))
    return IsInRange(*range, version) ? CapabilityMatch::kYes : CapabilityMatch::kNo;
  const auto release = ParseRelease(version);
  return release && *release < std::get<ReleaseFloor>(condition_).minimum ? CapabilityMatch::kNo
                                                                          : CapabilityMatch::kYes;
}

bool IsVersionRequirement(std::string_view text) {
  return VersionRange::HasRangeOperator(text) || text.starts_with(kReleaseFloorPrefix);
}

std::string ParseRequirement(const std::string& text, const std::vector<std::string>& known_capabilities) {
  if (IsVersionRequirement(text)) {
    Requirement::Parse(text);
    return std::string(Trim(text));
  }
  if (Version::Parse(text)) {
    throw Error(std::format("requirement \"{}\" is a version without a comparison operator", text),
                std::format(R"(write ">={0}" or "={0}")", text));
  }
  // A runtime specifier spells the level as in "plugin:osv=v1".
  std::string capability = ReplaceAll(text, "=", "@");
  if (!ParseCapabilityLevel(capability)) {
    throw Error(std::format("capability \"{}\" has a malformed level", text),
                "end it with @v and an integer, such as @v1");
  }
  if (MatchCapability(known_capabilities, std::string(SplitOnce(capability, '@').first)) ==
      CapabilityMatch::kNo) {
    throw Error(std::format("the engine's profile declares no capability \"{}\"", text),
                known_capabilities.empty() ? "use a version range, such as \">=1.2\""
                                           : FormatSuggestion(capability, known_capabilities));
  }
  return capability;
}

}  // namespace lockstep
