#include "base/data/version.h"

#include <algorithm>
#include <format>

#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kOperators = "<>=!";

// Removes and returns the longest prefix of `text` that consists of `characters`.
std::string_view TakeWhile(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

std::strong_ordering CompareIdentifiers(const std::string& a, const std::string& b) {
  const auto x = ParseInteger(a);
  const auto y = ParseInteger(b);
  if (x && y) return *x <=> *y;
  if (x || y) return x ? std::strong_ordering::less : std::strong_ordering::greater;
  return a <=> b;
}

// Removes the suffix "-COUNT-gHASH" of `git describe` from `text` and returns COUNT, or 0 if there is none.
int64_t TakeCommitCount(std::string_view& text) {
  constexpr size_t kMinHashLength = 4;
  const size_t hash_index = text.rfind("-g");
  if (hash_index == std::string_view::npos) return 0;
  std::string_view hash = text.substr(hash_index + 2);
  if (TakeWhile(hash, "0123456789abcdef").size() < kMinHashLength || !hash.empty()) return 0;
  const size_t count_index = text.substr(0, hash_index).rfind('-');
  if (count_index == std::string_view::npos) return 0;
  const auto count = ParseInteger(text.substr(count_index + 1, hash_index - count_index - 1));
  if (count) text = text.substr(0, count_index);
  return count.value_or(0);
}

}  // namespace

std::optional<Version> Version::Parse(std::string_view text) {
  constexpr std::string_view kAllowed = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-+_";
  if (text.find_first_not_of(kAllowed) != std::string_view::npos) return std::nullopt;
  text = SplitOnce(text, '+').first;
  if (text.starts_with('v') || text.starts_with('V')) text.remove_prefix(1);
  constexpr std::string_view kDirtySuffix = "-dirty";
  if (text.ends_with(kDirtySuffix)) text.remove_suffix(kDirtySuffix.size());
  Version version;
  version.commit_count_ = TakeCommitCount(text);
  while (true) {
    const auto number = ParseInteger(TakeWhile(text, kDigits));
    if (!number) return std::nullopt;
    version.numbers_.push_back(*number);
    if (!text.starts_with('.')) break;
    text.remove_prefix(1);
  }
  if (text.empty()) return version;
  // "7zip" and a commit hash are not pre-releases of version 7.
  if (version.numbers_.size() == 1) return std::nullopt;
  version.prerelease_ = Split(text.substr(text.starts_with('-') ? 1 : 0), '.');
  if (version.prerelease_.empty() || std::ranges::contains(version.prerelease_, "")) return std::nullopt;
  return version;
}

Version Version::Newest() {
  Version version;
  version.numbers_ = {INT64_MAX};
  return version;
}

std::strong_ordering Version::operator<=>(const Version& other) const {
  // Like a Go pseudo-version, a commit after the stable tag 1.5.0 is a pre-release of 1.5.1 that
  // follows 1.5.1-0.
  const auto is_after_stable_tag = [](const Version& version) {
    return version.commit_count_ > 0 && version.prerelease_.empty();
  };
  const auto make_next_prerelease = [](Version version) {
    version.numbers_.resize(std::max<size_t>(version.precision(), 3));
    if (version.numbers_.back() < INT64_MAX) ++version.numbers_.back();
    version.prerelease_ = {"0"};
    return version;
  };
  if (is_after_stable_tag(*this)) return make_next_prerelease(*this) <=> other;
  if (is_after_stable_tag(other)) return *this <=> make_next_prerelease(other);

  for (size_t i = 0; i < std::max(precision(), other.precision()); ++i) {
    if (number(i) != other.number(i)) return number(i) <=> other.number(i);
  }
  if (prerelease_.empty() != other.prerelease_.empty())
    return prerelease_.empty() <=> other.prerelease_.empty();
  const auto order = std::lexicographical_compare_three_way(prerelease_.begin(), prerelease_.end(),
                                                            other.prerelease_.begin(),
                                                            other.prerelease_.end(), CompareIdentifiers);
  return std::is_eq(order) ? commit_count_ <=> other.commit_count_ : order;
}

bool VersionRange::Bound::IsSatisfiedBy(const Version& candidate) const {
  if (comparison == "!=") return candidate != version;
  if (candidate == version) return comparison.empty() || comparison.ends_with('=');
  return comparison.starts_with(candidate < version ? '<' : '>');
}

bool VersionRange::Bound::Covers(const Bound& other) const {
  if (other.comparison.empty() || other.comparison.starts_with('=')) return IsSatisfiedBy(other.version);
  if (comparison == "!=") return !other.IsSatisfiedBy(version);
  return comparison.starts_with(other.comparison.front()) &&
         (IsSatisfiedBy(other.version) || (version == other.version && !other.IsSatisfiedBy(version)));
}

VersionRange VersionRange::Parse(std::string_view text) {
  const auto make_syntax_error = [&] {
    return Error(std::format("\"{}\" is not a version range", text), "write it like \">=1.2 <1.4\"");
  };
  VersionRange range;
  range.text_ = Trim(text);
  for (const std::string& alternative : Split(ReplaceAll(text, "||", "|"), '|')) {
    std::vector<Bound>& bounds = range.alternatives_.emplace_back();
    for (std::string_view rest = Trim(alternative); !rest.empty(); TakeWhile(rest, " ,")) {
      const std::string comparison(TakeWhile(rest, kOperators));
      TakeWhile(rest, " ");
      const std::string_view token = rest.substr(0, rest.find_first_of(" ,<>=!"));
      rest.remove_prefix(token.size());
      const auto version = Version::Parse(token);
      if (!version || !IsOneOf(comparison, {"", "=", "==", "!=", "<", "<=", ">", ">="}))
        throw make_syntax_error();
      bounds.push_back({comparison, *version});
    }
    if (bounds.empty()) throw make_syntax_error();
    for (const Bound& lower : bounds) {
      const auto excludes_lower = [&](const Bound& upper) {
        return upper.comparison.starts_with('<') && !upper.IsSatisfiedBy(lower.version);
      };
      if (lower.comparison.starts_with('>') && std::ranges::any_of(bounds, excludes_lower)) {
        throw Error(std::format("version range \"{}\" matches no version", text),
                    "make the lower bound smaller than the upper one");
      }
    }
  }
  if (range.alternatives_.empty()) throw make_syntax_error();
  return range;
}

bool VersionRange::HasRangeOperator(std::string_view text) { return text.find_first_of(kOperators) == 0; }

bool VersionRange::Contains(const Version& version) const {
  return std::ranges::any_of(alternatives_, [&](const std::vector<Bound>& bounds) {
    return std::ranges::all_of(bounds, [&](const Bound& bound) { return bound.IsSatisfiedBy(version); });
  });
}

bool VersionRange::Covers(const VersionRange& other) const {
  return std::ranges::all_of(other.alternatives_, [&](const std::vector<Bound>& other_bounds) {
    const auto is_implied = [&](const Bound& own_bound) {
      return std::ranges::any_of(other_bounds, [&](const Bound& bound) { return own_bound.Covers(bound); });
    };
    return std::ranges::any_of(alternatives_, [&](const std::vector<Bound>& own_bounds) {
      return std::ranges::all_of(own_bounds, is_implied);
    });
  });
}

std::string StripVersionPrefix(std::string_view version) {
  return std::string(version.substr(std::min(version.find_first_of(kDigits), version.size())));
}

bool IsInRange(const VersionRange& range, const std::string& version) {
  return range.Contains(Version::Parse(version).value_or(Version::Newest()));
}

}  // namespace lockstep
