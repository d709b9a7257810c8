#include "harness/report/reports.h"

#include <fcntl.h>

#include <algorithm>
#include <list>
#include <map>
#include <utility>

#include "base/io/files.h"
#include "base/log/log.h"
#include "base/process/environment.h"
#include "base/process/interrupt.h"
#include "base/text/redactor.h"
#include "base/try_invoke.h"
#include "harness/report/markdown.h"
#include "model/redaction.h"

namespace lockstep {
namespace {

void RenderReport(const std::string& kind, const RunResult& run, const Sink& sink) {
  static const std::map<std::string, decltype(&WriteJson)> renderers = {{"json", WriteJson},
                                                                        {"junit", WriteJUnit},
                                                                        {"markdown", WriteMarkdown},
                                                                        {"github", WriteAnnotations},
                                                                        {"html", WriteHtml}};
  renderers.at(kind)(run, sink);
}

// GitHub discards a step summary that exceeds 1 MiB, including the text that other tools appended.
void AppendStepSummary(const RunResult& run) {
  const auto file = GetEnv("GITHUB_STEP_SUMMARY");
  if (!file) return;
  constexpr int64_t kMaxSummaryBytes = 1000000;
  const FileDescriptor summary(open(file->c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  const int64_t free_bytes = kMaxSummaryBytes - (summary ? lseek(summary.get(), 0, SEEK_END) : 0);
  const std::string text = FormatMarkdown(run, std::max<int64_t>(free_bytes, 0));
  if (!summary || (std::cmp_less(text.size(), free_bytes) && !WriteAll(summary.get(), text + "\n"))) {
    log::Warning("cannot write the step summary {}: {}", *file, FormatErrno(errno));
  }
}

// Calls `write` and returns whether it succeeded. An Error is logged and appended to `run.faults`.
bool TryWrite(RunResult& run, const std::function<void()>& write) {
  try {
    write();
    return true;
  } catch (const Error& error) {
    log::Write(log::Level::kError, error.what());
    for (const Fault& diagnostic : error.faults())
      run.faults.push_back(
          {diagnostic.where, RedactSecrets(diagnostic.message), RedactSecrets(diagnostic.fix)});
    return false;
  }
}

}  // namespace

ReportWriter::ReportWriter(const ReportRequests& requests, bool allow_automatic_github)
    : writes_step_summary_(std::ranges::contains(requests, "github", &ReportRequest::kind)) {
  ValidateReportRequests(requests, {"json", "junit", "markdown", "github", "html"});
  for (const ReportRequest& request : requests)
    (IsStreamRequest(request) ? stream_requests_ : file_requests_).push_back(request);
  if (allow_automatic_github && IsEnvFlagSet("GITHUB_ACTIONS") && !writes_step_summary_ &&
      !HasStdoutReport(requests) && !IsEnvFlagSet("LOCKSTEP_NO_ANNOTATIONS")) {
    writes_step_summary_ = true;
    stream_requests_.push_back({"github", ""});
  }
  std::ranges::stable_sort(stream_requests_, {}, &ReportRequest::is_stdout);
}

// No file is replaced until all temporary files are on disk. If one fails, its request is removed and the
// others are rendered again with that error.
void ReportWriter::WriteFiles(RunResult& run) {
  for (bool succeeded = false; !succeeded;) {
    std::list<AtomicFileWriter> writers;
    auto request = file_requests_.begin();
    succeeded = TryWrite(run, [&] {
      for (; request != file_requests_.end(); ++request) {
        // The file may have been created during the run.
        ValidateReplaceable(*request);
        AtomicFileWriter& writer = writers.emplace_back(request->file);
        std::string_view marker = request->kind == "github" ? kAnnotationsMarker : "";
        RenderReport(request->kind, run, [&](std::string_view text) {
          writer.Write(std::exchange(marker, ""));
          writer.Write(text);
        });
        writer.Flush();
      }
      for (request = file_requests_.begin(); !writers.empty(); ++request, writers.pop_front())
        writers.front().Commit();
    });
    if (!succeeded) file_requests_.erase(request);
  }
}

void ReportWriter::Write(RunResult& run, const std::vector<Listener*>& listeners) && {
  RedactRun(run);
  WriteFiles(run);
  const size_t written_diagnostic_count = run.faults.size();
  for (const ReportRequest& request : stream_requests_)
    TryWrite(run,
             [&] { WriteReport(request, [&](const Sink& sink) { RenderReport(request.kind, run, sink); }); });
  for (Listener* listener : listeners) TryWrite(run, [&] { listener->OnFinish(run); });
  if (run.faults.size() > written_diagnostic_count) WriteFiles(run);
  if (writes_step_summary_) AppendStepSummary(run);
}

void WriteErrorReports(const ReportRequests& requests, const Error& error) {
  ReportRequests valid_requests;
  for (const ReportRequest& request : requests) {
    valid_requests.push_back(request);
    if (!TryInvoke([&] { return ReportWriter(valid_requests); })) valid_requests.pop_back();
  }
  RunResult failed_run{.faults = error.faults(), .complete = false, .signal = GetInterruptSignal()};
  ReportWriter(valid_requests).Write(failed_run);
}

}  // namespace lockstep
