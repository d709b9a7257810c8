#include "harness/analysis/batch_runner.h"

#include <algorithm>
#include <iterator>
#include <thread>

#include "base/process/interrupt.h"
#include "harness/judge/judge.h"
#include "harness/plan/plan.h"
#include "harness/run/execution.h"

namespace lockstep {
namespace {

// Blocks each cell that BatchOptions::deadline stopped: it has a kTimeout attempt whose duration is below the
// case's timeout, which defaults to `default_timeout`.
void BlockStoppedCells(RunResult& run, std::chrono::milliseconds default_timeout) {
  for (CaseResult& row : run.cases) {
    const std::chrono::duration<double> timeout = row.test->timeout.value_or(default_timeout);
    const auto is_stopped = [&](const Attempt& attempt) {
      return attempt.outcome.kind == Outcome::Kind::kTimeout && attempt.seconds < timeout.count();
    };
    bool is_modified = false;
    for (Cell& cell : row.cells) {
      if (std::ranges::none_of(cell.attempts, is_stopped)) continue;
      cell = {.runner = cell.runner, .note = "did not finish within --budget"};
      is_modified = true;
    }
    if (is_modified) JudgeRow(row, run, nullptr);
  }
}

}  // namespace

BatchRunner::BatchRunner(const Config& config, const std::vector<Case>& all_cases) : config_(config) {
  std::ranges::copy_if(all_cases, std::back_inserter(probes_),
                       [](const Case& test) { return !test.provides.empty(); });
}

RunnerPools BatchRunner::GetOrCreatePools(const Plan& plan) {
  RunnerPools pools = MakeRunnerPools(plan);
  for (std::shared_ptr<RunnerPool>& pool : pools)
    pool = pools_.try_emplace({&pool->runner(), plan.warm}, pool).first->second;
  return pools;
}

void BatchRunner::PrepareRunners(const std::vector<PlannedRunner>& runners, bool warm) {
  Plan plan = MakeEmptyPlan(config_, {}, runners);
  plan.warm = warm;
  std::vector<std::jthread> threads;
  for (const std::shared_ptr<RunnerPool>& pool : GetOrCreatePools(plan))
    threads.emplace_back([pool] { pool->Prepare(); });
  threads.clear();
  ThrowIfInterrupted();
}

RunResult BatchRunner::RunCases(std::vector<Case> cases, const std::vector<PlannedRunner>& runners,
                                const BatchOptions& options) {
  Plan plan = MakeEmptyPlan(config_, probes_, runners);
  plan.retries = 0;
  plan.repeat = options.repeat;
  plan.fail_fast = false;
  plan.warm = options.warm;
  plan.quiet = !options.has_suite_cases;
  if (!options.has_suite_cases) plan.known_differences = {};
  plan.timeout = std::min(plan.timeout, options.max_timeout);
  for (Case& test : cases) {
    if (test.timeout) test.timeout = std::min(*test.timeout, options.max_timeout);
    plan.rows.push_back({std::make_shared<const Case>(std::move(test)), plan.rows.size()});
  }
  plan.selected_cells.assign(plan.rows.size() * runners.size(), true);

  const ExecutionResources resources{GetOrCreatePools(plan)};
  for (const std::shared_ptr<RunnerPool>& pool : resources.pools) pool->SetDeadline(options.deadline);
  RunResult run = ExecutePlan(plan, resources, {});
  ThrowIfInterrupted();
  if (Deadline::clock::now() >= options.deadline) BlockStoppedCells(run, plan.timeout);
  return run;
}

std::optional<PrepareError> BatchRunner::GetPrepareError(const Runner& runner) const {
  const auto pool = pools_.find({&runner, false});
  return pool == pools_.end() ? std::nullopt : pool->second->prepare_error();
}

bool BatchRunner::HasProbe(const std::string& capability) const {
  return std::ranges::contains(probes_, capability, &Case::provides);
}

}  // namespace lockstep
