#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// The source tree of a Go module: either a published version or a local directory.
struct GoTree {
  std::string module;
  /// Empty for a local directory.
  std::string version;
  std::filesystem::path directory;
  /// The go.work file to build `directory` with. If empty, it is built outside any workspace.
  std::filesystem::path workspace;
  /// Whether `directory` is in Go's module cache.
  bool is_downloaded = false;

  /// Returns the commit hash of a pseudo-version, otherwise `version`.
  std::string GetGitRef() const;

  /// Returns whether this is a tagged version, as opposed to a pseudo-version or a directory.
  bool IsTagged() const { return !version.empty() && GetGitRef() == version; }

  bool operator==(const GoTree&) const = default;
};

/// The tree that a project's module files select for a dependency.
struct GoDependency {
  GoTree tree;
  /// The project's go.work or go.mod file.
  std::filesystem::path selected_by;
};

/// Returns the tree that `go build` in `directory` would use for the module with one of `module_paths`, or
/// std::nullopt if the project does not depend on it. If several paths are required, the highest version is
/// selected. `gowork` is the value of $GOWORK. Throws Error if a module file is unreadable, `gowork` is
/// invalid, or replacements conflict. The files are parsed directly, because starting `go` would slow down
/// every run.
std::optional<GoDependency> FindGoDependency(const std::filesystem::path& directory,
                                             const std::vector<std::string>& module_paths,
                                             const std::string& gowork);

}  // namespace lockstep
