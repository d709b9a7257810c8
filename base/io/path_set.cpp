#include "base/io/path_set.h"

#include <utility>

#include "base/io/files.h"

namespace lockstep {
namespace {

class PhysicalPathCollector {
 public:
  explicit PhysicalPathCollector(const DirectoryFilter& should_enter) : should_enter_(should_enter) {}

  void AddPath(const fs::path& path) {
    int remaining_link_count = kMaxLinkCount;
    const fs::path target = ResolveComponents("/", path, remaining_link_count);
    paths_.insert(target);
    if (IsDirectory(target)) AddLinksInDirectory(target);
  }

  PathSet TakePaths() && { return std::move(paths_); }

 private:
  // The number of symlinks after which Linux fails with ELOOP.
  static constexpr int kMaxLinkCount = 40;

  fs::path ResolveComponents(fs::path current, const fs::path& path, int& remaining_link_count) {
    for (const fs::path& component : path) {
      if (component.empty() || component == ".") continue;
      current = component == ".." ? current.parent_path() : current / component;
      std::error_code error;
      const fs::path target = fs::read_symlink(current, error);
      if (error) continue;
      paths_.insert(current);
      if (remaining_link_count-- > 0)
        current = ResolveComponents(current.parent_path(), target, remaining_link_count);
    }
    return current;
  }

  void AddLinksInDirectory(const fs::path& directory) {
    if (!visited_directories_.insert(directory).second || !should_enter_(directory)) return;
    std::error_code error;
    std::error_code ignored;
    for (fs::directory_iterator entry(directory, error); !error && entry != fs::directory_iterator{};
         entry.increment(error)) {
      if (entry->is_symlink(ignored)) {
        AddPath(entry->path());
      } else if (entry->is_directory(ignored)) {
        AddLinksInDirectory(entry->path());
      }
    }
  }

  const DirectoryFilter& should_enter_;
  PathSet paths_;
  PathSet visited_directories_;
};

}  // namespace

bool HasOverlap(const PathSet& paths, const fs::path& path) {
  for (fs::path ancestor = path; ancestor.has_filename(); ancestor = ancestor.parent_path()) {
    if (paths.contains(ancestor)) return true;
  }
  const auto descendant = paths.lower_bound(path / "");
  return paths.contains("/") || (descendant != paths.end() && IsWithin(*descendant, path));
}

PathSet ListPhysicalPaths(const fs::path& path, const DirectoryFilter& should_enter) {
  PhysicalPathCollector collector(should_enter);
  collector.AddPath(path);
  return std::move(collector).TakePaths();
}

}  // namespace lockstep
