#include "harness/analysis/audit/audit_report.h"

#include <format>

#include "base/text/text.h"
#include "harness/analysis/formatting.h"

namespace lockstep {
namespace {

bool IsEmptyAudit(const AuditResult& result) {
  return result.case_count == 0 && result.coverage.policy_count == 0;
}

bool IsBelowMinCoverage(const AuditResult& result) {
  // The negation makes a NaN threshold fail.
  return result.min_coverage && !(result.coverage.ComputePercentage() >= *result.min_coverage);
}

std::string FormatRules(std::string_view heading, const std::vector<UncoveredRule>& rules) {
  std::vector<std::string> items;
  for (const auto& [file, rule, is_multi_policy_file] : rules) {
    std::string& item = items.emplace_back(file);
    if (rule.number > 0) item += std::format(": tenet {}", rule.number);
    if (!rule.id.empty()) item += std::format(" ({})", rule.id);
    if (is_multi_policy_file) item += " of " + rule.policy;
  }
  return FormatSection(heading, items);
}

std::string FormatFindings(std::string_view heading, const std::vector<AuditFinding>& findings) {
  std::vector<std::string> items;
  for (const AuditFinding& finding : findings) {
    std::string& item =
        items.emplace_back(std::format("{}: {}", Describe(finding.test->where), finding.test->name));
    if (!finding.is_on_all_runners) item += " on " + Join(finding.runners, ", ");
    if (!finding.reason.empty()) item += ": " + finding.reason;
  }
  return FormatSection(heading, items);
}

std::string FormatCoverageTotals(const Coverage& coverage) {
  if (coverage.policy_count == 0) return "coverage 0%: no policy files found\n";
  return std::format(
      "coverage {}%: {} of {} branches (pass and fail of each tenet); {} of {} policies tested\n",
      coverage.ComputePercentage(), coverage.covered_branch_count, 2 * coverage.rule_count,
      coverage.policy_count - coverage.untested_policies.size(), coverage.policy_count);
}

Value RulesToJson(const std::vector<UncoveredRule>& rules) {
  Value::List items;
  for (const UncoveredRule& uncovered : rules) {
    items.emplace_back(Value::Map{{"file", uncovered.file},
                                  {"policy", uncovered.rule.policy},
                                  {"number", static_cast<int64_t>(uncovered.rule.number)},
                                  {"id", uncovered.rule.id}});
  }
  return items;
}

Value FindingsToJson(const std::vector<AuditFinding>& findings) {
  Value::List items;
  for (const AuditFinding& finding : findings) {
    items.emplace_back(Value::Map{{"suite", finding.test->suite},
                                  {"case", finding.test->name},
                                  {"runners", finding.runners},
                                  {"why", finding.reason}});
  }
  return items;
}

}  // namespace

std::string FormatText(const AuditResult& result) {
  const Coverage& coverage = result.coverage;
  std::string text =
      FormatSection("Policies with no case", coverage.untested_policies) +
      FormatRules("Never passed", coverage.never_passed) +
      FormatRules("Never failed", coverage.never_failed) +
      FormatFindings("Vacuous failures: no policy code decided the verdict", result.vacuous_failures) +
      FormatFindings("Vacuous passes: the case also passes without its evidence", result.vacuous_passes) +
      FormatFindings("Failing cases, whose failing cells add no coverage", result.failing_cases) +
      FormatCoverageTotals(coverage);
  if (!IsEmptyAudit(result) && IsBelowMinCoverage(result))
    text +=
        std::format("FAILED  the coverage is below --min-coverage {}%\n", result.min_coverage.value_or(0));
  return text + FormatMissingRunners(result.runners);
}

Value::Map FormatJson(const AuditResult& result) {
  const Coverage& coverage = result.coverage;
  return {{"coverage", coverage.ComputePercentage()},
          {"policies", static_cast<int64_t>(coverage.policy_count)},
          {"tenets", static_cast<int64_t>(coverage.rule_count)},
          {"ways_seen", static_cast<int64_t>(coverage.covered_branch_count)},
          {"untested", coverage.untested_policies},
          {"never_passed", RulesToJson(coverage.never_passed)},
          {"never_failed", RulesToJson(coverage.never_failed)},
          {"hollow_failures", FindingsToJson(result.vacuous_failures)},
          {"hollow_passes", FindingsToJson(result.vacuous_passes)},
          {"failing", FindingsToJson(result.failing_cases)},
          {"runners", RunnersToJson(result.runners)}};
}

int GetExitCode(const AuditResult& result) {
  if (IsRequiredRunnerMissing(result.runners)) return kExitMissingRunner;
  if (IsEmptyAudit(result)) return kExitNothingRan;
  return IsBelowMinCoverage(result) ? kExitFailed : kExitOk;
}

}  // namespace lockstep
