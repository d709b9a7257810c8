#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>

namespace lockstep {

/// Absolute, lexically normal paths. A directory represents its entire tree.
using PathSet = std::set<std::string>;

/// Returns whether `paths` contains `path`, one of its ancestors or one of its descendants.
bool HasOverlap(const PathSet& paths, const std::filesystem::path& path);

/// Decides whether a traversal enters `directory`.
using DirectoryFilter = std::function<bool(const std::filesystem::path& directory)>;

/// Returns the paths that determine the content at the absolute `path`: each symlink that is traversed, and
/// the final target, which need not exist. The symlinks in the directories that `should_enter` accepts are
/// resolved in the same way. No returned path has a symlink as an ancestor. Terminates on symlink loops.
PathSet ListPhysicalPaths(const std::filesystem::path& path, const DirectoryFilter& should_enter);

}  // namespace lockstep
