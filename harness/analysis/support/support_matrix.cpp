#include "harness/analysis/support/support_matrix.h"

#include <algorithm>
#include <format>
#include <set>
#include <tuple>

#include "harness/analysis/batch_runner.h"
#include "harness/analysis/cases.h"
#include "harness/analysis/releases.h"
#include "harness/judge/differences.h"
#include "harness/judge/judge.h"
#include "harness/plan/case_loading.h"
#include "harness/plan/selection.h"
#include "harness/report/summary.h"

namespace lockstep {
namespace {

Outcome MakeExpectedOutcome(const Expectation& expectation) {
  if (expectation.kind == Expectation::Kind::kVerdict) return Outcome::OfVerdict(expectation.verdict);
  return expectation.kind == Expectation::Kind::kValues ? Outcome::OfValues(expectation.values)
                                                        : Outcome::Refusal(expectation.phase, "");
}

SupportCell::Kind ClassifyCell(const Case& test, const Cell& cell, const RunResult& run) {
  using enum SupportCell::Kind;
  if (cell.status == Status::kOk || cell.status == Status::kStale) return kCorrect;
  if (cell.status == Status::kBlocked || (cell.status == Status::kSkipped && !IsUnsupported(cell)))
    return kUnknown;
  if (test.expect.kind == Expectation::Kind::kSame) return kIncorrect;
  const auto is_false_accept = [&](const Attempt& attempt) {
    const auto difference = ClassifyDifference(MakeExpectedOutcome(test.expect), attempt.outcome,
                                               GetRejectingVerdicts(test, run.rejecting));
    return difference && difference->kind == Difference::Kind::kNowAccepts;
  };
  return std::ranges::any_of(cell.attempts, is_false_accept) ? kFalseAccept : kIncorrect;
}

// Under `expect: SAME` the judge breaks a tie in favor of the first runner. A support table must not.
bool HasNoMajority(const CaseResult& row) {
  const auto count_cells = [&](Status status) {
    return std::ranges::count(row.cells, status, &Cell::status);
  };
  return row.test->expect.kind == Expectation::Kind::kSame &&
         count_cells(Status::kMismatch) >= std::max<ptrdiff_t>(count_cells(Status::kOk), 1);
}

// The suite, job and runner index of each job that has had an inexpressible step. Its later steps run without
// the state that this step would have created.
using IncompleteJobs = std::set<std::tuple<std::string, std::string, size_t>>;

// `forced_row` is the rerun of `row` without requirements, or `row` itself if none of its cells was skipped.
std::vector<SupportCell> MakeSupportCells(const CaseResult& row, const CaseResult& forced_row,
                                          const RunResult& run, IncompleteJobs& incomplete_jobs) {
  const Case& test = *forced_row.test;
  std::vector<SupportCell> cells(run.runners.size());
  for (const Cell& cell : forced_row.cells) {
    const Cell& original = *row.CellOn(cell.runner);
    if (IsInexpressible(test, cell)) {
      cells[cell.runner] = {.is_inexpressible = true, .summary = GetCellReason(cell)};
      if (!test.job.empty()) incomplete_jobs.emplace(test.suite, test.job, cell.runner);
    } else if (cell.status != Status::kOk && incomplete_jobs.contains({test.suite, test.job, cell.runner})) {
      cells[cell.runner] = {.is_inexpressible = true,
                            .summary = std::format("an earlier step of the job {} did not run", test.job)};
    } else if (HasNoMajority(forced_row) &&
               (cell.status == Status::kOk || cell.status == Status::kMismatch)) {
      cells[cell.runner] = {.has_no_majority = true,
                            .summary = "the versions disagree, and there is no majority"};
    } else if (IsEngineErrorOnAllRunners(forced_row)) {
      cells[cell.runner] = {.summary = "every version returns an engine error",
                            .reason = cell.outcome()->reason};
    } else {
      cells[cell.runner] = {.kind = ClassifyCell(test, cell, run),
                            .skip_reason = IsUnsupported(original) ? original.outcome()->reason : "",
                            .is_known_difference = cell.status == Status::kKnown,
                            .summary = FormatCellSummary(forced_row, cell),
                            .reason = IsUnsupported(cell) ? "" : FormatExplanation(forced_row, cell)};
    }
  }
  return cells;
}

}  // namespace

SupportMatrix BuildSupportMatrix(const RunnerProvider& provider) {
  const Config& config = provider.config();
  std::vector<Case> cases = LoadCases(provider);
  BatchRunner batch_runner(config, cases);
  const bool is_unaffected = SelectCases(config, cases);
  std::vector<RunnerSpec> specs;
  if (config.runner_origin == RunnerOrigin::kDefault) specs.emplace_back("last:10");
  const std::vector<PlannedRunner> runners = GetPlannedRunners(ResolveRunnersByVersion(provider, specs));

  SupportMatrix matrix{batch_runner.RunCases(cases, runners, {.has_suite_cases = true})};
  matrix.is_unaffected = is_unaffected;
  const auto is_skipped = [](const Cell& cell) {
    return IsUnsupported(cell) || cell.status == Status::kBlocked;
  };
  std::set<std::string> skipped_ids;
  for (const CaseResult& row : matrix.run.cases) {
    if (std::ranges::any_of(row.cells, is_skipped)) skipped_ids.insert(row.test->id());
  }
  FilterCases(cases, [&](const Case& test) { return skipped_ids.contains(test.id()); });
  const RunResult forced_run =
      batch_runner.RunCases(RemoveRequirements(std::move(cases)), runners, {.has_suite_cases = true});

  IncompleteJobs incomplete_jobs;
  auto forced_row = forced_run.cases.begin();
  for (const CaseResult& row : matrix.run.cases) {
    const bool was_rerun = forced_row != forced_run.cases.end() && forced_row->test->id() == row.test->id();
    for (const std::string& policy : GetPolicyPaths(*row.test, config))
      matrix.rows_by_policy[policy].push_back(matrix.rows.size());
    matrix.rows.push_back(
        {row.test, MakeSupportCells(row, was_rerun ? *forced_row++ : row, matrix.run, incomplete_jobs)});
  }
  return matrix;
}

}  // namespace lockstep
