#include <algorithm>
#include <ranges>

#include "base/log/log.h"
#include "base/process/environment.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/cli/commands.h"
#include "harness/config/settings.h"
#include "harness/plan/case_loading.h"
#include "harness/plan/selection.h"
#include "harness/report/console.h"
#include "harness/report/terminal.h"
#include "harness/run/session.h"
#include "model/outcome_format.h"
#include "model/redaction.h"

namespace lockstep::commands {
namespace {

// Returns `options` with the shard of GoogleTest's or Bazel's variables, unless lockstep's own shard is set.
Options ApplyTestRunnerShard(Options options) {
  if (options.shard.empty() && !GetEnv("LOCKSTEP_SHARD")) options.shard = GetTestRunnerShard();
  return options;
}

}  // namespace

int RunSuitesCommand(const std::string& directory, const Options& options) {
  const PlannedRun planned(directory, ApplyTestRunnerShard(options));
  ConsoleReporter console(planned.config.reports);
  return RunSession(planned.config, planned.plan, {&console}).exit_code();
}

int RunListCommand(const std::string& directory, const Options& options) {
  const Config config = LoadConfig(directory, ApplyTestRunnerShard(options));
  const RunnerProvider provider(config);
  std::vector<Case> cases = LoadCases(provider);
  const bool no_case_affected = SelectCases(config, cases);
  const std::vector<bool> membership = config.shard.ComputeMembership(cases);
  Table table;
  for (const auto& [test_case, is_in_shard] : std::views::zip(cases, membership)) {
    if (!is_in_shard) continue;
    std::vector<std::string> attributes;
    if (!test_case.requirements.empty())
      attributes.push_back("requires " + Join(test_case.requirements, ", "));
    if (!test_case.tags.empty()) attributes.push_back("tags " + Join(test_case.tags, ", "));
    std::ranges::for_each(test_case.expect.values, RedactValue);
    table.AddRow({test_case.id(),
                  TruncateToWidth(FormatResult(test_case.expect), 24),
                  {Describe(test_case.where), Color::kDim},
                  Join(attributes, "; ")});
  }
  WriteToStdout(table.Format());
  if (!cases.empty() || config.shard.count > 1 || no_case_affected) return kExitOk;
  log::Write(log::Level::kError, "no case was found or selected");
  return kExitNothingRan;
}

}  // namespace lockstep::commands
