#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/io/path_set.h"
#include "harness/config/config.h"
#include "lockstep/case.h"

namespace lockstep {

/// The files and other cases on which the status of each case depends. It serves --changed and `watch`, and
/// overapproximates the dependencies. All of its paths are physical (see ListPhysicalPaths).
class DependencyGraph {
 public:
  /// Returns whether the file, symlink or directory tree at `path` may have changed.
  using ChangePredicate = std::function<bool(const std::string& path)>;

  /// `cases` are all cases of `config`, in suite order.
  DependencyGraph(const Config& config, const std::vector<Case>& cases);

  /// The paths that affect every case.
  const PathSet& engine_paths() const { return engine_paths_; }
  /// The suite files and inputs of all cases.
  const PathSet& case_paths() const { return case_paths_; }
  /// False if an engine or a case may depend on a file that is in neither set.
  bool is_complete() const { return is_complete_; }

  /// Returns the ids of the cases whose status may have changed. A case whose dependencies are not fully
  /// known is always among them. `modified_paths` are the paths that are known to have changed, anywhere in
  /// the project.
  std::set<std::string> FindAffectedCaseIds(const ChangePredicate& is_changed,
                                            const PathSet& modified_paths) const;

 private:
  struct Node {
    std::string id;
    // Keys of `physical_paths_`.
    std::vector<std::string> paths;
    bool is_complete = true;
    bool depends_on_other_suites = false;
    // The indexes of the nodes that are affected whenever this one is.
    std::vector<size_t> dependents;
  };

  void AddCaseEdges(const std::vector<Case>& cases);

  std::vector<Node> nodes_;
  // By the path that a case names.
  std::map<std::string, PathSet> physical_paths_;
  PathSet suite_files_;
  PathSet engine_paths_;
  PathSet case_paths_;
  bool is_complete_ = true;
};

/// Returns whether `directory` is not git's metadata directory.
bool IsWorkTreeDirectory(const std::filesystem::path& directory);

}  // namespace lockstep
