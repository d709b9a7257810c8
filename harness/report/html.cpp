#include <format>
#include <unordered_map>
#include <utility>

#include "base/text/duration.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/embedded.h"
#include "harness/judge/differences.h"
#include "harness/report/markup.h"
#include "harness/report/reports.h"
#include "harness/report/summary.h"
#include "model/outcome_format.h"

namespace lockstep {
namespace {

// Inside a <script> element, "<" is the only character that can close the element or start a comment.
std::string ToScriptJson(const Value& value) { return ReplaceAll(ToLogSafeJson(value), "<", "\\u003c"); }

std::string FormatSeconds(double seconds) { return FormatDuration(std::chrono::duration<double>(seconds)); }

// Most reasons and results occur many times, so rows refer to them by index.
class StringTable {
 public:
  // Returns the index of `text` in `list`, and appends it if it is new.
  Value Intern(const std::string& text) {
    const auto [entry, is_new] = indexes_.try_emplace(text, static_cast<int64_t>(list.size()));
    if (is_new) list.emplace_back(EscapeControlCharacters(text));
    return entry->second;
  }

  Value::List list;

 private:
  std::unordered_map<std::string, int64_t> indexes_;
};

// Returns the type Row of page.js.
Value MakeRowData(const CaseResult& row, const RunResult& run, StringTable& strings) {
  Value::List cells(run.runners.size());
  for (const Cell& cell : row.cells) {
    const bool shows_result = cell.outcome() && cell.outcome()->is_answer() && cell.status != Status::kOk &&
                              cell.status != Status::kSkipped;
    cells[cell.runner] =
        Value::List{std::to_underlying(cell.status),
                    strings.Intern(shows_result ? TruncateToWidth(FormatResult(*cell.outcome()), 40) : ""),
                    strings.Intern(TruncateMiddle(GetCellReason(cell), 2000))};
  }
  return Value::List{EscapeControlCharacters(row.test->id()),
                     strings.Intern(TruncateToWidth(FormatResult(row.test->expect), 40)),
                     strings.Intern(Join(FormatDifferences(row, run), "; ")), cells};
}

// Returns the type RowDetails of page.js.
Value MakeDetailData(const CaseResult& row, const RunResult& run) {
  Value::List cells(run.runners.size());
  for (const Cell& cell : row.cells) {
    Value::List attempts;
    for (const Attempt& attempt : cell.attempts) {
      if (attempt.seconds > 0)
        attempts.emplace_back(
            EscapeControlCharacters(TruncateToWidth(FormatResult(attempt.outcome), 40)) +
            std::format(" in {} ({})", FormatSeconds(attempt.seconds), ToString(attempt.origin)));
    }
    static const Outcome empty_outcome;
    const Outcome& outcome = cell.attempts.empty() ? empty_outcome : cell.attempts.back().outcome;
    cells[cell.runner] = Value::List{EscapeControlCharacters(FormatCellSummary(row, cell)),
                                     EscapeControlCharacters(cell.note),
                                     EscapeControlCharacters(Join(outcome.rules, ", ")),
                                     EscapeControlCharacters(outcome.output),
                                     attempts,
                                     EscapeControlCharacters(outcome.command)};
  }
  return Value::List{EscapeControlCharacters(Describe(row.test->where)),
                     EscapeControlCharacters(row.test->listing), cells};
}

Value MakeHeaderData(const RunResult& run) {
  Value::List runners;
  for (const RunnerResult& runner : run.runners) {
    runners.emplace_back(Value::Map{
        {"name", EscapeControlCharacters(runner.name)},
        {"version",
         EscapeControlCharacters(runner.missing.empty() ? runner.info.version : GetUnavailableLabel(runner))},
        {"origin", EscapeControlCharacters(runner.info.origin)}});
  }
  Value::List statuses;
  for (const auto& [status, count] : CountStatuses(run))
    statuses.emplace_back(Value::Map{{"name", status}, {"count", count}});
  return Value::Map{{"runners", runners}, {"statuses", statuses}};
}

// The summary is static HTML, so that it is visible without JavaScript.
std::string FormatHtmlSummary(const RunResult& run) {
  std::string html = std::format(
      R"(<h1 class="{}">{}</h1><p>{}</p><p class="muted">{}, started {}, took {}</p>)",
      run.exit_code() == kExitOk ? "ok" : "error", FormatConclusion(run), EscapeMarkup(FormatTotals(run)),
      EscapeMarkup(run.engine), EscapeMarkup(run.started), FormatSeconds(run.seconds));
  for (const Notice& notice : CollectNotices(run))
    html += std::format(R"(<p class="notice">{}</p>)", EscapeMarkup(notice.text));
  for (const std::string& line : ListVacuousCauses(run))
    html += std::format(R"(<p class="muted">{}</p>)", EscapeMarkup(line));
  return html;
}

}  // namespace

void WriteHtml(const RunResult& run, const Sink& sink) {
  std::string_view page = GetEmbeddedFiles().at("report/page/page.html");
  const auto copy_until_marker = [&](std::string_view marker) {
    const size_t position = page.find(marker);
    sink(page.substr(0, position));
    page.remove_prefix(position + marker.size());
  };
  const std::vector<const CaseResult*> rows = SortBySeverity(run);
  copy_until_marker("{title}");
  sink(FormatConclusion(run));
  copy_until_marker("/* style */");
  sink(GetEmbeddedFiles().at("report/page/page.css"));
  copy_until_marker("<!-- summary -->");
  sink(FormatHtmlSummary(run));

  copy_until_marker("{data}");
  StringTable strings;
  sink(std::format(R"({{"header":{},"rows":[)", ToScriptJson(MakeHeaderData(run))));
  for (const CaseResult* row : rows)
    sink((row == rows.front() ? "" : ",") + ToScriptJson(MakeRowData(*row, run, strings)));
  sink(std::format(R"(],"strings":{}}})", ToScriptJson(std::move(strings.list))));

  // One JSON line for each row. The page parses a line only when one of its cells is selected.
  copy_until_marker("{details}");
  for (const CaseResult* row : rows) sink(ToScriptJson(MakeDetailData(*row, run)) + "\n");
  copy_until_marker("/* script */");
  sink(GetEmbeddedFiles().at("report/page/page.js"));
  sink(page);
}

}  // namespace lockstep
