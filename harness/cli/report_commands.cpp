#include <format>
#include <ranges>
#include <set>

#include "base/io/files.h"
#include "harness/cli/commands.h"
#include "harness/judge/merge.h"
#include "harness/report/console.h"
#include "harness/report/json_format.h"
#include "harness/report/reports.h"
#include "harness/report/run_comparison.h"
#include "harness/report/terminal.h"

namespace lockstep::commands {
namespace {

void ValidateOutputsAreNotInputs(const std::vector<std::string>& input_files,
                                 const ReportRequests& requests) {
  for (const ReportRequest& request : requests) {
    for (const std::string& input_file : input_files) {
      if (std::error_code ignored; fs::equivalent(input_file, request.file, ignored)) {
        throw Error(std::format("--report {}={}: the output file is also an input of this command",
                                request.kind, request.file),
                    "choose another output file");
      }
    }
  }
}

RunResult ReadAndMergeReports(const std::vector<std::string>& files) {
  std::vector<PartialReport> reports;
  std::set<fs::path> canonical_paths;
  for (const std::string& file : files) {
    reports.push_back({file, ReadJsonReport(file)});
    if (!canonical_paths.insert(fs::canonical(file)).second)
      throw Error(std::format("{} is passed twice", file), "pass each report once");
  }
  return MergeReports(std::move(reports));
}

}  // namespace

int RunReportCommand(const std::string& file, const std::vector<std::string>& report_arguments) {
  const auto requests =
      report_arguments | std::views::transform(ReportRequest::Parse) | std::ranges::to<ReportRequests>();
  ValidateOutputsAreNotInputs({file}, requests);
  ReportWriter writer(requests, /*allow_automatic_github=*/false);
  RunResult run = ReadJsonReport(file);
  const size_t stored_diagnostic_count = run.faults.size();
  std::move(writer).Write(run);
  if (requests.empty()) ConsoleReporter(requests).OnFinish(run);
  return run.faults.size() > stored_diagnostic_count ? kExitUsage : kExitOk;
}

int RunMergeCommand(const std::vector<std::string>& files, const ReportRequests& requests) {
  ValidateOutputsAreNotInputs(files, requests);
  ReportWriter writer(requests);
  RunResult run;
  try {
    run = ReadAndMergeReports(files);
  } catch (const Error& error) {
    WriteErrorReports(requests, error);
    throw;
  }
  ConsoleReporter console(requests);
  std::move(writer).Write(run, {&console});
  return run.exit_code();
}

int RunCompareCommand(const std::string& old_file, const std::string& new_file) {
  const RunComparison comparison = CompareRuns(ReadJsonReport(old_file), ReadJsonReport(new_file));
  WriteToStdout(comparison.text);
  return comparison.has_regression ? kExitFailed : kExitOk;
}

}  // namespace lockstep::commands
