#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "harness/analysis/explore/options.h"
#include "harness/config/report_request.h"
#include "lockstep/options.h"
#include "lockstep/result.h"

/// The CLI commands. Each prints its result and returns the exit code. A thrown Error becomes exit code 2.
namespace lockstep::commands {

/// The maximum number of jobs in a GitHub Actions matrix.
inline constexpr int kMaxMatrixJobs = 256;

/// Logs `diagnostics` and returns `exit_code`. After an interrupt, logs nothing and returns 128 + the signal.
int LogFailure(const std::vector<Fault>& diagnostics, int exit_code = kExitUsage);

int RunSuitesCommand(const std::string& directory, const Options& options);
/// Runs until an interrupt, which is thrown as Error.
int RunWatchCommand(const std::string& directory, const Options& options);
int RunListCommand(const std::string& directory, const Options& options);
/// Runs the suites and adds their mismatches to the known differences in lockstep.yaml, with `reason` and
/// `link`.
int RunRecordCommand(const std::string& directory, const Options& options, const std::string& reason,
                     const std::string& link);

int RunBisectCommand(const std::string& directory, const Options& options, const std::string& case_name,
                     const std::string& checkout);
int RunSupportCommand(const std::string& directory, const Options& options);
int RunAuditCommand(const std::string& directory, const Options& options, std::optional<double> min_coverage);
int RunExploreCommand(const std::string& directory, const Options& options,
                      const ExploreOptions& explore_options);
int RunShrinkCommand(const std::string& directory, const Options& options, const std::string& case_name,
                     const ExploreOptions& explore_options);

int RunRunnersCommand(const std::string& directory, const Options& options);
int RunLockCommand(const std::string& directory, const Options& options, bool update_pins);
int RunMatrixCommand(const std::string& directory, const Options& options, int shard_count);
int RunCheckRunnerCommand(const std::string& directory, const Options& options);

int RunCacheListCommand();
int RunCachePruneCommand(std::chrono::milliseconds min_idle_time);

/// `report_arguments` are the values of --report. LOCKSTEP_REPORT does not apply to this command.
int RunReportCommand(const std::string& file, const std::vector<std::string>& report_arguments);
int RunMergeCommand(const std::vector<std::string>& files, const ReportRequests& requests);
int RunCompareCommand(const std::string& old_file, const std::string& new_file);

/// An empty `requested_engine` selects the default engine.
int RunInitCommand(const std::string& directory, const std::string& requested_engine);
/// `kind` is "suite", "config" or "report".
int RunSchemaCommand(const std::string& kind, const std::string& directory, const Options& options);

}  // namespace lockstep::commands
