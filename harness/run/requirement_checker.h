#pragma once

#include <string>
#include <utility>
#include <vector>

#include "harness/plan/plan.h"
#include "harness/run/once_map.h"
#include "harness/run/runner_pool.h"

namespace lockstep {

/// Determines which requirements of a case a runner does not satisfy, including those that only running the
/// engine reveals. Each probe and query runs once. Thread-safe, and never throws.
class RequirementChecker {
 public:
  /// `plan` and `pools` must outlive this object.
  RequirementChecker(const Plan& plan, const RunnerPools& pools) : plan_(plan), pools_(pools) {}

  /// The runner at index `runner` must have been prepared.
  std::vector<std::string> FindUnmetRequirements(const Case& test, size_t runner);

 private:
  bool RunCapabilityProbe(const Case& probe, RunnerPool& pool) const;
  std::vector<std::string> QueryRequirements(const RequirementsQuery& query) const;

  const Plan& plan_;
  const RunnerPools& pools_;
  OnceMap<std::pair<const Case*, size_t>, bool> probe_results_;
  OnceMap<const RequirementsQuery*, std::vector<std::string>> query_results_;
};

}  // namespace lockstep
