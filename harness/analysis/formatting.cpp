#include "harness/analysis/formatting.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "base/text/text.h"
#include "harness/report/json_format.h"
#include "harness/report/summary.h"
#include "model/outcome_format.h"
#include "model/redaction.h"

namespace lockstep {

std::string FormatSection(std::string_view heading, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  return std::format("{} ({}):\n{}\n\n", heading, items.size(), Indent(Join(items, "\n"), "  "));
}

std::string FormatOutcomeWithReason(Outcome outcome) {
  RedactOutcome(outcome);
  std::string text = TruncateMiddle(FormatResult(outcome), 400);
  if (!outcome.phase.empty()) text += std::format(" ({})", outcome.phase);
  text += FormatVacuousSuffix(outcome) + FormatDetailsSuffix(outcome);
  return outcome.reason.empty() ? text : text + "\n" + Indent(TruncateMiddle(outcome.reason, 1000), "    ");
}

Value NamedOutcomeToJson(const std::string& name, Outcome outcome) {
  RedactOutcome(outcome);
  Value json = OutcomeToJson(outcome);
  json.Set("name", name);
  return json;
}

std::string FormatMissingRunners(const std::vector<RunnerResult>& runners) {
  std::string text;
  for (const RunnerResult& runner : runners) {
    if (runner.missing.empty()) continue;
    text += std::format("{}\n", Trim(Indent(TruncateMiddle(FormatUnavailableRunner(runner), 600), "    ")));
  }
  return text;
}

Value RunnersToJson(const std::vector<RunnerResult>& runners) {
  return runners | std::views::transform(RunnerToJson) | std::ranges::to<Value::List>();
}

bool IsRequiredRunnerMissing(const std::vector<RunnerResult>& runners) {
  return std::ranges::any_of(
      runners, [](const RunnerResult& runner) { return runner.required && !runner.missing.empty(); });
}

}  // namespace lockstep
