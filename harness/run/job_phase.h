#pragma once

#include <span>
#include <vector>

#include "harness/judge/differences.h"
#include "lockstep/result.h"

namespace lockstep {

/// A job runs in rounds, and each round runs it on a set of runners. The phase only advances, in this order,
/// and a job skips the phases that it does not need.
enum class JobPhase {
  /// Runs on the runners whose cells are selected.
  kInitial,
  /// Runs on the remaining runners, because a selected cell cannot be judged without their outcomes.
  kCompletingRows,
  /// Replaces the outcomes of warm runners (Runner::StandIn) with those of the real runners.
  kConfirming,
  /// Adds an attempt to the cells that failed.
  kRetrying,
  kDone,
};

struct JobState {
  /// Whether a warm runner may replace the real one in the current round.
  bool allows_warm_runner() const { return phase < JobPhase::kConfirming; }

  JobPhase phase = JobPhase::kInitial;
  /// The number of retry rounds started.
  int retry_count = 0;
};

struct Round {
  JobState state;
  /// The indexes of the runners to run the job on. Empty exactly if the phase is kDone.
  std::vector<size_t> runners;
};

/// Decides what a job does after the round that ran in `state`. `rows` are the job's rows with all cells so
/// far, not yet judged. `run` and `runner_order` are as for JudgeRow. This function is pure.
Round PlanNextRound(JobState state, std::span<const CaseResult* const> rows, const RunResult& run,
                    const RunnerOrder& runner_order, int max_retries);

/// Returns whether `outcome` satisfies `expectation` or is a skip, and so needs no retry.
bool IsExpectedOrSkipped(const Expectation& expectation, const Outcome& outcome);

}  // namespace lockstep
