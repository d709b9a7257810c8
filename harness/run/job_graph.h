#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "harness/plan/plan.h"
#include "harness/run/duration_history.h"

namespace lockstep {

/// The dependencies between the cases of a plan: their grouping into jobs, and their prerequisites. A job is
/// a sequence of rows that run on one instance. Unmatched known differences belong to no job.
class JobGraph {
 public:
  /// `durations` may be null. Throws Error if a case names a prerequisite that does not precede it.
  JobGraph(const Plan& plan, const DurationHistory* durations);

  /// The number of leading rows of the plan that are cases.
  size_t case_count() const { return job_by_row_.size(); }

  /// The row indexes of each job, in the order in which jobs should start. A job ends at its last selected
  /// row.
  const std::vector<std::vector<size_t>>& jobs() const { return jobs_; }
  size_t GetJobIndex(size_t row) const { return job_by_row_[row]; }
  std::optional<size_t> FindPrerequisite(size_t row) const;

  /// A prerequisite is selected on every runner on which its dependent is.
  bool IsSelected(size_t row, size_t runner) const { return selected_cells_[row * runner_count_ + runner]; }
  bool IsSelectedOnAnyRunner(size_t row) const;
  size_t CountSelectedCaseCells() const;

 private:
  void LinkPrerequisites(std::span<const CaseResult> rows);
  void GroupIntoJobs(std::span<const CaseResult> rows);
  void SortJobsByDuration(std::span<const CaseResult> rows, const DurationHistory& durations);

  size_t runner_count_;
  std::vector<bool> selected_cells_;
  std::map<size_t, size_t> prerequisite_by_row_;
  std::vector<std::vector<size_t>> jobs_;
  std::vector<size_t> job_by_row_;
};

}  // namespace lockstep
