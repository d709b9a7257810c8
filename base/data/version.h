#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// A semantic version, ordered by semver precedence, which also orders Go pseudo-versions. The parser accepts
/// common variations in tags: a leading "v", fewer or more than three components ("1.6") and a pre-release
/// without a hyphen ("1.5rc2"). Missing components are 0.
///
/// The output of `git describe`, "1.7.1-12-gabc1234", is ordered after its tag by the number of commits. Its
/// "-dirty" suffix is ignored, like build metadata.
class Version {
 public:
  /// Returns std::nullopt if `text` is not a version.
  static std::optional<Version> Parse(std::string_view text);

  /// Returns a version that is ordered after every release.
  static Version Newest();

  /// The numeric component at `index`: 0 is the major version, 1 the minor, 2 the patch.
  int64_t number(size_t index) const { return index < numbers_.size() ? numbers_[index] : 0; }
  /// The number of numeric components in the parsed text.
  size_t precision() const { return numbers_.size(); }
  /// Whether this is neither a pre-release nor a commit after a tag.
  bool is_stable() const { return prerelease_.empty() && commit_count_ == 0; }

  std::strong_ordering operator<=>(const Version& other) const;
  bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }

 private:
  std::vector<int64_t> numbers_;
  std::vector<std::string> prerelease_;
  // The number of commits since the tag.
  int64_t commit_count_ = 0;
};

/// A set of versions: alternatives separated by "||", each a conjunction of comparisons such as ">=1.2 <1.4".
/// The operators are <, <=, >, >=, = and !=; the default is =.
class VersionRange {
 public:
  /// Throws Error if `text` is not a range, or if the version of a lower bound violates an upper bound of the
  /// same alternative.
  static VersionRange Parse(std::string_view text);

  /// Returns whether `text` starts with a comparison operator, which identifies it as a range.
  static bool HasRangeOperator(std::string_view text);

  bool Contains(const Version& version) const;
  /// Returns whether each alternative of `other` is a subset of one alternative of this range.
  bool Covers(const VersionRange& other) const;
  const std::string& text() const { return text_; }

 private:
  struct Bound {
    std::string comparison;
    Version version;

    bool IsSatisfiedBy(const Version& candidate) const;
    bool Covers(const Bound& other) const;
  };

  std::string text_;
  std::vector<std::vector<Bound>> alternatives_;
};

/// Returns `version` from its first digit on: "1.3.3" for "v1.3.3".
std::string StripVersionPrefix(std::string_view version);

/// Returns whether `range` contains `version`. A string that is not a version is treated as
/// Version::Newest().
bool IsInRange(const VersionRange& range, const std::string& version);

}  // namespace lockstep
