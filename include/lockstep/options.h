#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/case.h"
#include "lockstep/runner_spec.h"

namespace lockstep {

/// The options of a run, which correspond to the flags of `lockstep run`. An unset option is read from its
/// LOCKSTEP_* environment variable, then from lockstep.yaml, and otherwise has its default value.
struct Options {
  /// The runners to test. Default: head, stable and eol.
  std::vector<RunnerSpec> runners;
  /// The name of a built-in engine, or the path of a profile. Default: ampel.
  std::string engine;

  /// Programmatically defined cases, which follow the cases of the suite files.
  std::vector<Case> cases;

  /// Selects the cases whose "suite/name" contains one of these strings. A string with * or ? is matched as a
  /// glob.
  std::vector<std::string> filters;
  /// Selects the cases that have one of these tags. "!tag" excludes the cases that have that tag.
  std::vector<std::string> tags;
  /// Selects the cases that may be affected by the changes since this git ref.
  std::string changed;
  /// Selects the cases that failed when they last ran.
  bool rerun_failed = false;
  /// Runs only shard "i/n" (1-based) of the matrix. `lockstep merge` combines the partial reports.
  std::string shard;
  /// Runs only the runners with these names, which also produces a partial report.
  std::vector<std::string> only;

  /// The maximum number of cells that run concurrently. Default: the number of usable CPU cores.
  std::optional<int> jobs;
  /// The timeout for cases that do not set Case::timeout. Default: 60 s.
  std::optional<std::chrono::milliseconds> timeout;
  /// The maximum number of additional attempts for a cell that fails.
  std::optional<int> retries;
  /// The number of times to run every cell.
  std::optional<int> repeat;
  /// Stops the run after the first failure.
  bool fail_fast = false;
  /// Prevents flaky cells from failing the run.
  bool allow_flaky = false;

  /// Runs releases as long-lived library workers, and reruns each failure or difference on the release
  /// binary.
  bool warm = false;
  /// Uses a cached outcome if the engine, its invocation and every input file are unchanged.
  bool reuse = false;

  /// Disables downloads, so that only cached runners are available.
  bool offline = false;
  /// Resolves runner versions without lockstep.lock.
  bool ignore_lock = false;
  /// Lets the run pass if a default runner is unavailable. Otherwise a missing head always fails the run, and
  /// a missing stable or eol fails it in CI.
  bool allow_missing_runners = false;

  /// The reports to write, each as "KIND=FILE", where KIND is json, junit, markdown, github or html.
  std::vector<std::string> reports;
};

}  // namespace lockstep
