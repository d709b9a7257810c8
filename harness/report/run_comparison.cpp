#include "harness/report/run_comparison.h"

#include <array>
#include <format>
#include <map>
#include <tuple>

#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/judge/differences.h"
#include "harness/report/console.h"
#include "harness/report/summary.h"
#include "harness/report/terminal.h"
#include "model/outcome_format.h"

namespace lockstep {
namespace {

// The suite, the case name and the runner name.
using CellKey = std::tuple<std::string_view, std::string_view, std::string_view>;

CellKey MakeCellKey(const CaseResult& row, const Cell& cell, const RunResult& run) {
  return {row.test->suite, row.test->name, run.runners[cell.runner].name};
}

bool HasRun(const Cell& cell) { return cell.outcome() && cell.status != Status::kSkipped; }

std::string FormatStatusAndResult(const Cell& cell) {
  std::string text(ToString(cell.status));
  if (HasRun(cell)) text += std::format(" ({})", TruncateToWidth(FormatResult(*cell.outcome()), 24));
  return text;
}

std::string FormatVersionChanges(const RunResult& older, const RunResult& newer) {
  std::string text;
  for (const RunnerResult& after : newer.runners) {
    for (const RunnerResult& before : older.runners) {
      if (before.name != after.name || before.info.version == after.info.version ||
          before.info.version.empty() || after.info.version.empty())
        continue;
      text += std::format("runner {} changed from {} to {}\n", after.name, before.info.version,
                          after.info.version);
    }
  }
  return text;
}

class RunComparer {
 public:
  RunComparer(const RunResult& older, const RunResult& newer) : older_(older), newer_(newer) {
    std::map<CellKey, const Cell*> unmatched_older_cells;
    ForEachCell(older, [&](const CaseResult& row, const Cell& cell) {
      unmatched_older_cells[MakeCellKey(row, cell, older)] = &cell;
    });
    ForEachCell(newer, [&](const CaseResult& row, const Cell& cell) {
      const auto match = unmatched_older_cells.extract(MakeCellKey(row, cell, newer));
      CompareCells(row, match ? match.mapped() : nullptr, cell);
    });
    ForEachCell(older, [&](const CaseResult& row, const Cell& cell) {
      if (unmatched_older_cells.contains(MakeCellKey(row, cell, older)))
        AddChange(kRemoved, row, older.runners[cell.runner], "was " + FormatStatusAndResult(cell), "");
    });
  }

  RunComparison MakeComparison() const {
    constexpr std::array<const char*, kSectionCount> kTitles = {"new", "fixed", "changed", "added",
                                                                "removed"};
    std::string text = ColorizeText(FormatVersionChanges(older_, newer_)) + FormatNoticeSummaries(newer_);
    std::vector<std::string> totals;
    for (size_t section = 0; section < kSectionCount; ++section) {
      totals.push_back(std::format("{} {}", counts_[section], kTitles[section]));
      if (counts_[section] == 0) continue;
      const std::string title = section == kNewFailure ? "new failures" : kTitles[section];
      text += std::format("{}{}\n{}", text.empty() ? "" : "\n", ColorizeText(title + ":", Color::kBold),
                          tables_[section].Format());
    }
    text += std::format("{}{}; {} still failing\n", text.empty() ? "" : "\n", Join(totals, ", "),
                        still_failing_count_);
    return {text, counts_[kNewFailure] > 0 || has_failing_added_cell_ || newer_.exit_code() > kExitFailed ||
                      !newer_.complete};
  }

 private:
  enum Section : size_t { kNewFailure, kFixed, kChanged, kAdded, kRemoved, kSectionCount };

  static void ForEachCell(const RunResult& run, const auto& visit) {
    for (const CaseResult& row : run.cases) {
      for (const Cell& cell : row.cells) visit(row, cell);
    }
  }

  // `before` is null if the older run does not have the cell.
  void CompareCells(const CaseResult& row, const Cell* before, const Cell& after) {
    const RunnerResult& runner = newer_.runners[after.runner];
    const bool fails_after = newer_.Fails(after);
    const std::string reason = fails_after || after.status == Status::kSkipped
                                   ? TruncateToWidth(CollapseWhitespace(GetCellReason(after)), 100)
                                   : "";
    if (!before) {
      has_failing_added_cell_ |= fails_after;
      return AddChange(kAdded, row, runner, FormatStatusAndResult(after), reason);
    }
    const bool fails_before = older_.Fails(*before);
    const auto difference = HasRun(*before) && HasRun(after)
                                ? ClassifyDifference(*before->outcome(), *after.outcome(),
                                                     GetRejectingVerdicts(*row.test, newer_.rejecting))
                                : std::nullopt;
    if (fails_before && fails_after) ++still_failing_count_;
    if (before->status == after.status && fails_before == fails_after && !difference) return;
    // A failure that became skipped, blocked or known is changed, not fixed.
    Section section = fails_before && after.status == Status::kOk ? kFixed : kChanged;
    if (fails_after && !fails_before) section = kNewFailure;
    std::string change = FormatStatusAndResult(*before) + " -> " + FormatStatusAndResult(after);
    if (difference) change += std::format(", {}", ToString(difference->kind));
    AddChange(section, row, runner, change, reason);
  }

  void AddChange(Section section, const CaseResult& row, const RunnerResult& runner,
                 const std::string& change, const std::string& reason) {
    ++counts_[section];
    tables_[section].AddRow(
        {"  " + row.test->id(), FormatRunnerLabel(runner), change, {reason, Color::kDim}});
  }

  const RunResult& older_;
  const RunResult& newer_;
  std::array<Table, kSectionCount> tables_;
  std::array<size_t, kSectionCount> counts_{};
  size_t still_failing_count_ = 0;
  bool has_failing_added_cell_ = false;
};

}  // namespace

RunComparison CompareRuns(const RunResult& older, const RunResult& newer) {
  return RunComparer(older, newer).MakeComparison();
}

}  // namespace lockstep
