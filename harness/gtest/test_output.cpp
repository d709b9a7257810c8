#include "harness/gtest/test_output.h"

#include <csignal>
#include <format>
#include <ranges>
#include <tuple>

#include <gtest/gtest.h>

#include "base/log/log.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "base/try_invoke.h"
#include "harness/report/console.h"
#include "harness/report/summary.h"
#include "harness/report/terminal.h"

namespace lockstep {
namespace {

// ctest reports a failed test as skipped if its output contains GoogleTest's skip marker.
std::string EscapeSkipMarker(const std::string& text) {
  return ReplaceAll(text, "[  SKIPPED ]", "[ SKIPPED ]");
}

}  // namespace

std::string EscapeTestOutput(const std::string& text) {
  return log::EscapeWorkflowCommands(EscapeSkipMarker(EscapeControlCharacters(text)));
}

void AddTestFailure(const Location& location, const std::string& text) {
  ADD_FAILURE_AT(location.file.empty() ? "lockstep" : location.file.c_str(), location.line)
      << EscapeTestOutput(text);
}

void AddTestFailures(const Error& error) {
  for (const Fault& diagnostic : error.faults())
    AddTestFailure(diagnostic.where, RedactSecrets(Describe(Fault{{}, diagnostic.message, diagnostic.fix})));
}

void AddRunLevelTestFailure(const RunResult& run) {
  if (run.exit_code() <= kExitFailed && run.complete) return;
  AddTestFailure(
      {}, Join(CollectNotices(run) | std::views::transform(&Notice::text) | std::ranges::to<std::vector>(),
               "\n"));
}

std::string FormatTestMessage(const CaseResult& row, const Cell& cell, const RunResult& run) {
  return std::format("{}: {} on {}: {}", row.test->id(), ToString(cell.status),
                     FormatRunnerLabel(run.runners[cell.runner]), FormatCellDetails(row, cell));
}

void PrintResultAndRaiseSignal(const RunResult& run) {
  // Like GoogleTest itself, ignore errors in writing to stdout.
  std::ignore = TryInvoke(
      [&] { WriteToStdout(EscapeSkipMarker("\n" + FormatMatrix(run) + FormatSummary(run) + "\n")); });
  if (run.signal != 0) std::raise(run.signal);
}

}  // namespace lockstep
