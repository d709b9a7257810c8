#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/analysis/bisect/bisection.h"
#include "harness/analysis/bisect/temporary_clone.h"

namespace lockstep {

/// An outcome change between two commits.
struct CommitChange {
  /// The last commit with the old outcome, any skipped commits, and the first commit with the new outcome.
  std::vector<BisectSample> samples;
  /// The commits that may have caused the change. There are several if some of them were skipped.
  std::vector<Commit> candidate_commits;
};

/// Bisects the first-parent history between two refs, and then the merged branch if the result is a merge.
class CommitSearch {
 public:
  /// `evaluate` builds a commit of `clone` and runs the case on it.
  CommitSearch(const TemporaryClone& clone, std::function<BisectSample(const Commit&)> evaluate)
      : clone_(clone), evaluate_(std::move(evaluate)) {}

  /// Returns the changes between `older_ref` and `newer_ref`, oldest first. Throws Error if git fails, or if
  /// the commits do not reproduce the change from `old_outcome` to `new_outcome`.
  std::vector<CommitChange> FindChanges(const std::string& older_ref, const std::string& newer_ref,
                                        const Outcome& old_outcome, const Outcome& new_outcome) const;

 private:
  Bisection BisectCommits(const std::vector<Commit>& commits) const;
  // `merge_id` is the merge whose branch `commits` lists, or empty for the first-parent history.
  std::vector<CommitChange> CollectChanges(const std::vector<Commit>& commits, const Bisection& bisection,
                                           const std::string& merge_id) const;

  const TemporaryClone& clone_;
  std::function<BisectSample(const Commit&)> evaluate_;
};

}  // namespace lockstep
