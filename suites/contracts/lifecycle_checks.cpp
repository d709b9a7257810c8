#include "suites/contracts/checks.h"

namespace lockstep::contracts {
namespace {

// Returns a set that outputs y under the key `name` if x is 1, so that an output identifies its set.
RuleSet MakeNamedRules(const Contract& hooks, const std::string& name) {
  return {{{kSubjectRule, hooks.FactEquals("x", 1), hooks.PutFact(name, "y")}}, name};
}

void RequireNamedOutput(CheckContext& context, const RuleSet& set, int y, const std::string& invariant) {
  RequireOutput(context.Run(set, {{"x", 1}, {"y", y}}), Value::Map{{set.name, y}}, invariant);
}

Facts MakeNestedFacts(int x, int value) { return {{"x", x}, {"nest", Value::Map{{"value", value}}}}; }

// The next two sets fire for MakeNestedFacts(1, 7). One reads the property in its action, the other in its
// condition.
RuleSet MakePropertyActionRules(const Contract& hooks) {
  return {{{kSubjectRule, hooks.FactEquals("x", 1),
            RequireHook(hooks.PutFactProperty("seen", "nest", "value"), "put-fact-property")}}};
}

RuleSet MakePropertyConditionRules(const Contract& hooks) {
  const auto both = hooks.BothConditions(hooks.FactProperty("nest", "value", 7), hooks.FactEquals("x", 1));
  return MakeConditionRules(hooks, RequireHook(both, "both-conditions"));
}

void RequireIsolatedInstances(CheckContext& context, int count) {
  const RuleSet set = MakeConditionRules(context.hooks(), context.hooks().FactEquals("x", 1), "y");
  std::vector<std::vector<Facts>> runs_by_instance(count);
  for (int i = 0; i < count; ++i) runs_by_instance[i] = {{{"x", 1}, {"y", i}}, {{"x", 2}, {"y", i}}};
  const std::vector<std::vector<Reply>> replies = context.RunOnNewInstances(set, runs_by_instance);
  for (int i = 0; i < count; ++i) {
    RequireOutput(replies[i][0], MakeOutput(i), "each instance must read its own facts");
    RequireOutput(replies[i][1], {}, "a false condition must not fire a rule on any instance");
  }
}

void CheckTwoInstancesShareRules(CheckContext& context) { RequireIsolatedInstances(context, 2); }

void CheckInstancesStartTogether(CheckContext& context) { RequireIsolatedInstances(context, kThreadCount); }

void CheckReloadReplacesRules(CheckContext& context) {
  const RuleSet set = MakeNamedRules(context.hooks(), "a");
  const RuleSet old_set{{{"older", context.hooks().AlwaysTrue(), context.hooks().PutFact("seen", "y")}},
                        set.name};
  context.Load(old_set);
  RequireOutput(context.Run(old_set, {{"x", 1}, {"y", 1}}), MakeOutput(1), "the initial rules must run");
  context.Load(set);
  RequireNamedOutput(context, set, 2, "a reload must replace the rules");
  for (const char* invariant : {"an unload must not fail", "a second unload must not fail"}) {
    const Reply unload = context.Unload(set);
    Require(!unload.has_error(), unload, invariant);
  }
  context.Load(set);
  RequireNamedOutput(context, set, 3, "a set must load again after two unloads");
}

void CheckUnloadPreservesOtherRules(CheckContext& context) {
  const RuleSet retained = MakeNamedRules(context.hooks(), "a");
  const RuleSet unloaded = MakeNamedRules(context.hooks(), "b");
  context.Load(retained);
  context.Load(unloaded);
  RequireNamedOutput(context, unloaded, 1, "a second set must run");
  const Reply unload = context.Unload(unloaded);
  Require(!unload.has_error(), unload, "an unload must not fail");
  RequireNamedOutput(context, retained, 2, "a set must run after another is unloaded");
}

void CheckExitsCleanly(CheckContext& context) {
  for (const char* name : {"a", "b"}) {
    const RuleSet set = MakeNamedRules(context.hooks(), name);
    context.Load(set);
    RequireNamedOutput(context, set, 1, "the rules must run");
  }
  context.Finish();
}

void RequireInterleavedRuns(CheckContext& context, const RuleSet& set, const Value& output,
                            const Facts& other_facts, const Value& other_output) {
  const RuleSet other_set = MakeNamedRules(context.hooks(), "b");
  context.Load(set);
  context.Load(other_set);
  RequireOutput(context.Run(set, MakeNestedFacts(1, 7)), output, "a set must run after another is loaded");
  RequireNamedOutput(context, other_set, 5, "a set must run between two runs of another");
  RequireOutput(context.Run(set, other_facts), other_output,
                "a set must read its own facts after another has run");
  RequireOutput(context.Run(set, MakeNestedFacts(1, 7)), output,
                "a set must return the same output after another has run");
}

void CheckInterleavedActions(CheckContext& context) {
  RequireInterleavedRuns(context, MakePropertyActionRules(context.hooks()), MakeOutput(7),
                         MakeNestedFacts(1, 8), MakeOutput(8));
}

void CheckInterleavedConditions(CheckContext& context) {
  RequireInterleavedRuns(context, MakePropertyConditionRules(context.hooks()), MakeOutput(1),
                         MakeNestedFacts(2, 7), {});
}

void RequireRecovery(CheckContext& context, const RuleSet& set, const std::string& section,
                     const Value& output) {
  context.Load(set);
  const Reply failed_run = context.Run(set, {{"x", 1}, {"nest", Value()}});
  if (!failed_run.has_error()) SkipCheck("reading a property of null does not fail");
  Require(failed_run.HasErrorInRule(kSubjectRule, section), failed_run,
          "the failure must name the rule and its " + section);
  RequireOutput(context.Run(set, MakeNestedFacts(1, 7)), output,
                "a valid run must succeed after a failed " + section);
}

void CheckRunsAfterFailedCondition(CheckContext& context) {
  RequireRecovery(context, MakePropertyConditionRules(context.hooks()), "condition", MakeOutput(1));
}

void CheckRunsAfterFailedAction(CheckContext& context) {
  RequireRecovery(context, MakePropertyActionRules(context.hooks()), "action", MakeOutput(7));
}

void CheckErrorTextUnchanged(CheckContext& context) {
  const Value text = "100% \"déjà vu\": <a\\b>\n  on two lines";
  const RuleSet set =
      MakeActionRules(context.hooks(), RequireHook(context.hooks().FailWithFact("x"), "fail-with-fact"));
  context.Load(set);
  const Reply run = context.Run(set, {{"x", text}});
  Require(run.HasErrorInRule(kSubjectRule, "action") && run["error"]["message"] == text, run,
          "the action must fail with the fact's text as its exact message");
}

void CheckEndlessActionStops(CheckContext& context) {
  const Contract& hooks = context.hooks();
  const RuleSet set{
      {{kSubjectRule, hooks.FactEquals("x", 2), RequireHook(hooks.EndlessAction(), "endless-action")},
       {"terminating", hooks.FactEquals("x", 1), hooks.PutFact("seen", "x")}}};
  context.Load(set);
  const Reply endless = context.Run(set, {{"x", 2}}, {{"timeout", 200}});
  Require(endless.HasErrorKind("timeout"), endless, "an endless action must fail as a timeout");
  RequireOutput(context.Run(set, {{"x", 1}}), MakeOutput(1), "the same instance must run after a timeout");
}

}  // namespace

std::vector<Check> GetLifecycleChecks() {
  constexpr std::chrono::seconds kTimeout{30};
  return {{"two-instances-share-rules", CheckTwoInstancesShareRules},
          {"instances-start-together", CheckInstancesStartTogether, kTimeout},
          {"reload-replaces-rules", CheckReloadReplacesRules},
          {"unload-spares-other-rules", CheckUnloadPreservesOtherRules},
          {"exits-cleanly", CheckExitsCleanly},
          {"interleaved-actions", CheckInterleavedActions},
          {"interleaved-conditions", CheckInterleavedConditions},
          {"runs-after-failed-condition", CheckRunsAfterFailedCondition},
          {"runs-after-failed-action", CheckRunsAfterFailedAction},
          {"error-text-unchanged", CheckErrorTextUnchanged},
          {"endless-action-stops", CheckEndlessActionStops, kTimeout}};
}

}  // namespace lockstep::contracts
