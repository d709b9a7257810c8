#include "suites/candidate_files.h"

#include <algorithm>
#include <deque>
#include <format>
#include <set>
#include <utility>

#include "base/data/yaml.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/text/text.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

// Kubernetes mounts a ConfigMap as a directory "..TIMESTAMP", a symlink "..data" to it, and a symlink into
// "..data" for each of its entries. Returns whether `entry` is "..TIMESTAMP" or "..data", and each of its
// children has a symlink in the parent directory.
bool IsAtomicMountStorage(const fs::path& entry) {
  if (!entry.filename().native().starts_with("..")) return false;
  const fs::path mount = entry.parent_path();
  std::error_code ignored;
  const auto has_link = [&](const fs::path& item) {
    return fs::is_symlink(mount / item.filename(), ignored);
  };
  return fs::is_symlink(mount / "..data", ignored) && std::ranges::all_of(ListDirectory(entry), has_link);
}

// Returns whether `file` has `standalone-only: true`, which lets an enclosing run ignore it. Throws Error if
// it is not valid YAML.
bool IsStandaloneOnlyConfig(const fs::path& file) {
  return IsFile(file) && ParseYaml(ReadFile(file), file)["standalone-only"].is_true();
}

class CandidateFileWalker {
 public:
  CandidateFileWalker(const FormatContext& context, Diagnostics& diagnostics)
      : context_(context), diagnostics_(diagnostics) {}

  std::vector<CandidateDirectory> Walk() && {
    std::error_code ignored;
    physical_root_ = fs::weakly_canonical(context_.root, ignored);
    VisitDirectory(context_.root, physical_root_);
    for (; !pending_links_.empty(); pending_links_.pop_front()) FollowLink(pending_links_.front());
    std::ranges::sort(directories_, {}, &CandidateDirectory::path);
    return std::move(directories_);
  }

 private:
  void FollowLink(const fs::path& link) {
    std::error_code ignored;
    const fs::path target = fs::canonical(link, ignored);
    // A link to an ancestor of the root is a cycle.
    if (target.empty() || IsWithin(physical_root_, target) || visited_directories_.contains(target)) return;
    for (fs::path ancestor = target.parent_path(); !IsWithin(physical_root_, ancestor);
         ancestor = ancestor.parent_path()) {
      // The storage directory of a mount contains the files to which the mount's own configuration links.
      if (!IsAtomicMountStorage(ancestor) && AddErrorIfNestedConfig(link, ancestor)) return;
    }
    VisitDirectory(link, target);
  }

  void VisitDirectory(const fs::path& directory, const fs::path& physical_path) {
    if (!visited_directories_.insert(physical_path).second) return;
    if (directory != context_.root) {
      if (IsGeneratedDirectory(directory))
        return log::Debug("skipping generated directory {}", directory.string());
      if (AddErrorIfNestedConfig(directory, directory)) return;
    }
    std::error_code error;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(directory, error),
                                             fs::directory_iterator{});
    if (error) {
      diagnostics_.Add(
          Fault{{directory}, "cannot list the directory: " + error.message(), "check its permissions"});
    }
    std::ranges::sort(entries, {},
                      [](const auto& entry) -> const std::string& { return entry.path().native(); });
    CandidateDirectory candidates{.path = directory};
    for (const fs::directory_entry& entry : entries) {
      const fs::path& path = entry.path();
      if (context_.is_excluded && context_.is_excluded(path)) continue;
      if (!entry.is_directory(error)) {
        candidates.file_names.push_back(path.filename());
      } else if (IsAtomicMountStorage(path)) {
        log::Debug("skipping {}, whose entries are linked from its parent", path.string());
      } else if (entry.is_symlink(error)) {
        pending_links_.push_back(path);
      } else {
        VisitDirectory(path, physical_path / path.filename());
      }
    }
    directories_.push_back(std::move(candidates));
  }

  // A run has one configuration. Adds a diagnostic and returns true if `config_directory` has another one,
  // which applies to `directory`.
  bool AddErrorIfNestedConfig(const fs::path& directory, const fs::path& config_directory) {
    const std::vector<fs::path> files = ListConfigFiles(config_directory);
    if (files.empty() || IsStandaloneOnlyConfig(config_directory / "lockstep.yaml")) return false;
    const std::string name = FormatDisplayPath(directory);
    diagnostics_.Add(
        Fault{{files.front()},
              std::format("the directory {} has its own configuration, which this run cannot apply", name),
              std::format("add the directory to `exclude:` in the outer lockstep.yaml, and run it with "
                          "`lockstep run {}`",
                          QuoteArgument(name))});
    return true;
  }

  const FormatContext& context_;
  Diagnostics& diagnostics_;
  fs::path physical_root_;
  std::set<std::string> visited_directories_;
  std::deque<fs::path> pending_links_;
  std::vector<CandidateDirectory> directories_;
};

}  // namespace

std::vector<CandidateDirectory> ListCandidateFiles(const FormatContext& context, Diagnostics& diagnostics) {
  return CandidateFileWalker(context, diagnostics).Walk();
}

}  // namespace lockstep
