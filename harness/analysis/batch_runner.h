#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/config/runner_provider.h"
#include "harness/run/runner_pool.h"
#include "lockstep/result.h"
#include "runners/preparation.h"

namespace lockstep {

struct BatchOptions {
  /// These two have the meaning of --repeat and --warm.
  int repeat = 1;
  bool warm = false;
  /// True for cases loaded from the user's suites: known differences apply, and progress is shown.
  bool has_suite_cases = false;
  /// An upper bound on the timeout of each call.
  std::chrono::milliseconds max_timeout = std::chrono::milliseconds::max();
  /// A cell that has not finished at this time is blocked, and has no outcome.
  Deadline deadline = Deadline::max();
};

/// Runs and judges successive batches of cases, which may be generated in memory. Each runner is prepared
/// once and retains its instances between batches. It applies no case selection, uses no outcome cache and
/// writes no report.
class BatchRunner {
 public:
  /// `all_cases` is searched for capability probes (Case::provides). `config` must outlive this object.
  BatchRunner(const Config& config, const std::vector<Case>& all_cases);

  /// Returns one row for each of `cases`. Throws Error if the process is interrupted.
  RunResult RunCases(std::vector<Case> cases, const std::vector<PlannedRunner>& runners,
                     const BatchOptions& options = {});

  /// Prepares `runners` concurrently for batches with BatchOptions::warm equal to `warm`, so that no download
  /// or build counts toward a later deadline. Throws Error if the process is interrupted.
  void PrepareRunners(const std::vector<PlannedRunner>& runners, bool warm);

  /// Returns why `runner` could not be prepared in an earlier batch without `warm`, or `std::nullopt`.
  std::optional<PrepareError> GetPrepareError(const Runner& runner) const;

  /// Returns true if one of `all_cases` is the probe for `capability`.
  bool HasProbe(const std::string& capability) const;

 private:
  RunnerPools GetOrCreatePools(const Plan& plan);

  const Config& config_;
  std::vector<Case> probes_;
  // By runner and BatchOptions::warm.
  std::map<std::pair<const Runner*, bool>, std::shared_ptr<RunnerPool>> pools_;
};

}  // namespace lockstep
