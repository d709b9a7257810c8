#pragma once

#include <string>

#include "harness/config/report_request.h"
#include "harness/report/destination.h"
#include "lockstep/result.h"

namespace lockstep {

/// Returns one line for each runner, with its version, its origin and optionally its capabilities.
std::string FormatRunners(const RunResult& run, bool with_capabilities);

/// Returns the complete self-test failure of each incompatible runner, each followed by an empty line.
std::string FormatIncompatibleRunners(const RunResult& run);

/// Returns each failing case with the engine's reason and a reproduction command.
std::string FormatFailures(const RunResult& run);

/// Returns the runners, the case-by-runner matrix with failures and differences first, the skip reasons and
/// the causes of vacuous verdicts.
std::string FormatMatrix(const RunResult& run);

/// Returns the first line of each notice.
std::string FormatNoticeSummaries(const RunResult& run);

/// Returns FormatNoticeSummaries and one line with the conclusion and the totals.
std::string FormatSummary(const RunResult& run);

/// Prints the failures, the matrix and the summary when a run ends. With --quiet, prints only the summary and
/// any self-test failures.
class ConsoleReporter : public Listener {
 public:
  /// If one of `reports` uses stdout, the output of --quiet is written to stderr instead.
  explicit ConsoleReporter(const ReportRequests& reports) : is_stdout_reserved_(HasStdoutReport(reports)) {}

  void OnFinish(const RunResult& run) override;

 private:
  bool is_stdout_reserved_;
};

}  // namespace lockstep
