#include "harness/run/requirement_checker.h"

#include <algorithm>

#include "base/text/text.h"
#include "base/try_invoke.h"
#include "harness/run/run_case.h"
#include "model/comparison.h"

namespace lockstep {

std::vector<std::string> RequirementChecker::FindUnmetRequirements(const Case& test, size_t runner) {
  std::vector<std::string> requirements = test.requirements;
  if (const RequirementsQuery* query = test.more_requirements.get()) {
    for (const std::string& requirement :
         query_results_.GetOrCompute(query, [&] { return QueryRequirements(*query); }))
      AppendUnique(requirements, requirement);
  }
  RunnerPool& pool = *pools_[runner];
  std::erase_if(requirements, [&](const std::string& requirement) {
    const auto provider = plan_.probes_by_capability.find(requirement);
    if (provider == plan_.probes_by_capability.end()) return false;
    const Case& probe = provider->second;
    return probe_results_.GetOrCompute({&probe, runner}, [&] { return RunCapabilityProbe(probe, pool); });
  });
  return pool.FindUnmetRequirements(requirements);
}

// A crash or timeout does not prove that the capability is missing, and a skip would hide the defect.
bool RequirementChecker::RunCapabilityProbe(const Case& probe, RunnerPool& pool) const {
  if (!pool.FindUnmetRequirements(probe.requirements).empty()) return false;
  RunnerPool::Lease lease(pool);
  const Status status = ComputeStatus(probe.expect, RunCase(probe, pool, lease, plan_.timeout).outcome);
  return status == Status::kOk || status == Status::kError;
}

// If no head runner supports the query, there are no further requirements and the case runs.
std::vector<std::string> RequirementChecker::QueryRequirements(const RequirementsQuery& query) const {
  for (const std::shared_ptr<RunnerPool>& pool : pools_) {
    if (!pool->runner().is_head() ||
        !std::ranges::contains(pool->Prepare().info.capabilities, query.capability))
      continue;
    const Outcome outcome = RunnerPool::Lease(*pool).Run(query.input, plan_.timeout).outcome;
    if (outcome.values.size() == 1)
      return TryInvoke([&] { return query.read(outcome.values.front()); })
          .value_or(std::vector<std::string>{});
  }
  return {};
}

}  // namespace lockstep
