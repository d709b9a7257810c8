#include <format>

#include "base/text/text.h"
#include "suites/contracts/checks.h"

namespace lockstep::contracts {
namespace {

Facts MakeApplicantFacts(int score) { return {{"x", 1}, {"applicant", Value::Map{{"creditScore", score}}}}; }

// Requires that the load fails, or that every run does. The second run detects an engine that validates only
// on first use.
void RequireRuleError(CheckContext& context, const RuleSet& set, const std::string& section,
                      const std::string& description) {
  const std::string invariant =
      std::format("{} must be rejected, naming the rule and its {}", description, section);
  if (const Reply load = context.TryLoad(set); load.has_error())
    return Require(load.HasErrorInRule(kSubjectRule, section), load, invariant);
  const Facts facts = MakeApplicantFacts(750);
  for (const char* suffix : {"", ", on the second run too"}) {
    const Reply run = context.Run(set, facts, {{"echo", true}});
    Require(run.HasErrorInRule(kSubjectRule, section), run, invariant + suffix);
    Require(run["facts"] == facts, run, description + " must leave the facts unchanged");
  }
}

void CheckConditionReadsFacts(CheckContext& context) {
  const RuleSet set = MakeConditionRules(context.hooks(), context.hooks().FactEquals("x", 1));
  context.Load(set);
  RequireOutput(context.Run(set, {{"x", 1}}), MakeOutput(1), "a true condition must fire its rule");
  RequireOutput(context.Run(set, {{"x", 2}}), {}, "a false condition must not fire a rule");
}

void CheckConditionReadsIntegers(CheckContext& context) {
  if (!context.hooks().ComparesWholeNumbersByValue()) SkipCheck("needs compares-whole-numbers-by-value");
  std::vector<std::string> types = context.Describe()["numbers"].texts();
  AppendUnique(types, "double");
  const RuleSet set = MakeConditionRules(context.hooks(), context.hooks().FactEquals("x", 1), "y");
  context.Load(set);
  RequireOutput(context.Run(set, {{"x", 1}, {"y", 7}}), MakeOutput(7), "the integer 1 must equal 1");
  RequireOutput(context.Run(set, {{"x", 2}, {"y", 7}}), {}, "the integer 2 must not equal 1");
  for (const std::string& type : types) {
    RequireOutput(context.Run(set, {{"x", MakeTaggedNumber(type, "1")}, {"y", 7}}), MakeOutput(7),
                  std::format("the {} 1 must equal 1", type));
    RequireOutput(context.Run(set, {{"x", MakeTaggedNumber(type, "2")}, {"y", 7}}), {},
                  std::format("the {} 2 must not equal 1", type));
  }
}

void CheckConditionMustBeBoolean(CheckContext& context) {
  const RuleSet set = MakeConditionRules(context.hooks(), context.hooks().FactValue("x"));
  context.Load(set);
  RequireOutput(context.Run(set, {{"x", true}}), MakeOutput(true), "true must fire the rule");
  for (const Value& value : {Value(), Value("true"), Value(1)}) {
    const Reply run = context.Run(set, {{"x", value}});
    Require(run.HasErrorInRule(kSubjectRule, "condition"), run,
            std::format("a condition that evaluates to {} must fail the run", ToJson(value)));
  }
}

void CheckConditionAssignmentRejected(CheckContext& context) {
  const Contract& hooks = context.hooks();
  RequireRuleError(context, MakeConditionRules(hooks, RequireHook(hooks.Assignment("x", 2), "assignment")),
                   "condition", "a condition that sets a fact");
}

void CheckConditionWritesRejected(CheckContext& context) {
  const Contract& hooks = context.hooks();
  const Contract::Hook write = hooks.PropertyAssignment("applicant", "creditScore", 700);
  const Contract::Hook declaration = hooks.ConditionDeclaration("z", 2);
  if (!write && !declaration) SkipCheck("needs the hook property-assignment or condition-declaration");
  if (write)
    RequireRuleError(context, MakeConditionRules(hooks, *write), "condition",
                     "a condition that sets a property");
  if (declaration)
    RequireRuleError(context, MakeConditionRules(hooks, *declaration), "condition",
                     "a condition that declares a variable");
}

void CheckOutputNotReplaceable(CheckContext& context) {
  const Contract& hooks = context.hooks();
  RequireRuleError(context, MakeActionRules(hooks, RequireHook(hooks.ReassignOutput(), "reassign-output")),
                   "action", "an action that replaces the output");
}

void RequireSyntaxError(CheckContext& context, const RuleSet& set, const std::string& section) {
  const Reply load = context.TryLoad(set);
  Require(load.HasErrorKind("syntax") && load.HasErrorInRule(kSubjectRule, section), load,
          "the load must fail with a syntax error, naming the rule and its " + section);
}

void CheckSyntaxErrorAtLoad(CheckContext& context) {
  RequireSyntaxError(context, MakeConditionRules(context.hooks(), context.hooks().SyntaxError()),
                     "condition");
}

void CheckSyntaxErrorInActionAtLoad(CheckContext& context) {
  RequireSyntaxError(context, MakeActionRules(context.hooks(), context.hooks().ActionSyntaxError()),
                     "action");
}

void CheckConditionReadsProperties(CheckContext& context) {
  const RuleSet set =
      MakeConditionRules(context.hooks(), context.hooks().FactProperty("applicant", "creditScore", 750));
  context.Load(set);
  RequireOutput(context.Run(set, MakeApplicantFacts(750)), MakeOutput(1),
                "a property that matches must fire the rule");
  RequireOutput(context.Run(set, MakeApplicantFacts(700)), {},
                "a property that differs must not fire a rule");
}

void CheckMissingPropertyFailsTheRun(CheckContext& context) {
  const Contract& hooks = context.hooks();
  const Contract::Hook misspelled = hooks.MissingFactProperty("applicant", "creditScroe", 750);
  RequireRuleError(context, MakeConditionRules(hooks, RequireHook(misspelled, "missing-fact-property")),
                   "condition", "a condition that reads a misspelled property");
}

void CheckExplainedRunAgrees(CheckContext& context) {
  const Contract& hooks = context.hooks();
  std::vector<std::string> conditions = {hooks.AlwaysTrue(), hooks.FactEquals("x", 1), hooks.FactValue("x")};
  if (const auto both = hooks.BothConditions(hooks.FactEquals("x", 1), hooks.FactValue("y")))
    conditions.push_back(*both);
  for (const std::string& condition : conditions) {
    const RuleSet set = MakeConditionRules(hooks, condition, "y");
    context.Load(set);
    for (const Value& x : {Value(1), Value(2), Value(true), Value(false), Value("true"), Value()}) {
      const Facts facts = {{"x", x}, {"y", true}};
      const Reply explained = context.Run(set, facts, {{"explain", true}});
      const Reply plain = context.Run(set, facts);
      Require(plain.has_error() ? explained.has_error() : explained.HasOutput(plain["output"]), explained,
              "an explained run must agree with the plain one, which " +
                  (plain.has_error() ? "failed" : "returned " + ToJson(plain["output"])));
    }
  }
}

}  // namespace

std::vector<Check> GetRuleChecks() {
  return {{"condition-reads-facts", CheckConditionReadsFacts},
          {"condition-reads-whole-numbers", CheckConditionReadsIntegers},
          {"condition-reads-properties", CheckConditionReadsProperties},
          {"missing-property-fails-the-run", CheckMissingPropertyFailsTheRun},
          {"condition-must-be-boolean", CheckConditionMustBeBoolean},
          {"condition-assignment-rejected", CheckConditionAssignmentRejected},
          {"condition-writes-rejected", CheckConditionWritesRejected},
          {"output-not-replaceable", CheckOutputNotReplaceable},
          {"syntax-error-at-load", CheckSyntaxErrorAtLoad},
          {"syntax-error-in-action-at-load", CheckSyntaxErrorInActionAtLoad},
          {"explained-run-agrees", CheckExplainedRunAgrees}};
}

}  // namespace lockstep::contracts
