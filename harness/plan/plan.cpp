#include "harness/plan/plan.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "base/text/text.h"
#include "harness/plan/case_loading.h"
#include "harness/plan/plan_digest.h"
#include "harness/plan/selection.h"

namespace lockstep {
namespace {

// Returns, for each of `runner_names`, whether `only` selects it. An empty `only` selects all.
std::vector<bool> SelectRunners(const std::vector<std::string>& runner_names,
                                const std::vector<std::string>& only) {
  for (const std::string& name : only) {
    if (!std::ranges::contains(runner_names, name))
      throw Error(std::format("--only: no runner is named \"{}\"", name),
                  FormatSuggestion(name, runner_names));
  }
  std::vector<bool> selected;
  for (const std::string& name : runner_names)
    selected.push_back(only.empty() || std::ranges::contains(only, name));
  return selected;
}

// Returns whether the report of the plan with `initial_result` can be one of several that are merged.
bool IsMergeCandidate(const Config& config, const RunResult& initial_result) {
  return initial_result.partial || !initial_result.shard.empty() ||
         config.runner_origin == RunnerOrigin::kFlagOrVariable || GetEnv("GTEST_TOTAL_SHARDS");
}

}  // namespace

Plan MakeEmptyPlan(const Config& config, const std::vector<Case>& cases, std::vector<PlannedRunner> runners) {
  const Options& options = config.options;
  Plan plan{.initial_result = {.engine = config.engine_name,
                               .rejecting = config.profile().schema.rejecting_verdicts,
                               .allow_flaky = options.allow_flaky},
            .runners = std::move(runners),
            .known_differences = config.known_differences,
            .thread_count = config.thread_count,
            .retries = options.retries.value_or(0),
            .repeat = options.repeat.value_or(1),
            .fail_fast = options.fail_fast,
            .warm = options.warm};
  if (options.timeout) plan.timeout = *options.timeout;
  for (const PlannedRunner& planned : plan.runners)
    plan.initial_result.runners.push_back(
        {planned.runner->name(), planned.runner->is_head(), planned.required});
  for (const Case& test : cases) {
    if (!test.provides.empty()) plan.probes_by_capability.emplace(test.provides, test);
  }
  return plan;
}

Plan MakePlan(const Config& config, std::vector<Case> cases, std::vector<PlannedRunner> runners) {
  Plan plan = MakeEmptyPlan(config, cases, std::move(runners));
  RunResult& run = plan.initial_result;
  const auto runner_names =
      run.runners | std::views::transform(&RunnerResult::name) | std::ranges::to<std::vector>();
  // An entry may name a runner of lockstep.yaml that a flag or variable has replaced.
  std::vector<Case> unmatched = config.known_differences.FindUnmatched(
      cases,
      config.runner_origin == RunnerOrigin::kFlagOrVariable ? std::vector<std::string>{} : runner_names);
  run.no_case_affected = SelectCases(config, cases);
  const std::vector<bool> selected_runners = SelectRunners(runner_names, config.options.only);
  const size_t case_count = cases.size();
  cases.append_range(unmatched | std::views::as_rvalue);
  for (const bool is_in_shard : config.shard.ComputeMembership(cases)) {
    const size_t index = plan.rows.size();
    for (const bool is_selected : selected_runners) plan.selected_cells.push_back(is_in_shard && is_selected);
    plan.rows.push_back({std::make_shared<const Case>(std::move(cases[index])), index, index >= case_count});
  }
  run.planned_cases = plan.rows.size();
  run.plan_digest = ComputePlanDigest(config, plan.rows);
  if (!config.options.shard.empty()) run.shard = config.shard.Format();
  run.partial = std::ranges::contains(plan.selected_cells, false);
  if (IsMergeCandidate(config, run)) run.source_digests = ComputeSourceDigests(config);
  return plan;
}

Plan MakePlan(const RunnerProvider& provider) {
  std::vector<Case> cases = LoadCases(provider);
  return MakePlan(provider.config(), std::move(cases), provider.MakeConfiguredRunners());
}

}  // namespace lockstep
