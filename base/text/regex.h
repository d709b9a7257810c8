#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// A regular expression in Perl syntax. ^ and $ match at line boundaries, and . does not match a newline.
/// Thread-safe.
///
/// Searches return the first capture group of a match, or the entire match if there is no group. They throw
/// Error if matching exceeds the backtracking limit.
class Regex {
 public:
  /// Throws Error if `expression` is malformed.
  explicit Regex(const std::string& expression);

  std::optional<std::string> Find(std::string_view text) const;
  std::vector<std::string> FindAll(std::string_view text) const;
  bool Matches(std::string_view text) const { return Find(text).has_value(); }

  /// Returns `text` with every match removed.
  std::string RemoveMatches(const std::string& text) const;

  bool has_group() const;

 private:
  struct Compiled;
  std::vector<std::string> Search(std::string_view text, size_t max_count) const;

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace lockstep
