#include <algorithm>
#include <format>

#include "base/text/text.h"
#include "suites/contracts/checks.h"

namespace lockstep::contracts {
namespace {

std::vector<std::string> GetReservedNames(const Reply& description) {
  const Value& listed = description["reserved"];
  std::vector<std::string> names = listed.is_null() ? std::vector<std::string>{"output"} : listed.texts();
  std::ranges::sort(names);
  return names;
}

// Loads rules and verifies that they run, so that a later failure is attributable to the fact name.
RuleSet LoadWorkingRules(CheckContext& context) {
  RuleSet set = MakeActionRules(context.hooks(), context.hooks().PutFact("seen", "x"));
  context.Load(set);
  RequireOutput(context.Run(set, {{"x", 1}}), MakeOutput(1), "a run with only the fact x must succeed");
  return set;
}

RuleSet MakeFactReadingRules(const Contract& hooks, const std::string& name) {
  return MakeConditionRules(hooks, hooks.FactEquals(name, 1), name);
}

void CheckUnusableFactNameRejected(CheckContext& context) {
  const std::string name = RequireHook(context.hooks().UnusableFactName(), "unusable-fact-name");
  if (std::ranges::contains(GetReservedNames(context.Describe()), name)) {
    throw Error(std::format(R"(hook "unusable-fact-name" is "{}", which the engine reserves)", name),
                "specify a name that the language itself cannot read, such as a keyword");
  }
  const Reply run = context.Run(LoadWorkingRules(context), {{"x", 1}, {name, 1}});
  Require(run.HasErrorKind("fact-name"), run,
          std::format("a fact named \"{}\" must cause a fact-name error", name));
}

void CheckReservedFactNamesRejected(CheckContext& context) {
  const std::vector<std::string> reserved = GetReservedNames(context.Describe());
  const RuleSet set = LoadWorkingRules(context);
  for (const std::string& name : reserved) {
    const Reply run = context.Run(set, {{"x", 1}, {name, 1}});
    Require(run.HasErrorKind("reserved-name"), run,
            std::format("a fact named \"{}\" must cause a reserved-name error", name));
  }
  const Reply second_description = context.Describe();
  Require(GetReservedNames(second_description) == reserved, second_description,
          "the reserved names must remain " + ToJson(reserved));
}

void CheckUnreservedOutputReadAsFact(CheckContext& context) {
  if (std::ranges::contains(GetReservedNames(context.Describe()), "output"))
    SkipCheck("the engine reserves the name output");
  const Facts facts = {{"x", 1}, {"output", 1}};
  if (context.Run(LoadWorkingRules(context), facts).HasErrorKind("fact-name")) return;
  const RuleSet set = MakeFactReadingRules(context.hooks(), "output");
  context.Load(set);
  RequireOutput(context.Run(set, facts), MakeOutput(1), "an accepted fact named output must be readable");
}

void CheckUsableFactNamesAccepted(CheckContext& context) {
  const std::vector<std::string> names = context.hooks().UsableFactNames();
  if (names.empty()) SkipCheck("needs the hook usable-fact-names");
  for (const std::string& name : names) {
    const RuleSet set = MakeFactReadingRules(context.hooks(), name);
    context.Load(set);
    RequireOutput(context.Run(set, {{name, 1}}), MakeOutput(1),
                  std::format("a fact named \"{}\" must be readable", name));
  }
}

void CheckFactsReadAreListed(CheckContext& context) {
  const Reply load =
      context.Load(MakeConditionRules(context.hooks(), context.hooks().FactEquals("x", 1), "y"));
  if (load["reads"].is_null()) SkipCheck("the engine does not list the facts that rules read");
  const std::vector<std::string> reads = load["reads"].texts();
  Require(std::ranges::contains(reads, "x") && std::ranges::contains(reads, "y"), load,
          "the facts read must include x and y");
}

}  // namespace

std::vector<Check> GetNameChecks() {
  return {{"unusable-fact-name-rejected", CheckUnusableFactNameRejected},
          {"reserved-fact-names-rejected", CheckReservedFactNamesRejected},
          {"unreserved-output-read-as-fact", CheckUnreservedOutputReadAsFact},
          {"usable-fact-names-accepted", CheckUsableFactNamesAccepted},
          {"facts-read-are-listed", CheckFactsReadAreListed}};
}

}  // namespace lockstep::contracts
