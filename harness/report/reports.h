#pragma once

#include <vector>

#include "harness/config/report_request.h"
#include "harness/report/destination.h"
#include "lockstep/result.h"

namespace lockstep {

/// Each function renders `run` to `sink` in one report format. The text depends only on `run`, so a stored
/// result renders identically.
void WriteJson(const RunResult& run, const Sink& sink);
void WriteJUnit(const RunResult& run, const Sink& sink);
void WriteMarkdown(const RunResult& run, const Sink& sink);
void WriteAnnotations(const RunResult& run, const Sink& sink);
void WriteHtml(const RunResult& run, const Sink& sink);

/// Validates the requested reports before a run, and writes them after it.
class ReportWriter {
 public:
  /// With `allow_automatic_github`, the kind "github" is added to `requests` under GitHub Actions. Throws
  /// Error for an unknown kind or an invalid output file.
  explicit ReportWriter(const ReportRequests& requests, bool allow_automatic_github = true);

  /// Redacts `run` in place, writes the reports, then calls OnFinish on `listeners`. A write error is logged
  /// and appended to `run.faults`, so that the remaining reports agree with the exit code.
  void Write(RunResult& run, const std::vector<Listener*>& listeners = {}) &&;

 private:
  void WriteFiles(RunResult& run);

  ReportRequests file_requests_;
  // Devices, pipes and stdout, which cannot be rewritten.
  ReportRequests stream_requests_;
  bool writes_step_summary_ = false;
};

/// Writes `error` to each of `requests` that is valid and safe to replace, so that no passing report of an
/// earlier run remains.
void WriteErrorReports(const ReportRequests& requests, const Error& error);

}  // namespace lockstep
