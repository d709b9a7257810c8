#include "suites/directory_walk.h"

#include <set>

#include "base/io/files.h"

namespace lockstep {
namespace {

void CollectFiles(const fs::path& directory, Symlinks symlinks, std::set<fs::path>& visited_targets,
                  std::vector<fs::path>& files) {
  std::error_code ignored;
  for (const fs::path& child : ListDirectory(directory)) {
    if (!IsDirectory(child)) {
      files.push_back(child);
      continue;
    }
    const bool should_enter =
        !fs::is_symlink(child, ignored) ||
        (symlinks == Symlinks::kFollow && visited_targets.insert(fs::canonical(child, ignored)).second);
    if (should_enter && !IsGeneratedDirectory(child)) CollectFiles(child, symlinks, visited_targets, files);
  }
}

}  // namespace

bool IsGeneratedDirectory(const fs::path& directory) {
  const bool is_build_directory =
      IsFile(directory / "CMakeCache.txt") && !IsFile(directory / "CMakeLists.txt");
  return directory.filename() == ".git" || is_build_directory || IsFile(directory / "CACHEDIR.TAG");
}

bool IsGeneratedDirectoryMarker(const fs::path& file) {
  return file.filename() == "CMakeCache.txt" || file.filename() == "CACHEDIR.TAG";
}

std::vector<fs::path> ListConfigFiles(const fs::path& directory) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const char* name : kConfigFileNames) {
    if (fs::exists(fs::symlink_status(directory / name, ignored))) files.push_back(directory / name);
  }
  return files;
}

std::vector<fs::path> ListFilesRecursively(const fs::path& directory, Symlinks symlinks) {
  std::set<fs::path> visited_targets;
  std::vector<fs::path> files;
  CollectFiles(directory, symlinks, visited_targets, files);
  return files;
}

std::vector<fs::path> ListFilesAtPath(const fs::path& path, Symlinks symlinks) {
  return IsDirectory(path) ? ListFilesRecursively(path, symlinks) : std::vector{path};
}

}  // namespace lockstep
