#include "harness/report/destination.h"

#include <fcntl.h>

#include <algorithm>
#include <format>

#include "base/io/files.h"
#include "base/process/environment.h"
#include "base/text/text.h"
#include "harness/config/report_marker.h"
#include "harness/report/terminal.h"
#include "lockstep/error.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

// Other tools of the same workflow step also append to this file.
bool IsStepSummary(const std::string& file) {
  std::error_code ignored;
  return fs::equivalent(file, GetEnv("GITHUB_STEP_SUMMARY").value_or(""), ignored);
}

// Throws Error if `file` cannot be created or its disk is full. Leaves `file` unchanged.
void CheckWritable(const std::string& file) {
  // Opening a FIFO blocks until it has a reader, and closing it sends that reader end-of-file.
  if (std::error_code ignored; fs::is_fifo(file, ignored) || IsStepSummary(file)) return;
  AtomicFileWriter uncommitted_writer(file);
  if (!AtomicFileWriter::IsStream(file)) uncommitted_writer.Write("probe");
  uncommitted_writer.Flush();
}

}  // namespace

bool IsStreamRequest(const ReportRequest& request) {
  return request.is_stdout() || AtomicFileWriter::IsStream(request.file) || IsStepSummary(request.file);
}

void ValidateReplaceable(const ReportRequest& request) {
  std::error_code ignored;
  const std::string& file = request.file;
  const bool is_dangling_symlink = fs::is_symlink(file, ignored) && !fs::exists(file, ignored);
  const bool has_other_content = IsFile(file) && fs::file_size(file, ignored) != 0 && !HasReportMarker(file);
  if (fs::is_block_file(file, ignored) ||
      (!IsStreamRequest(request) && (is_dangling_symlink || has_other_content))) {
    throw Error(std::format("--report {}={}: the output file exists and is not a lockstep report",
                            request.kind, file),
                "choose another output file, or remove this one");
  }
}

void ValidateReportRequests(const ReportRequests& requests, const std::vector<std::string>& kinds) {
  std::vector<std::string> earlier_paths;
  for (const ReportRequest& request : requests) {
    if (!std::ranges::contains(kinds, request.kind)) {
      throw Error(std::format("--report: unknown report kind \"{}\"", request.kind),
                  "write KIND=FILE; " + FormatSuggestion(request.kind, kinds));
    }
    if (request.is_stdout()) continue;
    ValidateReplaceable(request);
    if (const std::string name = fs::path(request.file).filename();
        name == ".ptests.yaml" || std::ranges::contains(kConfigFileNames, name)) {
      throw Error(std::format("--report {}={}: the next run would read this file as a configuration or suite",
                              request.kind, request.file),
                  "choose another output file");
    }
    std::error_code error;
    std::string path = fs::weakly_canonical(fs::absolute(request.file), error);
    if (error || IsStreamRequest(request)) path = ResolvePath(".", request.file);
    for (const std::string& earlier_path : earlier_paths) {
      if (IsWithin(path, earlier_path)) {
        throw Error(
            std::format("--report: two reports would be written to {}", FormatDisplayPath(earlier_path)),
            "use a separate file for each report");
      }
    }
    earlier_paths.push_back(path);
    CheckWritable(request.file);
  }
}

bool HasStdoutReport(const ReportRequests& requests) {
  return std::ranges::any_of(
      requests, [](const ReportRequest& request) { return request.kind != "github" && request.is_stdout(); });
}

void WriteReport(const ReportRequest& request, const std::function<void(const Sink&)>& render) {
  if (request.is_stdout()) {
    render(WriteToStdoutVerbatim);
    return FlushStdout();
  }
  if (IsStepSummary(request.file)) {
    const FileDescriptor summary(open(request.file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    return render([&](std::string_view text) {
      if (!WriteAll(summary.get(), text))
        throw Error(std::format("cannot write the step summary {}: {}", request.file, FormatErrno(errno)));
    });
  }
  ValidateReplaceable(request);
  AtomicFileWriter writer(request.file);
  render([&](std::string_view text) { writer.Write(text); });
  writer.Commit();
}

}  // namespace lockstep
