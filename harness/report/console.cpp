#include "harness/report/console.h"

#include <format>
#include <map>

#include "base/log/log.h"
#include "base/text/duration.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/judge/differences.h"
#include "harness/report/summary.h"
#include "harness/report/terminal.h"
#include "model/outcome_format.h"
#include "model/redaction.h"

namespace lockstep {
namespace {

// Without --verbose, the console omits further failures and collapses further rows. Reports have no limit.
constexpr size_t kMaxConsoleFailures = 50;
constexpr size_t kMaxConsoleRows = 100;
constexpr size_t kMaxResultWidth = 24;

std::vector<Table::Entry> MakeMatrixRow(const std::string& title, const std::string& expected,
                                        const CaseResult& row, const RunResult& run) {
  std::vector<Table::Entry> entries = {title, {expected, Color::kDim}};
  for (size_t runner_index = 0; runner_index < run.runners.size(); ++runner_index) {
    const Cell* cell = row.CellOn(runner_index);
    if (!cell) {
      const RunnerResult& runner = run.runners[runner_index];
      entries.emplace_back(std::string(runner.missing.empty() ? "-" : GetUnavailableLabel(runner)),
                           Color::kDim);
      continue;
    }
    std::string text(ToString(cell->status));
    const bool has_result = cell->outcome() && cell->outcome()->is_answer();
    if (has_result && (cell->status == Status::kMismatch || cell->status == Status::kKnown))
      text += ": " + TruncateToWidth(FormatResult(*cell->outcome()), kMaxResultWidth);
    entries.emplace_back(text, GetStatusColor(cell->status));
  }
  entries.emplace_back(Join(FormatDifferences(row, run), "; "), Color::kYellow);
  return entries;
}

// Adds one line to `table` for each group of `rows` with the same suite and statuses.
void AddCollapsedRows(const std::vector<const CaseResult*>& rows, const RunResult& run, Table& table) {
  std::map<std::pair<std::string, std::string>, std::vector<const CaseResult*>> groups;
  for (const CaseResult* row : rows) {
    std::string statuses;
    for (const Cell& cell : row->cells) statuses += std::format("{} {},", cell.runner, ToString(cell.status));
    groups[{row->test->suite, statuses}].push_back(row);
  }
  size_t group_count = 0;
  for (const auto& [key, group] : groups) {
    if (++group_count > kMaxConsoleRows)
      return table.AddRow(
          {{std::format("... and {} more groups", groups.size() - kMaxConsoleRows), Color::kDim}});
    table.AddRow(MakeMatrixRow(std::format("{} ({})", key.first, FormatCount(group.size(), "case")), "",
                               *group.front(), run));
  }
}

std::string FormatCaseDetails(const CaseResult& row, const std::vector<CellGroup>& groups,
                              const RunResult& run) {
  const Case& test_case = *row.test;
  std::string text = std::format("{}  {}\n", ColorizeText(test_case.id(), Color::kBold),
                                 ColorizeText(Describe(test_case.where), Color::kDim));
  if (!test_case.listing.empty()) text += ColorizeText(Indent(test_case.listing, "  "), Color::kDim) + "\n";
  for (const CellGroup& group : groups) {
    const Cell& cell = *group.front();
    text +=
        std::format("  {} on {}: {}\n", ColorizeText(ToString(cell.status), GetStatusColor(cell.status)),
                    ColorizeText(FormatRunnerLabels(group, run)), ColorizeText(FormatCellSummary(row, cell)));
    if (const std::string explanation = FormatExplanation(row, cell); !explanation.empty())
      text += ColorizeText(Indent(explanation, "    | ")) + "\n";
    const std::string command = GetReproductionCommand(group, run);
    if (!command.empty()) text += "    " + ColorizeText("$ " + command, Color::kDim) + "\n";
  }
  return text + "\n";
}

std::string FormatSkipReasons(const RunResult& run) {
  std::map<std::pair<size_t, std::string>, size_t> counts;
  for (const CaseResult& row : run.cases) {
    for (const Cell& cell : row.cells) {
      if (cell.status == Status::kSkipped) ++counts[{cell.runner, FormatCellSummary(row, cell)}];
    }
  }
  std::string text;
  for (const auto& [key, count] : counts) {
    const auto& [runner_index, reason] = key;
    const std::string line =
        std::format("{} skipped {}: {}", run.runners[runner_index].name, FormatCount(count, "case"), reason);
    text += ColorizeText(line, Color::kDim) + "\n";
  }
  return text;
}

}  // namespace

std::string FormatRunners(const RunResult& run, bool with_capabilities) {
  Table table;
  for (RunnerResult runner : run.runners) {
    RedactRunner(runner);
    table.AddRow({{runner.name, Color::kBold},
                  runner.missing.empty()
                      ? Table::Entry(runner.info.version)
                      : Table::Entry(std::string(GetUnavailableLabel(runner)), Color::kRed),
                  {runner.info.origin, Color::kDim},
                  with_capabilities ? Join(runner.info.capabilities, " ") : ""});
  }
  return table.Format();
}

std::string FormatIncompatibleRunners(const RunResult& run) {
  std::string text;
  for (RunnerResult runner : run.runners) {
    if (!runner.incompatible) continue;
    RedactRunner(runner);
    text += std::format(
        "{}\n{}\n\n",
        ColorizeText(std::format("runner {} is incompatible", FormatRunnerLabel(runner)), Color::kRed),
        ColorizeText(Indent(runner.missing, "  ")));
  }
  return text;
}

std::string FormatFailures(const RunResult& run) {
  const bool is_verbose = log::IsEnabled(log::Level::kDebug);
  const size_t max_failures = is_verbose ? SIZE_MAX : kMaxConsoleFailures;
  std::string text;
  size_t failure_count = 0;
  for (const CaseResult* row : SortBySeverity(run)) {
    if (is_verbose && !row->test->listing.empty()) {
      std::vector<CellGroup> single_cell_groups;
      for (const Cell& cell : row->cells) single_cell_groups.push_back({&cell});
      text += FormatCaseDetails(*row, single_cell_groups, run);
    } else if (run.Fails(*row) && ++failure_count <= max_failures) {
      text += FormatCaseDetails(*row, GroupFailures(*row, run), run);
    }
  }
  if (failure_count <= max_failures) return text;
  return text + std::format("... and {} more failing cases: use --verbose or --report to see them\n\n",
                            failure_count - max_failures);
}

std::string FormatMatrix(const RunResult& run) {
  if (run.cases.empty()) return "";
  Table table;
  std::vector<Table::Entry> header = {{"case", Color::kBold}, {"expect", Color::kBold}};
  for (const RunnerResult& runner : run.runners) header.emplace_back(runner.name, Color::kBold);
  table.AddRow(header);
  const bool collapses_rows = run.cases.size() > kMaxConsoleRows && !log::IsEnabled(log::Level::kDebug);
  std::vector<const CaseResult*> collapsed_rows;
  size_t row_count = 0;
  for (const CaseResult* row : SortBySeverity(run)) {
    if (collapses_rows && (IsPassingWithoutDifferences(*row) || ++row_count > kMaxConsoleRows)) {
      collapsed_rows.push_back(row);
    } else {
      table.AddRow(MakeMatrixRow(
          row->test->id(), TruncateToWidth(FormatResult(row->test->expect), kMaxResultWidth), *row, run));
    }
  }
  AddCollapsedRows(collapsed_rows, run, table);
  std::string text =
      FormatRunners(run, /*with_capabilities=*/false) + "\n" + table.Format() + "\n" + FormatSkipReasons(run);
  for (const std::string& line : ListVacuousCauses(run)) text += ColorizeText(line, Color::kDim) + "\n";
  return text;
}

std::string FormatNoticeSummaries(const RunResult& run) {
  std::string text;
  for (const Notice& notice : CollectNotices(run))
    text += ColorizeText(SplitOnce(notice.text, '\n').first, Color::kYellow) + "\n";
  return text;
}

std::string FormatSummary(const RunResult& run) {
  const Color color = run.exit_code() == kExitOk ? Color::kGreen : Color::kRed;
  return std::format("{}{}  {} ({})\n", FormatNoticeSummaries(run),
                     ColorizeText(FormatConclusion(run), color), ColorizeText(FormatTotals(run)),
                     FormatDuration(std::chrono::duration<double>(run.seconds)));
}

void ConsoleReporter::OnFinish(const RunResult& run) {
  std::string text = FormatIncompatibleRunners(run);
  if (is_stdout_reserved_) return log::Info("{}", Trim(text + FormatSummary(run)));
  if (log::IsEnabled(log::Level::kInfo)) text += FormatFailures(run) + FormatMatrix(run);
  WriteToStdout(text + FormatSummary(run));
}

}  // namespace lockstep
