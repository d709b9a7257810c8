#include "harness/analysis/bisect/commit_search.h"

#include <format>
#include <ranges>
#include <span>

#include "lockstep/error.h"
#include "model/comparison.h"

namespace lockstep {
namespace {

// Returns true if the changes of `bisection` start at `old_outcome` and end at `new_outcome`.
bool HasTransition(const Bisection& bisection, const Outcome& old_outcome, const Outcome& new_outcome) {
  const auto has_result = [&](size_t index, const Outcome& expected) {
    return CompareOutcomes(bisection.GetOutcome(index), expected, Strictness::kResult) == Equality::kEqual;
  };
  const std::vector<BisectRange>& changes = bisection.changes();
  return !changes.empty() && has_result(changes.front().first, old_outcome) &&
         has_result(changes.back().last, new_outcome);
}

}  // namespace

std::vector<CommitChange> CommitSearch::FindChanges(const std::string& older_ref,
                                                    const std::string& newer_ref, const Outcome& old_outcome,
                                                    const Outcome& new_outcome) const {
  const std::vector<Commit> commits = clone_.ListCommits(older_ref, newer_ref);
  if (commits.empty()) throw Error(std::format("the range {}..{} has no commits", older_ref, newer_ref));
  const Bisection bisection = BisectCommits(commits);
  const auto& endpoints = bisection.endpoints();
  if (!endpoints)
    throw Error(std::format("fewer than two commits from {} to {} can be built", older_ref, newer_ref));
  if (!HasTransition(bisection, old_outcome, new_outcome)) {
    throw Error(std::format("the commits from {} to {} do not reproduce this change",
                            commits[endpoints->first].title, commits[endpoints->last].title),
                std::format("check for uncommitted changes, commits that only {} contains, and differences "
                            "in the release build",
                            older_ref));
  }
  return CollectChanges(commits, bisection, "");
}

Bisection CommitSearch::BisectCommits(const std::vector<Commit>& commits) const {
  return {commits.size(), [&](size_t index) { return evaluate_(commits[index]); }};
}

std::vector<CommitChange> CommitSearch::CollectChanges(const std::vector<Commit>& commits,
                                                       const Bisection& bisection,
                                                       const std::string& merge_id) const {
  std::vector<CommitChange> changes;
  for (const BisectRange& range : bisection.changes()) {
    auto candidate_commits = std::span(commits).subspan(range.first + 1, range.last - range.first) |
                             std::ranges::to<std::vector>();
    const Commit& last = commits[range.last];
    if (candidate_commits.size() == 1 && last.parents.size() == 2 && last.id != merge_id) {
      std::vector<Commit> branch = clone_.ListCommits(last.parents[0], last.parents[1]);
      branch.push_back(last);
      const Bisection branch_bisection = BisectCommits(branch);
      if (HasTransition(branch_bisection, bisection.GetOutcome(range.first),
                        bisection.GetOutcome(range.last))) {
        changes.append_range(CollectChanges(branch, branch_bisection, last.id));
        continue;
      }
      // If the fork point cannot be built, no commit of the branch is ruled out.
      if (!branch_bisection.samples().at(0).outcome)
        candidate_commits.assign(branch.begin() + 1, branch.end());
    }
    changes.push_back({bisection.GetSamples(range), std::move(candidate_commits)});
  }
  return changes;
}

}  // namespace lockstep
