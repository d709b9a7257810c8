#pragma once

#include "harness/run/duration_history.h"
#include "harness/run/outcome_cache.h"
#include "harness/run/runner_pool.h"

namespace lockstep {

/// The objects that an execution uses and that may outlive it.
struct ExecutionResources {
  RunnerPools pools;
  /// Null unless --reuse is set.
  OutcomeCache* outcome_cache = nullptr;
  /// If null, jobs start in plan order.
  const DurationHistory* durations = nullptr;
};

}  // namespace lockstep
