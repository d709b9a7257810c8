#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "harness/config/config.h"
#include "harness/config/known_differences.h"
#include "harness/config/runner_provider.h"
#include "lockstep/result.h"

namespace lockstep {

/// The cells to run, as plain data. Creating a plan downloads and builds no runner.
struct Plan {
  /// One row for each case, without cells. They are followed by one row for each unmatched known difference
  /// (CaseResult::unmatched), which is selected and reported like a case but never executed.
  std::vector<CaseResult> rows;
  /// The fields of the result that are known before the run starts.
  RunResult initial_result;
  std::vector<PlannedRunner> runners;
  /// In row-major order, whether this run reports each cell. The other cells belong to other shards.
  std::vector<bool> selected_cells;
  KnownDifferences known_differences;
  /// The cases that probe a capability (Case::provides), selected or not, by capability.
  std::map<std::string, Case> probes_by_capability;

  int thread_count = 1;
  std::chrono::milliseconds timeout{std::chrono::minutes(1)};
  int retries = 0;
  int repeat = 1;
  bool fail_fast = false;
  bool warm = false;
  /// Suppresses the progress line, for a caller that runs many plans and shows their combined progress.
  bool quiet = false;
};

/// Returns a plan with the settings of `config` and no rows. `cases` is searched for capability probes.
Plan MakeEmptyPlan(const Config& config, const std::vector<Case>& cases, std::vector<PlannedRunner> runners);

/// Returns the plan that runs on `runners` those of `cases` that `config` selects. Throws Error if --only
/// names an unknown runner, or git fails for --changed.
Plan MakePlan(const Config& config, std::vector<Case> cases, std::vector<PlannedRunner> runners);

/// Returns the plan for the configured suites and runners. Suite errors are thrown before any runner's source
/// is queried.
Plan MakePlan(const RunnerProvider& provider);

}  // namespace lockstep
