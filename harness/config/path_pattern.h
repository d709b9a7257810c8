#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lockstep {

/// A glob for relative paths. `*` and `?` match within one component, and `**` matches any number of
/// components.
class PathPattern {
 public:
  /// Throws Error if `text` is empty, is absolute or contains "..".
  static PathPattern Parse(const std::string& text);

  /// Returns whether the pattern matches `relative_path` or one of its ancestors. It never matches "." or a
  /// path that starts with "..".
  bool Matches(const std::filesystem::path& relative_path) const;

 private:
  std::vector<std::string> components_;
};

}  // namespace lockstep
