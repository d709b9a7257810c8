#include "harness/analysis/audit/audit.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/io/files.h"
#include "harness/analysis/batch_runner.h"
#include "harness/analysis/cases.h"
#include "harness/judge/differences.h"
#include "harness/plan/case_loading.h"
#include "harness/plan/selection.h"
#include "harness/report/summary.h"
#include "model/comparison.h"
#include "suites/input_reader.h"

namespace lockstep {
namespace {

AuditFinding MakeFinding(const RunResult& run, const CaseResult& row, const std::vector<const Cell*>& cells,
                         std::string reason) {
  const auto executed_count =
      std::ranges::count_if(row.cells, [](const Cell& cell) { return cell.status != Status::kSkipped; });
  AuditFinding finding{.test = row.test,
                       .is_on_all_runners = std::cmp_equal(cells.size(), executed_count),
                       .reason = std::move(reason)};
  for (const Cell* cell : cells) finding.runners.push_back(run.runners[cell->runner].name);
  return finding;
}

// A case with a `reason` is assumed to test the cause of its vacuous verdict deliberately.
std::vector<AuditFinding> FindVacuousFailures(const RunResult& run) {
  std::vector<AuditFinding> findings;
  for (const CaseResult& row : run.cases) {
    const Expectation& expectation = row.test->expect;
    if (expectation.kind != Expectation::Kind::kVerdict || !expectation.reason.empty()) continue;
    std::map<std::string, std::vector<const Cell*>> cells_by_cause;
    for (const Cell& cell : row.cells) {
      const Outcome* outcome = cell.outcome();
      if (outcome && !outcome->vacuous_cause.empty() && HasExpectedResult(expectation, *outcome))
        cells_by_cause[outcome->vacuous_cause].push_back(&cell);
    }
    for (const auto& [cause, cells] : cells_by_cause) findings.push_back(MakeFinding(run, row, cells, cause));
  }
  return findings;
}

std::vector<AuditFinding> FindFailingCases(const RunResult& run) {
  std::vector<AuditFinding> findings;
  for (const CaseResult& row : run.cases) {
    if (const auto groups = GroupFailures(row, run); !groups.empty())
      findings.push_back(
          MakeFinding(run, row, groups.front(), FormatCellSummary(row, *groups.front().front())));
  }
  return findings;
}

// A skip is not a pass, and neither is a verdict such as SOFTFAIL that accepts although a decisive rule
// failed.
bool IsPass(const Cell& cell, const std::vector<std::string>& rejecting_verdicts,
            const CaseExtension& extension) {
  if (cell.status != Status::kOk) return false;
  const Outcome& outcome = *cell.outcome();
  const auto is_decisive_failure = [](const RuleResult& result) {
    return result.decisive && result.kind != RuleResult::Kind::kPassed;
  };
  return IsAccepting(outcome, rejecting_verdicts) && outcome.vacuous_cause.empty() &&
         !extension.IsSkipVerdict(outcome.verdict) &&
         std::ranges::none_of(outcome.trace, is_decisive_failure);
}

// Returns `fields` without the optional file and value fields, or `std::nullopt` if there are none.
std::optional<Value> RemoveOptionalData(const Value& fields, const InputSchema& schema) {
  Value::Map remaining = fields.map();
  for (const FieldSchema& field : schema.fields) {
    const bool is_text = field.type == FieldSchema::Type::kText || field.type == FieldSchema::Type::kTexts;
    if (!field.required && !is_text && field.name != schema.policy_field)
      std::erase_if(remaining, [&](const auto& entry) { return entry.first == field.name; });
  }
  return remaining.size() < fields.map().size() ? std::optional<Value>(remaining) : std::nullopt;
}

// Returns a copy without evidence of each standalone case that passed in `run`.
std::vector<Case> MakeCasesWithoutEvidence(const RunResult& run, const InputSchema& schema,
                                           const CaseExtension& extension, const fs::path& empty_directory) {
  std::vector<Case> cases;
  for (const CaseResult& row : run.cases) {
    const Case& original = *row.test;
    const auto is_pass = [&](const Cell& cell) {
      return IsPass(cell, GetRejectingVerdicts(original, run.rejecting), extension);
    };
    if (original.expect.kind == Expectation::Kind::kSame || !IsStandalone(original) ||
        std::ranges::none_of(row.cells, is_pass))
      continue;
    auto fields = extension.RemoveEvidence(original.input.fields, empty_directory).or_else([&] {
      return RemoveOptionalData(original.input.fields, schema);
    });
    if (!fields) continue;
    Case& test = cases.emplace_back(original);
    test.input.fields = std::move(*fields);
    test.expect.reason.clear();
  }
  return cases;
}

std::vector<AuditFinding> FindPassingCases(const RunResult& run) {
  std::vector<AuditFinding> findings;
  for (const CaseResult& row : run.cases) {
    std::vector<const Cell*> cells;
    for (const Cell& cell : row.cells) {
      if (cell.status == Status::kOk) cells.push_back(&cell);
    }
    if (!cells.empty()) findings.push_back(MakeFinding(run, row, cells, ""));
  }
  return findings;
}

}  // namespace

AuditResult AuditSuites(const RunnerProvider& provider, std::optional<double> min_coverage) {
  const Config& config = provider.config();
  std::vector<Case> cases = LoadCases(provider);
  BatchRunner batch_runner(config, cases);
  const std::vector<PlannedRunner> runners = provider.MakeConfiguredRunners();
  SelectCases(config, cases);
  const RunResult run = batch_runner.RunCases(std::move(cases), runners, {.has_suite_cases = true});

  const InputReader reader(MakeFormatContext(provider));
  const TemporaryDirectory empty_directory;
  const RunResult run_without_evidence = batch_runner.RunCases(
      MakeCasesWithoutEvidence(run, config.profile().schema, reader.extension(), empty_directory.path()),
      runners);
  return {.coverage = ComputeCoverage(run, config, reader.extension()),
          .min_coverage = min_coverage,
          .case_count = run.cases.size(),
          .vacuous_failures = FindVacuousFailures(run),
          .vacuous_passes = FindPassingCases(run_without_evidence),
          .failing_cases = FindFailingCases(run),
          .runners = run.runners};
}

}  // namespace lockstep
