#include <algorithm>
#include <format>

#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/judge/differences.h"
#include "harness/report/markup.h"
#include "harness/report/reports.h"
#include "harness/report/summary.h"

namespace lockstep {
namespace {

// GitHub's limits: annotations of each level in one step, and bytes in one annotation.
constexpr size_t kMaxAnnotations = 10;
constexpr size_t kMaxAnnotationBytes = 4000;

std::string EscapeAnnotationMessage(std::string_view text) {
  const std::string printable =
      ReplaceAll(TruncateMiddle(EscapeControlCharacters(text), kMaxAnnotationBytes), "##[", "## [");
  return ReplaceAll(ReplaceAll(printable, "%", "%25"), "\n", "%0A");
}

std::string EscapeAnnotationProperty(std::string_view text) {
  return ReplaceAll(ReplaceAll(EscapeAnnotationMessage(text), ":", "%3A"), ",", "%2C");
}

std::string FormatAnnotationProperties(const Location& location, const std::string& title) {
  if (location.file.empty()) return "title=" + EscapeAnnotationProperty(title);
  return std::format("file={},line={},title={}",
                     EscapeAnnotationProperty(FormatRepositoryPath(location.file)), location.line,
                     EscapeAnnotationProperty(title));
}

std::string FormatRowAnnotation(const CaseResult& row, const RunResult& run) {
  std::vector<std::string> lines = FormatDifferences(row, run);
  for (const CellGroup& group : GroupFailures(row, run)) {
    const Cell& cell = *group.front();
    lines.push_back(std::format("{} on {}: {}", ToString(cell.status), FormatRunnerLabels(group, run),
                                FormatCellSummary(row, cell)));
    AppendUnique(lines, FormatExplanation(row, cell));
  }
  return Join(lines, "\n");
}

// Writes the first kMaxAnnotations annotations of one level, and counts the rest.
class AnnotationWriter {
 public:
  AnnotationWriter(std::string_view level, const Sink& sink) : level_(level), sink_(sink) {}

  void AddAnnotation(const Location& location, const std::string& title,
                     const std::function<std::string()>& format_message) {
    if (++count_ > kMaxAnnotations) return;
    sink_(std::format("::{} {}::{}\n", level_, FormatAnnotationProperties(location, title),
                      EscapeAnnotationMessage(format_message())));
  }

  size_t omitted_count() const { return count_ - std::min(count_, kMaxAnnotations); }

 private:
  std::string_view level_;
  const Sink& sink_;
  size_t count_ = 0;
};

}  // namespace

void WriteAnnotations(const RunResult& run, const Sink& sink) {
  AnnotationWriter errors("error", sink);
  AnnotationWriter warnings("warning", sink);
  for (const Fault& diagnostic : run.faults)
    errors.AddAnnotation(diagnostic.where, "lockstep",
                         [&] { return Describe(Fault{{}, diagnostic.message, diagnostic.fix}); });

  std::vector<Notice> notices = CollectNotices(run);
  // In this state the last notice only repeats the diagnostics.
  if (!run.faults.empty() && run.signal == 0) notices.pop_back();
  for (const Notice& notice : notices)
    (notice.severity == Notice::Severity::kError ? errors : warnings).AddAnnotation({}, "lockstep", [&] {
      return notice.text;
    });

  for (const CaseResult* row : SortBySeverity(run)) {
    if (!run.Fails(*row) && row->differences.empty()) continue;
    (run.Fails(*row) ? errors : warnings).AddAnnotation(row->test->where, row->test->id(), [&] {
      return FormatRowAnnotation(*row, run);
    });
  }
  if (const std::string causes = Join(ListVacuousCauses(run), "\n"); !causes.empty())
    sink(std::format("::notice title=lockstep::{}\n", EscapeAnnotationMessage(causes)));
  if (errors.omitted_count() + warnings.omitted_count() == 0) return;
  sink(
      std::format("::notice title=lockstep::{} more failing and {} more differing cases are in the summary\n",
                  errors.omitted_count(), warnings.omitted_count()));
}

}  // namespace lockstep
