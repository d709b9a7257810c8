#include "harness/report/markdown.h"

#include <algorithm>
#include <format>
#include <map>

#include "base/log/log.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/judge/differences.h"
#include "harness/report/markup.h"
#include "harness/report/reports.h"
#include "harness/report/summary.h"
#include "model/outcome_format.h"

namespace lockstep {
namespace {

std::string FormatCodeBlock(std::string_view text) {
  std::string fence = "```";
  while (text.contains(fence)) fence += fence;
  return std::format("{0}text\n{1}\n{0}\n\n", fence,
                     log::EscapeWorkflowCommands(EscapeControlCharacters(text)));
}

std::string FormatRunnerTable(const RunResult& run) {
  std::vector<std::map<Status, size_t>> counts(run.runners.size());
  for (const CaseResult& row : run.cases) {
    for (const Cell& cell : row.cells) ++counts[cell.runner][cell.status];
  }
  std::string text = FormatMarkdownTableHeader({"runner", "version", "cells", "origin"});
  for (size_t i = 0; i < run.runners.size(); ++i) {
    std::vector<std::string> totals;
    for (const auto& [status, count] : counts[i])
      totals.push_back(std::format("{} {}", count, ToString(status)));
    const RunnerResult& runner = run.runners[i];
    text += std::format(
        "| {} | {} | {} | {} |\n", EscapeMarkdown(runner.name), EscapeMarkdown(runner.info.version),
        runner.missing.empty() ? Join(totals, ", ") : std::format("**{}**", GetUnavailableLabel(runner)),
        EscapeMarkdown(runner.info.origin));
  }
  return text + "\n";
}

std::string FormatMarkdownRow(const CaseResult& row, const RunResult& run) {
  std::vector<std::string> entries = {EscapeMarkdown(row.test->id()),
                                      EscapeMarkdown(TruncateToWidth(FormatResult(row.test->expect), 40))};
  for (size_t runner = 0; runner < run.runners.size(); ++runner) {
    const Cell* cell = row.CellOn(runner);
    std::string text(cell ? ToString(cell->status) : "-");
    if (cell && run.Fails(*cell)) text = std::format("**{}**", text);
    if (cell && cell->status == Status::kSkipped)
      text += ": " + EscapeMarkdown(TruncateToWidth(FormatCellSummary(row, *cell), 60));
    if (cell && cell->status == Status::kKnown)
      text += ": " + EscapeMarkdown(TruncateToWidth(cell->note, 200));
    if (cell && cell->status == Status::kMismatch)
      text += ": " + EscapeMarkdown(TruncateToWidth(FormatResult(*cell->outcome()), 40));
    entries.push_back(text);
  }
  entries.push_back(EscapeMarkdown(Join(FormatDifferences(row, run), "\n")));
  return std::format("| {} |\n", Join(entries, " | "));
}

std::string FormatMarkdownFailure(const CaseResult& row, const RunResult& run) {
  std::string text = std::format("### {}\n\n{}\n\n", EscapeMarkdown(row.test->id()),
                                 EscapeMarkdown(Describe(row.test->where)));
  for (const CellGroup& group : GroupFailures(row, run)) {
    const Cell& cell = *group.front();
    text += std::format("**{}** on {}: {}\n\n", ToString(cell.status),
                        EscapeMarkdown(FormatRunnerLabels(group, run)),
                        EscapeMarkdown(FormatCellSummary(row, cell)));
    std::vector<std::string> lines;
    AppendUnique(lines, FormatExplanation(row, cell));
    if (const std::string command = GetReproductionCommand(group, run); !command.empty())
      lines.push_back("$ " + command);
    if (!lines.empty()) text += FormatCodeBlock(Join(lines, "\n"));
  }
  return row.test->listing.empty() ? text : text + FormatCodeBlock(row.test->listing);
}

// Appends `format_row` of each of `rows` to `text` while it fits in `max_bytes`, then the number of omitted
// rows.
void AppendRowsUpToSize(std::string& text, size_t max_bytes, const std::vector<const CaseResult*>& rows,
                        const std::function<std::string(const CaseResult&)>& format_row) {
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::string row_text = format_row(*rows[i]);
    if (text.size() + row_text.size() + 200 > max_bytes) {
      text += std::format("\n... and {} more, omitted to stay within the size limit.\n", rows.size() - i);
      break;
    }
    text += row_text;
  }
  text += "\n";
}

}  // namespace

std::string FormatMarkdown(const RunResult& run, size_t max_bytes) {
  std::string text =
      std::format("## lockstep: {}\n\n{}\n\n", FormatConclusion(run), EscapeMarkdown(FormatTotals(run)));
  for (const Notice& notice : CollectNotices(run)) {
    const auto [first_line, details] = SplitOnce(notice.text, '\n');
    text += std::format("> {}\n\n", EscapeMarkdown(first_line));
    if (!details.empty()) text += FormatCodeBlock(details);
  }
  text += FormatRunnerTable(run);
  for (const std::string& line : ListVacuousCauses(run)) text += EscapeMarkdown(line) + "\n\n";

  std::vector<const CaseResult*> rows = SortBySeverity(run);
  std::erase_if(rows, [](const CaseResult* row) {
    return row->differences.empty() &&
           std::ranges::all_of(row->cells, [](const Cell& cell) { return cell.status == Status::kOk; });
  });
  if (rows.empty()) return text;
  std::vector<std::string> titles = {"case", "expect"};
  for (const RunnerResult& runner : run.runners) titles.push_back(EscapeMarkdown(FormatRunnerLabel(runner)));
  titles.emplace_back("difference");
  text += FormatMarkdownTableHeader(titles);
  AppendRowsUpToSize(text, max_bytes / 2, rows,
                     [&](const CaseResult& row) { return FormatMarkdownRow(row, run); });

  std::erase_if(rows, [&](const CaseResult* row) { return !run.Fails(*row); });
  AppendRowsUpToSize(text, max_bytes, rows,
                     [&](const CaseResult& row) { return FormatMarkdownFailure(row, run); });
  return text;
}

void WriteMarkdown(const RunResult& run, const Sink& sink) { sink(FormatMarkdown(run, SIZE_MAX)); }

}  // namespace lockstep
