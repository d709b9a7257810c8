#include <type_traits>

#include "base/text/redactor.h"
#include "harness/analysis/audit/audit_report.h"
#include "harness/analysis/bisect/bisect_report.h"
#include "harness/analysis/explore/explore_report.h"
#include "harness/analysis/releases.h"
#include "harness/analysis/support/support_report.h"
#include "harness/cli/commands.h"
#include "harness/report/destination.h"
#include "harness/report/markup.h"
#include "harness/report/terminal.h"

namespace lockstep::commands {
namespace {

constexpr int kAnalysisSchemaVersion = 1;

template <typename Result>
concept HasMarkdownFormat = requires(const Result& result) { FormatMarkdown(result); };

struct AnalysisOutput {
  std::string text;
  Value::Map json;
  std::string markdown;
  int exit_code = kExitOk;
};

// Logs `error`. The reports contain it too, so that no successful report of an earlier invocation remains.
AnalysisOutput HandleAnalysisError(const Error& error, int exit_code) {
  return {.json = {{"error", error.what()}},
          .markdown = "### Analysis failed\n\n" + EscapeMarkdown(RedactSecrets(error.what())) + "\n",
          .exit_code = LogFailure(error.faults(), exit_code)};
}

// Calls `analyze` with a RunnerProvider for `directory`, prints its result and writes the reports.
// LOCKSTEP_REPORT is ignored, because it names the reports of `lockstep run`.
template <typename Analyze>
int RunAnalysisCommand(const std::string& command, const std::string& directory, const Options& options,
                       LockMode lock_mode, const Analyze& analyze) {
  using Result = std::invoke_result_t<Analyze, const RunnerProvider&>;
  std::vector<std::string> kinds = {"json"};
  if constexpr (HasMarkdownFormat<Result>) kinds.emplace_back("markdown");
  ReportRequests reports;
  for (const std::string& argument : options.reports) reports.push_back(ReportRequest::Parse(argument));
  ValidateReportRequests(reports, kinds);

  AnalysisOutput output;
  try {
    const Config config = LoadConfig(directory, options, lock_mode);
    const RunnerProvider provider(config);
    const Result result = analyze(provider);
    output = {.text = FormatText(result), .json = FormatJson(result), .exit_code = GetExitCode(result)};
    if constexpr (HasMarkdownFormat<Result>) output.markdown = FormatMarkdown(result);
  } catch (const VersionResolutionError& error) {
    output = HandleAnalysisError(error, kExitMissingRunner);
  } catch (const Error& error) {
    output = HandleAnalysisError(error, kExitUsage);
  }

  RedactAnalysisJson(output.json);
  output.json.insert(
      output.json.begin(),
      {{"schema", kAnalysisSchemaVersion}, {"command", command}, {"exit_code", output.exit_code}});
  if (!HasStdoutReport(reports)) WriteToStdout(ColorizeText(RedactSecrets(output.text)));
  for (const ReportRequest& report : reports) {
    WriteReport(report, [&](const Sink& sink) {
      if (report.kind == "json") return sink(ToLogSafeJson(output.json) + "\n");
      if (!report.is_stdout()) sink(kMarkdownMarker);
      sink(RedactSecrets(output.markdown));
    });
  }
  return output.exit_code;
}

}  // namespace

// `bisect` and `support` routinely use versions that are not pinned. LockMode::kAdd verifies the pinned
// digests without warning about the other versions.

int RunBisectCommand(const std::string& directory, const Options& options, const std::string& case_name,
                     const std::string& checkout) {
  return RunAnalysisCommand(
      "bisect", directory, options, LockMode::kAdd,
      [&](const RunnerProvider& provider) { return BisectCase(provider, case_name, checkout); });
}

int RunSupportCommand(const std::string& directory, const Options& options) {
  return RunAnalysisCommand(
      "support", directory, options, LockMode::kAdd,
      [](const RunnerProvider& provider) { return AnalyzeSupport(BuildSupportMatrix(provider)); });
}

int RunAuditCommand(const std::string& directory, const Options& options,
                    std::optional<double> min_coverage) {
  return RunAnalysisCommand(
      "audit", directory, options, LockMode::kEnforce,
      [&](const RunnerProvider& provider) { return AuditSuites(provider, min_coverage); });
}

int RunExploreCommand(const std::string& directory, const Options& options,
                      const ExploreOptions& explore_options) {
  return RunAnalysisCommand(
      "explore", directory, options, LockMode::kEnforce,
      [&](const RunnerProvider& provider) { return ExploreCases(provider, explore_options); });
}

int RunShrinkCommand(const std::string& directory, const Options& options, const std::string& case_name,
                     const ExploreOptions& explore_options) {
  return RunAnalysisCommand(
      "shrink", directory, options, LockMode::kEnforce,
      [&](const RunnerProvider& provider) { return ShrinkCase(provider, case_name, explore_options); });
}

}  // namespace lockstep::commands
