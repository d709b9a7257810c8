#include "harness/run/job_runner.h"

#include <algorithm>
#include <format>

#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "harness/run/run_case.h"
#include "model/requirement.h"
#include "model/unknown_requirement.h"
#include "model/version_skip.h"

namespace lockstep {
namespace {

Outcome MakeUnmetRequirementsOutcome(const Case& test, const std::vector<std::string>& unmet_requirements,
                                     const Plan& plan) {
  std::string reason = "needs " + Join(unmet_requirements, ", ");
  // A capability that is also unmet may be one that the required version introduces.
  if (std::ranges::any_of(unmet_requirements, IsVersionRequirement))
    return MakeVersionSkip(std::move(reason));
  const auto is_unknown = [&](const std::string& requirement) {
    return std::ranges::contains(test.unknown_requirements, requirement) &&
           !plan.probes_by_capability.contains(requirement);
  };
  Outcome outcome = Outcome::Unsupported(std::move(reason));
  if (std::ranges::any_of(unmet_requirements, is_unknown)) outcome.phase = kUnknownRequirementPhase;
  return outcome;
}

}  // namespace

std::vector<Cell> JobRunner::RunRound(std::span<const size_t> steps, size_t runner, JobState state) {
  RunnerPool& real_pool = *resources_.pools[runner];
  if (!real_pool.Prepare().missing.empty()) return {};
  RunnerPool* warm_pool = state.allows_warm_runner() ? real_pool.warm_pool() : nullptr;
  RunnerPool& pool = warm_pool ? *warm_pool : real_pool;
  std::vector<Cell> cells(steps.size(), {.runner = runner});
  if (state.phase == JobPhase::kRetrying) {
    RunSteps(steps, pool, cells);
    return cells;
  }

  const Case& test = *plan_.rows[steps.front()].test;
  std::vector<Attempt>& attempts = cells.front().attempts;
  // An outcome that may lead to a retry is neither loaded from the cache nor stored in it.
  const auto is_final = [&](const Outcome& outcome) {
    return plan_.retries == 0 ||
           (test.expect.kind != Expectation::Kind::kSame && IsExpectedOrSkipped(test.expect, outcome));
  };
  const std::string cache_key = ComputeCacheKey(test, runner, pool);
  if (!cache_key.empty()) {
    if (auto cached = resources_.outcome_cache->LoadAttempt(cache_key); cached && is_final(cached->outcome)) {
      if (warm_pool) cached->origin = Attempt::Origin::kReusedWarm;
      attempts.push_back(std::move(*cached));
      return cells;
    }
  }
  for (int repetition = 0; repetition < plan_.repeat; ++repetition) RunSteps(steps, pool, cells);
  if (!cache_key.empty() && !attempts.empty() && is_final(attempts.front().outcome))
    resources_.outcome_cache->StoreAttempt(cache_key, test.input, pool.runner(), attempts.front());
  return cells;
}

std::string JobRunner::ComputeCacheKey(const Case& test, size_t runner, RunnerPool& pool) {
  // The key covers one input. A job step also depends on earlier steps, and a procedure on its own code.
  const bool is_cacheable = resources_.outcome_cache && plan_.repeat == 1 && test.job.empty() &&
                            !test.procedure && requirements_.FindUnmetRequirements(test, runner).empty();
  return is_cacheable ? resources_.outcome_cache->ComputeKey(test.input, pool.runner()) : "";
}

void JobRunner::RunSteps(std::span<const size_t> steps, RunnerPool& pool, std::vector<Cell>& cells) {
  const size_t runner = cells.front().runner;
  RunnerPool::Lease lease(pool);
  for (size_t step = 0; step < steps.size() && !stop_requested_ && GetInterruptSignal() == 0; ++step) {
    const Case& test = *plan_.rows[steps[step]].test;
    if (const auto unmet = requirements_.FindUnmetRequirements(test, runner); !unmet.empty()) {
      cells[step].attempts = {{MakeUnmetRequirementsOutcome(test, unmet, plan_)}};
      continue;
    }
    Attempt attempt = RunCase(test, pool, lease, plan_.timeout);
    if (&pool != resources_.pools[runner].get()) attempt.origin = Attempt::Origin::kWarm;
    // The outcome of a process that the interrupt killed is meaningless.
    if (GetInterruptSignal() != 0) return;
    if (!cells[step].attempts.emplace_back(std::move(attempt)).outcome.is_breakage()) continue;
    for (Cell& later_cell : std::span(cells).subspan(step + 1))
      later_cell.note = std::format("the engine crashed or timed out in the earlier step {}", test.name);
    return;
  }
}

}  // namespace lockstep
