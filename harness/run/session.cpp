#include "harness/run/session.h"

#include <optional>

#include "base/process/interrupt.h"
#include "harness/config/settings.h"
#include "harness/plan/selection.h"
#include "harness/report/reports.h"
#include "harness/run/execution.h"
#include "lockstep/run.h"

namespace lockstep {
namespace {

// If one request is invalid, writes that error to the valid ones and rethrows it.
ReportWriter MakeReportWriter(const ReportRequests& requests) {
  try {
    return ReportWriter(requests);
  } catch (const Error& error) {
    WriteErrorReports(requests, error);
    throw;
  }
}

}  // namespace

RunResult RunSession(const Config& config, const Plan& plan, const std::vector<Listener*>& listeners,
                     const SessionOptions& options) {
  const InterruptScope interrupts;
  ReportWriter reports = options.writes_reports ? MakeReportWriter(config.reports) : ReportWriter({}, false);
  DurationHistory durations(config.cache().metadata, config.root);
  std::optional<OutcomeCache> outcome_cache;
  if (config.options.reuse) outcome_cache.emplace(config.cache().metadata, config.root);
  const ExecutionResources resources{
      .pools = MakeRunnerPools(plan, options.persistent_pools ? *options.persistent_pools : RunnerPools{}),
      .outcome_cache = outcome_cache ? &*outcome_cache : nullptr,
      .durations = &durations};
  if (options.persistent_pools) *options.persistent_pools = resources.pools;
  RunResult run = ExecutePlan(plan, resources, listeners, options.stop);
  std::move(reports).Write(run, listeners);
  if (outcome_cache) outcome_cache->Save();
  durations.Update(run);
  StoreFailures(config, run);
  // A signal that arrived after the last cell must still reach the caller.
  run.signal = GetInterruptSignal();
  return run;
}

PlannedRun::PlannedRun(const std::string& directory, const Options& options) try
    : config(LoadConfig(directory, options)), provider(config), plan(MakePlan(provider)) {
  ThrowIfInterrupted();
} catch (const Error& error) {
  WriteErrorReports(GetReportRequests(options), error);
  throw;
}

RunResult Run(const std::string& directory, const Options& options, Listener* listener) {
  const PlannedRun planned(directory, options);
  RunResult run =
      RunSession(planned.config, planned.plan, listener ? std::vector{listener} : std::vector<Listener*>{});
  if (!run.faults.empty()) throw Error(run.faults);
  return run;
}

}  // namespace lockstep
