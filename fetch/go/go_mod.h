#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lockstep {

/// The directives of a go.mod or go.work file that affect version selection.
struct GoModFile {
  struct Requirement {
    std::string module;
    std::string version;
    bool is_indirect = false;
  };

  struct Replacement {
    std::string module;
    /// Empty if all versions are replaced.
    std::string version;
    /// A module path, or an absolute directory if `new_version` is empty.
    std::string new_path;
    std::string new_version;
  };

  std::filesystem::path path;
  /// Empty for a go.work file.
  std::string module;
  std::vector<Requirement> requirements;
  std::vector<Requirement> exclusions;
  std::vector<Replacement> replacements;
  /// The absolute directories in the `use` directives of a go.work file.
  std::vector<std::filesystem::path> used_directories;
};

/// Parses the go.mod or go.work file at `path`, ignoring unknown and malformed directives. Throws Error if
/// the file is unreadable.
GoModFile ReadGoModFile(const std::filesystem::path& path);

}  // namespace lockstep
