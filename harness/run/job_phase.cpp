#include "harness/run/job_phase.h"

#include <algorithm>
#include <ranges>

#include "harness/judge/judge.h"
#include "model/comparison.h"

namespace lockstep {
namespace {

using JobRows = std::span<const CaseResult* const>;

bool IsWarmCell(const Cell& cell) {
  if (cell.attempts.empty()) return false;
  const Attempt::Origin origin = cell.attempts.back().origin;
  return origin == Attempt::Origin::kWarm || origin == Attempt::Origin::kReusedWarm;
}

// Returns the runners for which `predicate(row, cell)` is true in at least one of `rows`.
std::vector<size_t> FindRunnersByCell(JobRows rows, const auto& predicate) {
  std::vector<size_t> runners;
  for (const CaseResult* row : rows) {
    for (const Cell& cell : row->cells) {
      if (predicate(*row, cell) && !std::ranges::contains(runners, cell.runner))
        runners.push_back(cell.runner);
    }
  }
  std::ranges::sort(runners);
  return runners;
}

CaseResult JudgeCopy(CaseResult row, const RunResult& run, const RunnerOrder& runner_order) {
  JudgeRow(row, run, runner_order, nullptr);
  return row;
}

std::vector<size_t> FindRunnersToCompleteRows(JobRows rows, const RunResult& run) {
  if (std::ranges::none_of(rows, [&](const CaseResult* row) { return NeedsEveryRunner(*row, run); }))
    return {};
  const auto has_not_run = [&](size_t runner) {
    return !rows.front()->CellOn(runner) && run.runners[runner].missing.empty();
  };
  return std::views::iota(0UZ, run.runners.size()) | std::views::filter(has_not_run) |
         std::ranges::to<std::vector>();
}

// The outcome of a warm runner is accepted only in a job whose rows all pass without differences.
std::vector<size_t> FindRunnersToConfirm(JobRows rows, const RunResult& run,
                                         const RunnerOrder& runner_order) {
  std::vector<size_t> warm_runners =
      FindRunnersByCell(rows, [](const CaseResult& /*row*/, const Cell& cell) { return IsWarmCell(cell); });
  const auto needs_confirmation = [&](const CaseResult* row) {
    const CaseResult judged = JudgeCopy(*row, run, runner_order);
    return !judged.differences.empty() || std::ranges::any_of(judged.cells, [](const Cell& cell) {
      return cell.status != Status::kOk && (cell.status != Status::kSkipped || IsWarmCell(cell));
    });
  };
  if (!warm_runners.empty() && std::ranges::none_of(rows, needs_confirmation)) warm_runners.clear();
  return warm_runners;
}

std::vector<size_t> FindRunnersToRetry(JobRows rows, const RunResult& run, const RunnerOrder& runner_order) {
  // A disagreement under `expect: SAME` does not show which runner is nondeterministic, so all are retried.
  const CaseResult& last_row = *rows.back();
  const bool runners_disagree =
      last_row.test->expect.kind == Expectation::Kind::kSame &&
      std::ranges::contains(JudgeCopy(last_row, run, runner_order).cells, Status::kMismatch, &Cell::status);
  return FindRunnersByCell(rows, [&](const CaseResult& row, const Cell& cell) {
    return runners_disagree || (cell.outcome() && !IsExpectedOrSkipped(row.test->expect, *cell.outcome()));
  });
}

}  // namespace

bool IsExpectedOrSkipped(const Expectation& expectation, const Outcome& outcome) {
  const Status status = ComputeStatus(expectation, outcome);
  return status == Status::kOk || status == Status::kSkipped;
}

Round PlanNextRound(JobState state, JobRows rows, const RunResult& run, const RunnerOrder& runner_order,
                    int max_retries) {
  // A confirmation or a retry can also leave a row that needs the remaining runners.
  if (auto runners = FindRunnersToCompleteRows(rows, run); !runners.empty())
    return {{std::max(state.phase, JobPhase::kCompletingRows), state.retry_count}, std::move(runners)};
  if (state.allows_warm_runner()) {
    if (auto runners = FindRunnersToConfirm(rows, run, runner_order); !runners.empty())
      return {{JobPhase::kConfirming, state.retry_count}, std::move(runners)};
  }
  if (state.retry_count < max_retries) {
    if (auto runners = FindRunnersToRetry(rows, run, runner_order); !runners.empty())
      return {{JobPhase::kRetrying, state.retry_count + 1}, std::move(runners)};
  }
  return {{JobPhase::kDone, state.retry_count}};
}

}  // namespace lockstep
