#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "harness/config/config.h"
#include "harness/config/runner_provider.h"
#include "harness/plan/plan.h"
#include "harness/run/runner_pool.h"

namespace lockstep {

struct SessionOptions {
  std::stop_token stop;
  /// If set, retains the runners of a fixed version, with their instances, for the next call.
  RunnerPools* persistent_pools = nullptr;
  bool writes_reports = true;
};

/// Executes `plan`, writes the reports of `config`, and records failures and durations for later runs. Every
/// entry point runs suites through this function. Throws Error before the run if a report path is invalid; a
/// report that fails later is added to RunResult::faults.
RunResult RunSession(const Config& config, const Plan& plan, const std::vector<Listener*>& listeners,
                     const SessionOptions& options = {});

/// The configuration of a directory and the plan of its suites.
struct PlannedRun {
  /// Throws Error for a configuration error, a suite error or an interrupt. The error is first written to the
  /// reports in `options`, so that no passing report of an earlier run remains.
  PlannedRun(const std::string& directory, const Options& options);
  PlannedRun(const PlannedRun&) = delete;
  PlannedRun& operator=(const PlannedRun&) = delete;

  const Config config;
  const RunnerProvider provider;
  Plan plan;
};

}  // namespace lockstep
