#include "base/io/file_watcher.h"

#include <poll.h>
#include <sys/inotify.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <ranges>

#include "base/io/files.h"

namespace lockstep {
namespace {

// A subdirectory has no fingerprint, since that would change with its entries and so cover its entire tree.
std::map<std::string, std::string> ReadEntryFingerprints(const fs::path& directory) {
  std::map<std::string, std::string> fingerprints;
  std::error_code ignored;
  for (const fs::path& entry : ListDirectory(directory)) {
    fingerprints[entry] =
        IsDirectory(entry) ? fs::read_symlink(entry, ignored).native() : GetFileFingerprint(entry);
  }
  return fingerprints;
}

}  // namespace

FileWatcher::FileWatcher(size_t max_watch_count)
    : max_watch_count_(max_watch_count), inotify_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

void FileWatcher::WatchPath(const fs::path& path, const DirectoryFilter& should_enter) {
  watched_paths_.insert(path);
  for (fs::path ancestor = path; ancestor.has_filename();) {
    ancestor = ancestor.parent_path();
    WatchDirectory(ancestor);
  }
  if (std::error_code ignored; fs::is_directory(fs::symlink_status(path, ignored)))
    WatchTree(path, should_enter);
}

void FileWatcher::WatchTree(const fs::path& directory, const DirectoryFilter& should_enter) {
  if (!should_enter(directory)) return;
  WatchDirectory(directory);
  std::error_code error;
  std::error_code ignored;
  for (fs::directory_iterator entry(directory, error); !error && entry != fs::directory_iterator{};
       entry.increment(error)) {
    if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) WatchTree(entry->path(), should_enter);
  }
}

void FileWatcher::WatchDirectory(const fs::path& directory) {
  constexpr uint32_t kEvents = IN_CREATE | IN_DELETE | IN_MODIFY | IN_ATTRIB | IN_MOVE | IN_EXCL_UNLINK;
  if (polled_directories_.contains(directory)) return;
  const int watch = directories_by_watch_.size() < max_watch_count_
                        ? inotify_add_watch(inotify_.get(), directory.c_str(), kEvents | IN_ONLYDIR)
                        : -1;
  if (watch >= 0) {
    directories_by_watch_[watch] = directory;
  } else if (IsDirectory(directory)) {
    polled_directories_[directory] = ReadEntryFingerprints(directory);
  }
}

PathSet FileWatcher::ReadEvents() {
  PathSet changes;
  PathSet created_paths;
  alignas(inotify_event) std::array<char, 16384> buffer{};
  for (ssize_t size = 0; (size = read(inotify_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* next = buffer.data(); next < buffer.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(next);
      const char* name = next + sizeof(inotify_event);
      next = name + event->len;
      if ((event->mask & IN_Q_OVERFLOW) != 0) changes.insert("/");
      if ((event->mask & IN_IGNORED) != 0) directories_by_watch_.erase(event->wd);
      if (event->len == 0 || !directories_by_watch_.contains(event->wd)) continue;
      const std::string path = directories_by_watch_.at(event->wd) / name;
      if (changes.insert(path).second && (event->mask & IN_CREATE) != 0) created_paths.insert(path);
      if ((event->mask & (IN_DELETE | IN_MOVED_FROM)) != 0 && created_paths.erase(path) > 0)
        changes.erase(path);
    }
  }
  return changes;
}

PathSet FileWatcher::ReadChanges(std::chrono::milliseconds timeout) {
  pollfd request{.fd = inotify_.get(), .events = POLLIN, .revents = 0};
  poll(&request, 1, static_cast<int>(timeout.count()));
  PathSet changes = ReadEvents();
  for (auto& [directory, previous] : polled_directories_) {
    Fingerprints current = ReadEntryFingerprints(directory);
    Fingerprints differences;
    std::ranges::set_symmetric_difference(current, previous, std::inserter(differences, differences.end()));
    changes.insert_range(differences | std::views::keys);
    previous = std::move(current);
  }
  // The watch on an ancestor also reports that directory's other entries.
  std::erase_if(changes, [&](const std::string& path) { return !HasOverlap(watched_paths_, path); });
  return changes;
}

}  // namespace lockstep
