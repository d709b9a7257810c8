#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "base/io/file_descriptor.h"
#include "base/io/path_set.h"

namespace lockstep {

/// Reports changes to paths. It uses inotify, and polls only the directories that exceed inotify's limits.
/// Not thread-safe.
class FileWatcher {
 public:
  /// Directories beyond `max_watch_count` are polled.
  explicit FileWatcher(size_t max_watch_count = SIZE_MAX);

  /// Watches the absolute `path`, which need not exist, its ancestors, and the directories of its tree that
  /// `should_enter` accepts. Symlinks are not followed. A directory that is created later is reported, but
  /// its content is watched only after another call.
  void WatchPath(const std::filesystem::path& path, const DirectoryFilter& should_enter);

  /// Waits up to `timeout` for an event, and returns the watched paths that changed since the previous call,
  /// except those that were both created and removed. The result contains "/" if events were lost.
  PathSet ReadChanges(std::chrono::milliseconds timeout);

 private:
  // By path.
  using Fingerprints = std::map<std::string, std::string>;

  void WatchTree(const std::filesystem::path& directory, const DirectoryFilter& should_enter);
  void WatchDirectory(const std::filesystem::path& directory);
  PathSet ReadEvents();

  size_t max_watch_count_;
  FileDescriptor inotify_;
  PathSet watched_paths_;
  std::map<int, std::filesystem::path> directories_by_watch_;
  std::map<std::string, Fingerprints> polled_directories_;
};

}  // namespace lockstep
