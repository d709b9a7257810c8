#include "suites/contracts/checks.h"

namespace lockstep::contracts {
namespace {

constexpr const char* kReaderRule = "reader";

bool HasErrorInReader(const Reply& reply) {
  return reply.HasErrorInRule(kReaderRule, "condition") || reply.HasErrorInRule(kReaderRule, "action");
}

// Returns false if the reader rule fails to load: a variable that cannot be referenced cannot leak.
bool TryLoadWithReader(CheckContext& context, const RuleSet& set) {
  const Reply load = context.TryLoad(set);
  Require(!load.has_error() || HasErrorInReader(load), load, "the rule that declares a variable must load");
  return !load.has_error();
}

// An error in the reader rule also shows that the variable is out of scope.
void RequireVariableInvisible(const Reply& run, const std::string& invariant) {
  Require(run.has_error() ? HasErrorInReader(run) : run["output"]["seen"] != 2, run, invariant);
}

// Returns rules in which the subject runs `action` if x is 1, and the reader outputs the variable y if x
// is 2.
RuleSet MakeCrossRunRules(const Contract& hooks, const std::string& action) {
  return {{{kSubjectRule, hooks.FactEquals("x", 1), action, 1},
           {kReaderRule, hooks.FactEquals("x", 2), hooks.PutVariable("seen", "y")}}};
}

void CheckVariableDoesNotShadowFact(CheckContext& context) {
  const Contract& hooks = context.hooks();
  const RuleSet set{
      {{kSubjectRule, hooks.AlwaysTrue(), RequireHook(hooks.DeclareVariable("x", 2), "declare-variable"), 1},
       {kReaderRule, hooks.AlwaysTrue(), hooks.PutFact("seen", "x")}}};
  context.Load(set);
  RequireOutput(context.Run(set, {{"x", 1}}), MakeOutput(1),
                "a variable must not shadow a fact in the next rule");
}

void CheckVariableScopeAcrossRules(CheckContext& context, const Rule& declaring_rule) {
  const Contract& hooks = context.hooks();
  const RuleSet set{{declaring_rule, {kReaderRule, hooks.AlwaysTrue(), hooks.PutVariable("seen", "y")}}};
  if (hooks.ActionVariablesLastTheRun()) {
    context.Load(set);
    RequireOutput(context.Run(set, {{"x", 1}}), MakeOutput(2),
                  "a run-scoped variable must be visible in a later rule");
  } else if (TryLoadWithReader(context, set)) {
    RequireVariableInvisible(context.Run(set, {{"x", 1}}), "a variable must not be visible in a later rule");
  }
}

void CheckVariableScopeAcrossRuns(CheckContext& context, const Rule& declaring_rule) {
  const Contract& hooks = context.hooks();
  if (const RuleSet set = MakeCrossRunRules(hooks, declaring_rule.action); TryLoadWithReader(context, set)) {
    const Reply first = context.Run(set, {{"x", 1}});
    Require(!first.has_error(), first, "declaring a variable must not fail");
    RequireVariableInvisible(context.Run(set, {{"x", 2}}),
                             "a variable must not be visible in an action of a later run");
  }
  const RuleSet set{
      {declaring_rule, {kReaderRule, hooks.VariableEquals("y", 2), hooks.PutFact("seen", "x")}}};
  if (!TryLoadWithReader(context, set)) return;
  // Conditions are evaluated before actions. Defining y as a fact lets the reader's condition evaluate, so
  // that the declaration runs.
  const Reply first = context.Run(set, {{"x", 1}, {"y", 1}});
  Require(!first.has_error() || first.HasErrorInRule(kReaderRule, "condition"), first,
          "declaring a variable that has the name of a fact must not fail");
  RequireVariableInvisible(context.Run(set, {{"x", 2}}),
                           "a variable must not be visible in a condition of a later run");
}

void CheckActionVariablesStayLocal(CheckContext& context) {
  const Contract& hooks = context.hooks();
  const Rule declaring_rule{kSubjectRule, hooks.FactEquals("x", 1),
                            RequireHook(hooks.DeclareVariable("y", 2), "declare-variable"), 1};
  CheckVariableScopeAcrossRuns(context, declaring_rule);
  CheckVariableScopeAcrossRules(context, declaring_rule);
  CheckVariableDoesNotShadowFact(context);
}

void CheckFailedActionVariablesStayLocal(CheckContext& context) {
  const Contract& hooks = context.hooks();
  const RuleSet set = MakeCrossRunRules(
      hooks, RequireHook(hooks.DeclareVariableThenFail("y", 2), "declare-variable-then-fail"));
  if (const Reply load = context.TryLoad(set); load.has_error()) {
    return Require(load.HasErrorInRule(kSubjectRule, "action") || HasErrorInReader(load), load,
                   "a load may fail only for the action that fails, or for the reader");
  }
  const Reply first = context.Run(set, {{"x", 1}});
  Require(first.HasErrorInRule(kSubjectRule, "action"), first, "the action must fail the run");
  RequireVariableInvisible(context.Run(set, {{"x", 2}}),
                           "the variable of a failed action must not be visible in a later run");
}

void CheckSharedStateStaysLocal(CheckContext& context) {
  const Contract& hooks = context.hooks();
  const RuleSet set{{{kSubjectRule, hooks.FactEquals("x", 2),
                      RequireHook(hooks.ChangeSharedState("leak", 2), "change-shared-state"), 1},
                     {kReaderRule, RequireHook(hooks.SharedStateEquals("leak", 2), "shared-state-equals"),
                      hooks.PutFact("seen", "x")}}};
  if (const Reply load = context.TryLoad(set); load.has_error())
    return Require(load.HasErrorInRule(kSubjectRule, "action"), load, "a load may fail only for the change");
  RequireOutput(context.Run(set, {{"x", 1}}), {}, "the shared state must initially be unchanged");
  const Reply change = context.Run(set, {{"x", 2}});
  Require(!change.has_error() || change.HasErrorInRule(kSubjectRule, "action"), change,
          "only the change itself may fail");
  RequireOutput(context.Run(set, {{"x", 1}}), {},
                "a change to shared state must not be visible in a later run");
}

void CheckConcurrentRunsAreIsolated(CheckContext& context) {
  const Contract& hooks = context.hooks();
  const RuleSet set{{{kSubjectRule, hooks.FactEquals("x", 1),
                      hooks.CopyThroughVariable("seen", "y").value_or(hooks.PutFact("seen", "y"))}}};
  context.Load(set);
  const auto should_fire = [](int run) { return run % 5 != 0; };
  std::vector<Facts> runs(size_t{kThreadCount} * kRunsPerThread);
  for (int i = 0; i < std::ssize(runs); ++i) runs[i] = {{"x", should_fire(i) ? 1 : 2}, {"y", i}};
  const std::vector<Reply> replies = context.RunBatch(set, runs, kThreadCount);
  for (int i = 0; i < std::ssize(runs); ++i)
    RequireOutput(replies[i], should_fire(i) ? MakeOutput(i) : Value(),
                  "a run must read only its own facts and variables");
}

}  // namespace

std::vector<Check> GetIsolationChecks() {
  return {{"action-variables-stay-local", CheckActionVariablesStayLocal},
          {"failed-action-variables-stay-local", CheckFailedActionVariablesStayLocal},
          {"shared-state-stays-local", CheckSharedStateStaysLocal},
          {"concurrent-runs-stay-apart", CheckConcurrentRunsAreIsolated}};
}

}  // namespace lockstep::contracts
