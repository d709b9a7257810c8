#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/result.h"

/// The text that all report formats share. None of it is escaped.
namespace lockstep {

/// A message about the run that is not tied to one cell.
struct Notice {
  enum class Severity { kWarning, kError };

  /// kError if the condition fails the run.
  Severity severity = Severity::kWarning;
  /// The first line is a summary, and any further lines are details.
  std::string text;
};

/// Returns the name and the cell count of each status, in enumerator order.
std::vector<std::pair<std::string, int64_t>> CountStatuses(const RunResult& run);

/// Returns, for example, "31 cases on 3 runners: 83 ok, 10 skipped".
std::string FormatTotals(const RunResult& run);

/// Returns "PASSED", "FAILED" or "INTERRUPTED".
std::string FormatConclusion(const RunResult& run);

/// Returns the cause of a failure that no cell and no runner shows: the run stopped early, nothing ran, or a
/// report could not be written. Returns an empty string if there is none.
std::string FormatRunLevelFailure(const RunResult& run);

/// Returns notices for unavailable runners, cases that no runner evaluated and, last, FormatRunLevelFailure.
std::vector<Notice> CollectNotices(const RunResult& run);

/// Returns "incompatible" if `runner` failed its self-test, otherwise "missing". `runner.missing` must be
/// set.
std::string_view GetUnavailableLabel(const RunnerResult& runner);

/// Returns "runner NAME is missing: REASON" or "runner NAME is incompatible: REASON". REASON may have several
/// lines.
std::string FormatUnavailableRunner(const RunnerResult& runner);

/// Returns "stable (v1.3.3)", or only the name if the version is unknown or equals the name.
std::string FormatRunnerLabel(const RunnerResult& runner);

/// Returns the rows of `run`: failures first, then differences from the most dangerous kind, then rows with a
/// status other than ok or skipped, then the rest.
std::vector<const CaseResult*> SortBySeverity(const RunResult& run);

/// Returns whether `row` has no differences, and only ok and skipped cells.
bool IsPassingWithoutDifferences(const CaseResult& row);

/// Returns the engine's reason for `cell`, or the cell's note if there is none.
std::string GetCellReason(const Cell& cell);

size_t CountAvailableRunners(const std::vector<RunnerResult>& runners);

/// Returns "vacuous: CAUSE" if no policy code decided the verdict of `cell`, and otherwise an empty string.
std::string FormatVacuousCause(const Cell& cell);

/// Returns one line for each cause of a vacuous verdict in a passing cell, with the cases that have it. A
/// failing cell shows its cause in FormatCellSummary.
std::vector<std::string> ListVacuousCauses(const RunResult& run);

/// Returns "expected PASS, got FAIL", or the reason that `cell` is skipped or blocked.
std::string FormatCellSummary(const CaseResult& row, const Cell& cell);

/// Returns the note of `cell` and the engine's reason and rules. The engine's output is included after a
/// crash or timeout, and if the case has a listing.
std::string FormatExplanation(const CaseResult& row, const Cell& cell);

/// Returns the summary, the explanation, the listing and the reproduction command of `cell`.
std::string FormatCellDetails(const CaseResult& row, const Cell& cell);

using CellGroup = std::vector<const Cell*>;

/// Returns the failing cells of `row`, grouped by equal status, summary and explanation.
std::vector<CellGroup> GroupFailures(const CaseResult& row, const RunResult& run);

/// Returns the comma-separated labels of the runners of `cells`.
std::string FormatRunnerLabels(const CellGroup& cells, const RunResult& run);

/// Returns the command of one of `cells`, or an empty string. A release is preferred to head, because anyone
/// can run it.
std::string GetReproductionCommand(const CellGroup& cells, const RunResult& run);

}  // namespace lockstep
