#pragma once

#include <filesystem>
#include <functional>

namespace lockstep {

/// Locks that prevent other processes from removing the cache directories that this process uses.
///
/// Each directory name maps to one byte of a file in the cache, so any number of locks needs one descriptor.
/// They are POSIX record locks: the kernel releases them when the process exits, and they do not conflict
/// within one process. Thread-safe.
class UsageLocks {
 public:
  explicit UsageLocks(const std::filesystem::path& cache_directory)
      : file_(cache_directory / "in-use.lock") {}

  /// Takes a shared lock on `directory` until the process exits, after waiting for a removal in progress.
  /// Check that `directory` exists only afterwards. Does nothing if the lock file cannot be opened.
  void MarkInUse(const std::filesystem::path& directory) const;

  /// Calls `remove`, which must not throw, while holding an exclusive lock on `directory`. Does nothing
  /// if another process uses `directory` or the lock file is not writable.
  void RemoveIfUnused(const std::filesystem::path& directory, const std::function<void()>& remove) const;

 private:
  std::filesystem::path file_;
};

}  // namespace lockstep
