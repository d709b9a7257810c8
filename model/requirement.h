#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/data/version.h"

namespace lockstep {

/// Whether a list of capabilities satisfies a required one. After kByWildcard, Runner::Confirm decides.
enum class CapabilityMatch { kNo, kByWildcard, kYes };

/// Matches the capability `requirement` against `capabilities`. "name@v2" satisfies "name", "name@v1" and
/// "name@v2". "prefix:*" matches every requirement that starts with "prefix:".
CapabilityMatch MatchCapability(const std::vector<std::string>& capabilities, const std::string& requirement);

/// A parsed element of Case::requirements.
class Requirement {
 public:
  /// "release>=v1.6": a minimum version that applies only to tagged versions. A pre-release such as
  /// "v1.6.0-rc.1" counts as its release. A Go pseudo-version, and a string that is not a version number
  /// (such as "devel"), always satisfy it.
  struct ReleaseFloor {
    Version minimum;
  };

  /// Parses a version range (">=1.2 <1.4"), a release floor or a capability name. Throws Error if the range
  /// or the floor is malformed.
  static Requirement Parse(const std::string& text);

  /// Returns whether a runner with `version` and `capabilities` satisfies this requirement. Only a capability
  /// can match by wildcard.
  CapabilityMatch Match(const std::string& version, const std::vector<std::string>& capabilities) const;

 private:
  // A string is a capability name.
  using Condition = std::variant<std::string, VersionRange, ReleaseFloor>;

  explicit Requirement(Condition condition) : condition_(std::move(condition)) {}

  Condition condition_;
};

/// The text before the version of a release floor.
inline constexpr std::string_view kReleaseFloorPrefix = "release>=";

/// Returns whether `text` is a version range or a release floor, as opposed to a capability name.
bool IsVersionRequirement(std::string_view text);

/// Validates `text`, an item of `requires:`, and returns its canonical spelling. Throws Error if it is
/// malformed, or is a capability that `known_capabilities` does not match.
std::string ParseRequirement(const std::string& text, const std::vector<std::string>& known_capabilities);

}  // namespace lockstep
