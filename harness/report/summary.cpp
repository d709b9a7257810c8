#include "harness/report/summary.h"

#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <ranges>
#include <tuple>

#include "base/text/text.h"
#include "harness/judge/judge.h"
#include "model/outcome_format.h"

namespace lockstep {
namespace {

constexpr size_t kMaxCasesPerNotice = 10;

bool IsSkippedOnAllRunners(const CaseResult& row) {
  return !row.cells.empty() &&
         std::ranges::count(row.cells, Status::kSkipped, &Cell::status) == std::ssize(row.cells);
}

// Returns "2 cases DESCRIPTION: a, b".
std::string FormatCaseList(std::string_view description, const std::vector<const CaseResult*>& rows) {
  std::vector<std::string> case_ids;
  for (const CaseResult* row : rows | std::views::take(kMaxCasesPerNotice))
    case_ids.push_back(row->test->id());
  if (rows.size() > kMaxCasesPerNotice)
    case_ids.push_back(std::format("and {} more", rows.size() - kMaxCasesPerNotice));
  return std::format("{} {}: {}", FormatCount(rows.size(), "case"), description, Join(case_ids, ", "));
}

// Appends a warning that lists the rows that satisfy `predicate`, if there are any. A row whose cells are
// split across shards is not listed.
void AppendCaseListNotice(const RunResult& run, std::string_view description,
                          const std::function<bool(const CaseResult&)>& predicate,
                          std::vector<Notice>& notices) {
  std::vector<const CaseResult*> rows;
  for (const CaseResult& row : run.cases) {
    const bool has_all_cells = !run.partial || row.cells.size() == run.runners.size();
    if (has_all_cells && predicate(row)) rows.push_back(&row);
  }
  if (!rows.empty()) notices.push_back({.text = FormatCaseList(description, rows)});
}

size_t CountCellsWithOrigin(const RunResult& run, Attempt::Origin origin) {
  const auto has_origin = [&](const Cell& cell) {
    return !cell.attempts.empty() && cell.attempts.back().origin == origin;
  };
  size_t count = 0;
  for (const CaseResult& row : run.cases) count += std::ranges::count_if(row.cells, has_origin);
  return count;
}

}  // namespace

std::vector<std::pair<std::string, int64_t>> CountStatuses(const RunResult& run) {
  std::vector<std::pair<std::string, int64_t>> counts;
  for (int index = 0; index <= std::to_underlying(Status::kBlocked); ++index) {
    const auto status = static_cast<Status>(index);
    counts.emplace_back(ToString(status), static_cast<int64_t>(run.Count(status)));
  }
  return counts;
}

std::string FormatTotals(const RunResult& run) {
  std::vector<std::string> counts;
  for (const auto& [status, count] : CountStatuses(run)) {
    if (count > 0) counts.push_back(std::format("{} {}", count, status));
  }
  std::string text = std::format("{} on {}: {}", FormatCount(run.cases.size(), "case"),
                                 FormatCount(run.runners.size(), "runner"),
                                 counts.empty() ? "no cells" : Join(counts, ", "));
  const auto difference_count =
      std::ranges::count_if(run.cases, [](const CaseResult& row) { return !row.differences.empty(); });
  if (difference_count > 0) text += "; " + FormatCount(difference_count, "difference");
  for (const Attempt::Origin origin :
       {Attempt::Origin::kWarm, Attempt::Origin::kReused, Attempt::Origin::kReusedWarm}) {
    if (const size_t count = CountCellsWithOrigin(run, origin); count > 0)
      text += std::format("; {} {}", count, ToString(origin));
  }
  std::map<std::string_view, std::vector<std::string>> unavailable_runners;
  for (const RunnerResult& runner : run.runners) {
    if (!runner.missing.empty()) unavailable_runners[GetUnavailableLabel(runner)].push_back(runner.name);
  }
  for (const auto& [label, names] : unavailable_runners)
    text += std::format("; {}: {}", label, Join(names, ", "));
  if (!unavailable_runners.empty()) {
    text += std::format("; {} of {} ran", CountAvailableRunners(run.runners),
                        FormatCount(run.runners.size(), "runner"));
  }
  if (run.no_case_affected) text += "; no case is affected by the changes";
  return run.shard.empty() ? text : text + "; shard " + run.shard;
}

std::string FormatConclusion(const RunResult& run) {
  if (run.signal != 0) return "INTERRUPTED";
  return run.exit_code() == kExitOk ? "PASSED" : "FAILED";
}

std::string FormatRunLevelFailure(const RunResult& run) {
  if (run.signal != 0)
    return std::format("the run was interrupted by signal {} and is incomplete", run.signal);
  if (!run.faults.empty()) {
    return std::format("{}{}",
                       run.runners.empty()
                           ? "nothing ran because of errors in the suites or the configuration:\n"
                           : "a report could not be written: ",
                       Error(run.faults).what());
  }
  if (!run.complete) return "the run stopped early and is incomplete";
  if (run.exit_code() != kExitNothingRan) return "";
  return run.cases.empty() ? "nothing ran: no case was found or selected"
                           : "nothing ran: every cell was skipped, or its runner is missing";
}

std::vector<Notice> CollectNotices(const RunResult& run) {
  using enum Notice::Severity;
  std::vector<Notice> notices;
  for (const RunnerResult& runner : run.runners) {
    if (!runner.missing.empty())
      notices.push_back({runner.required ? kError : kWarning, FormatUnavailableRunner(runner)});
  }
  AppendCaseListNotice(run, "skipped on every runner", IsSkippedOnAllRunners, notices);
  AppendCaseListNotice(run, "passed only because every runner reports an engine error",
                       IsEngineErrorOnAllRunners, notices);
  if (std::string failure = FormatRunLevelFailure(run); !failure.empty())
    notices.push_back({kError, std::move(failure)});
  return notices;
}

std::string_view GetUnavailableLabel(const RunnerResult& runner) {
  return runner.incompatible ? "incompatible" : "missing";
}

std::string FormatUnavailableRunner(const RunnerResult& runner) {
  return std::format("runner {} is {}: {}", runner.name, GetUnavailableLabel(runner), runner.missing);
}

std::string FormatRunnerLabel(const RunnerResult& runner) {
  const std::string& version = runner.info.version;
  const bool omits_version = version.empty() || runner.name == version || "v" + runner.name == version;
  return omits_version ? runner.name : std::format("{} ({})", runner.name, version);
}

bool IsPassingWithoutDifferences(const CaseResult& row) {
  const auto is_ok_or_skipped = [](const Cell& cell) {
    return cell.status == Status::kOk || cell.status == Status::kSkipped;
  };
  return row.differences.empty() && std::ranges::all_of(row.cells, is_ok_or_skipped);
}

std::vector<const CaseResult*> SortBySeverity(const RunResult& run) {
  // The last element preserves the original order of rows with equal severity.
  std::vector<std::tuple<bool, int, bool, const CaseResult*>> sort_keys;
  sort_keys.reserve(run.cases.size());
  for (const CaseResult& row : run.cases) {
    const int difference_rank =
        row.differences.empty() ? INT32_MAX : std::to_underlying(row.differences.front().kind);
    sort_keys.emplace_back(!run.Fails(row), difference_rank, IsPassingWithoutDifferences(row), &row);
  }
  std::ranges::sort(sort_keys);
  return sort_keys | std::views::elements<3> | std::ranges::to<std::vector>();
}

size_t CountAvailableRunners(const std::vector<RunnerResult>& runners) {
  return std::ranges::count_if(runners, &std::string::empty, &RunnerResult::missing);
}

std::string GetCellReason(const Cell& cell) {
  const Outcome* outcome = cell.outcome();
  return outcome && !outcome->reason.empty() ? outcome->reason : cell.note;
}

std::string FormatVacuousCause(const Cell& cell) {
  const Outcome* outcome = cell.outcome();
  return outcome ? FormatVacuousNote(*outcome) : "";
}

std::vector<std::string> ListVacuousCauses(const RunResult& run) {
  std::map<std::string, std::vector<const CaseResult*>> rows_by_cause;
  for (const CaseResult& row : run.cases) {
    for (const Cell& cell : row.cells) {
      const std::string cause = FormatVacuousCause(cell);
      if (cause.empty() || run.Fails(cell)) continue;
      std::vector<const CaseResult*>& rows = rows_by_cause[cause];
      if (rows.empty() || rows.back() != &row) rows.push_back(&row);
    }
  }
  const auto format_line = [](const auto& entry) {
    return FormatCaseList(std::format("({})", entry.first), entry.second);
  };
  return rows_by_cause | std::views::transform(format_line) | std::ranges::to<std::vector>();
}

std::string FormatCellSummary(const CaseResult& row, const Cell& cell) {
  if (cell.status == Status::kSkipped && cell.note.empty()) return GetCellReason(cell);
  if (!cell.outcome() || cell.status == Status::kSkipped || cell.status == Status::kBlocked) return cell.note;
  const Outcome& outcome = *cell.outcome();
  return std::format("expected {}, got {}{}{}", TruncateMiddle(FormatResult(row.test->expect), 400),
                     TruncateMiddle(FormatResult(outcome), 400),
                     outcome.phase.empty() ? "" : " (" + outcome.phase + ")", FormatVacuousSuffix(outcome));
}

std::string FormatExplanation(const CaseResult& row, const Cell& cell) {
  if (!cell.outcome() || cell.status == Status::kSkipped || cell.status == Status::kBlocked) return "";
  const Outcome& outcome = *cell.outcome();
  std::vector<std::string> lines;
  AppendUnique(lines, cell.note);
  AppendUnique(lines, TruncateMiddle(outcome.reason, 4000));
  if (!outcome.rules.empty())
    lines.push_back("decided by: " + TruncateMiddle(Join(outcome.rules, ", "), 400));
  if (outcome.is_breakage() || !row.test->listing.empty()) AppendUnique(lines, outcome.output);
  return Join(lines, "\n");
}

std::string FormatCellDetails(const CaseResult& row, const Cell& cell) {
  std::vector<std::string> lines = {FormatCellSummary(row, cell)};
  AppendUnique(lines, FormatExplanation(row, cell));
  AppendUnique(lines, row.test->listing);
  if (cell.outcome() && !cell.outcome()->command.empty()) lines.push_back("$ " + cell.outcome()->command);
  return Join(lines, "\n");
}

std::vector<CellGroup> GroupFailures(const CaseResult& row, const RunResult& run) {
  std::vector<CellGroup> groups;
  for (const Cell& cell : row.cells) {
    if (!run.Fails(cell)) continue;
    const auto group = std::ranges::find_if(groups, [&](const CellGroup& members) {
      const Cell& first = *members.front();
      return first.status == cell.status && FormatCellSummary(row, first) == FormatCellSummary(row, cell) &&
             FormatExplanation(row, first) == FormatExplanation(row, cell);
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&cell);
  }
  return groups;
}

std::string FormatRunnerLabels(const CellGroup& cells, const RunResult& run) {
  const auto format_label = [&](const Cell* cell) { return FormatRunnerLabel(run.runners[cell->runner]); };
  return Join(cells | std::views::transform(format_label) | std::ranges::to<std::vector>(), ", ");
}

std::string GetReproductionCommand(const CellGroup& cells, const RunResult& run) {
  std::string command;
  for (const Cell* cell : cells) {
    if (!cell->outcome() || cell->outcome()->command.empty()) continue;
    command = cell->outcome()->command;
    if (!run.runners[cell->runner].is_head) break;
  }
  return command;
}

}  // namespace lockstep
