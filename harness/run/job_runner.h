#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "harness/plan/plan.h"
#include "harness/run/job_phase.h"
#include "harness/run/requirement_checker.h"
#include "harness/run/resources.h"

namespace lockstep {

/// Runs one round of one job on one runner: its steps in order on one instance, Plan::repeat times.
/// Thread-safe, and never throws.
class JobRunner {
 public:
  /// All arguments must outlive this object.
  JobRunner(const Plan& plan, const ExecutionResources& resources, RequirementChecker& requirements)
      : plan_(plan), resources_(resources), requirements_(requirements) {}

  /// Returns one unjudged cell for each of `steps`, which are row indexes of the plan, or no cells if the
  /// runner is missing.
  std::vector<Cell> RunRound(std::span<const size_t> steps, size_t runner, JobState state);

  /// No step starts after this call, or after an interrupt.
  void RequestStop() { stop_requested_ = true; }
  bool stop_requested() const { return stop_requested_; }

 private:
  // Appends an attempt on `pool` to each of `cells` whose step is reached.
  void RunSteps(std::span<const size_t> steps, RunnerPool& pool, std::vector<Cell>& cells);
  // Returns an empty string if the outcome of `test` must not be cached.
  std::string ComputeCacheKey(const Case& test, size_t runner, RunnerPool& pool);

  const Plan& plan_;
  const ExecutionResources& resources_;
  RequirementChecker& requirements_;
  std::atomic<bool> stop_requested_ = false;
};

}  // namespace lockstep
