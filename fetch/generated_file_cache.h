#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

#include "fetch/usage_locks.h"

namespace lockstep {

/// Directories of generated files that persist between runs. Threads and processes can share one cache.
class GeneratedFileCache {
 public:
  explicit GeneratedFileCache(const std::filesystem::path& cache_directory)
      : directory_(cache_directory / "generated"), usage_locks_(cache_directory) {}

  /// Returns the directory cached under `key`. On a cache miss, `generate` first writes the files into a
  /// temporary directory, which is then renamed. Throws Error if the cache is not writable.
  std::filesystem::path GetOrCreateDirectory(
      const std::string& key, const std::function<void(const std::filesystem::path&)>& generate) const;

  /// Removes the directories that have not been used for `min_idle_time`, except those that
  /// GetOrCreateDirectory has returned to another running process.
  void Prune(std::chrono::seconds min_idle_time) const;

 private:
  std::filesystem::path directory_;
  UsageLocks usage_locks_;
};

}  // namespace lockstep
