#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/data/version.h"
#include "base/data/yaml.h"

namespace lockstep {

/// The paths of one Go module. A module that was renamed has one path for each range of versions.
class GoModulePaths {
 public:
  GoModulePaths() = default;

  /// Parses `field`: a module path, or a map from version ranges to module paths. Errors are added to the
  /// field's document.
  explicit GoModulePaths(const YamlField& field);

  /// Returns the path of the first range that contains `version`. Throws Error if there is none.
  const std::string& GetPath(const std::string& version) const;

  /// Every path once. The current one, whose range has no upper bound, is first.
  const std::vector<std::string>& paths() const { return paths_; }

 private:
  struct Entry {
    /// Unset if the path applies to all versions.
    std::optional<VersionRange> versions;
    std::string path;

    bool Contains(const Version& version) const { return !versions || versions->Contains(version); }
  };

  std::vector<Entry> entries_;
  std::vector<std::string> paths_;
};

}  // namespace lockstep
