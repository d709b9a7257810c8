#pragma once

#include <string>
#include <vector>

#include "suites/contracts/check_context.h"

namespace lockstep::contracts {

/// Returns the checks of what conditions can read, and of what conditions and actions must not write.
std::vector<Check> GetRuleChecks();
/// Returns the checks of valid and reserved fact names.
std::vector<Check> GetNameChecks();
/// Returns the checks that no state leaks between rules, runs or threads.
std::vector<Check> GetIsolationChecks();
/// Returns the checks of loading, unloading and recovery after an error.
std::vector<Check> GetLifecycleChecks();
/// Returns the checks of typed output fields.
std::vector<Check> GetOutputChecks();

/// The name of the rule under test.
inline constexpr const char* kSubjectRule = "subject";

inline constexpr int kThreadCount = 8;
inline constexpr int kRunsPerThread = 200;

/// Returns the output of an action that stores `value` under "seen".
inline Value MakeOutput(Value value) { return Value::Map{{"seen", std::move(value)}}; }

/// Returns a set with one rule, which stores `fact` under "seen" if `condition` is true.
inline RuleSet MakeConditionRules(const Contract& hooks, std::string condition,
                                  const std::string& fact = "x") {
  return {{{kSubjectRule, std::move(condition), hooks.PutFact("seen", fact)}}};
}

/// Returns a set with one rule, which always runs `action`.
inline RuleSet MakeActionRules(const Contract& hooks, std::string action) {
  return {{{kSubjectRule, hooks.AlwaysTrue(), std::move(action)}}};
}

}  // namespace lockstep::contracts
