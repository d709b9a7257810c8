#pragma once

#include <chrono>
#include <filesystem>
#include <vector>

#include "base/io/file_descriptor.h"
#include "lockstep/value.h"

/// File operations shared by the stores in the cache directory.
namespace lockstep::cache_files {

/// An exclusive lock on a cache entry, across threads and processes. The kernel releases it if the process
/// dies. The lock file is never removed, because two callers could then lock different inodes.
class EntryLock {
 public:
  /// Opens the lock file of `entry` without locking it. Throws Error on failure.
  explicit EntryLock(const std::filesystem::path& entry);

  /// Returns false if another caller holds the lock. Throws Error on any other failure.
  bool TryLock() const;

 private:
  std::filesystem::path path_;
  FileDescriptor descriptor_;
};

/// Returns the JSON document in `file`, or null if it is missing, unreadable or malformed.
Value TryReadJson(const std::filesystem::path& file);

/// Returns the time since `path` was modified, or the maximum if it is missing or dated in the future.
std::chrono::seconds GetAge(const std::filesystem::path& path);

/// Returns whether `path` has a name that the cache generates. The cache directory can also contain the
/// user's files, which pruning must not remove.
bool IsManagedPath(const std::filesystem::path& path);

/// Returns the managed children of `directory` that were modified at least `min_age` ago.
std::vector<std::filesystem::path> ListExpiredPaths(const std::filesystem::path& directory,
                                                    std::chrono::seconds min_age);

/// Gives `directory` the mode of its parent. A temporary directory has mode 0700, which would hide a cache
/// entry from other users.
void InheritParentMode(const std::filesystem::path& directory);

/// Writes CACHEDIR.TAG, which excludes `directory` from suite discovery and from backups.
void WriteCacheTag(const std::filesystem::path& directory);

}  // namespace lockstep::cache_files
