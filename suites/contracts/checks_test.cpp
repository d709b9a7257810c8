#include <set>

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"
#include "base/text/text.h"
#include "suites/contracts/cases.h"
#include "suites/contracts/yaml_contract.h"
#include "suites/testing/fake_rule_engine.h"

namespace lockstep::contracts {
namespace {

using testing::HasSubstr;

class FakeConversation : public Conversation {
 public:
  explicit FakeConversation(const std::string& fault) : fault_(fault), engine_(fault) {}

  Outcome Ask(const Input& input) override {
    return forced_reply ? *forced_reply : Outcome::OfValue(engine_.HandleRequest(input.fields));
  }
  std::vector<std::vector<Outcome>> AskAtOnce(const std::vector<std::vector<Input>>& lists) override {
    std::vector<std::vector<Outcome>> outcomes(lists.size());
    for (size_t i = 0; i < lists.size(); ++i) {
      test::FakeRuleEngine engine(fault_, static_cast<int>(i));
      for (const Input& input : lists[i])
        outcomes[i].push_back(Outcome::OfValue(engine.HandleRequest(input.fields)));
    }
    return outcomes;
  }
  Outcome Finish() override { return Outcome::OfValues({}); }
  void Discard() override { discarded = true; }
  bool Has(const std::string& /*capability*/) override { return false; }

  /// If set, replaces the engine's reply.
  std::optional<Outcome> forced_reply;
  bool discarded = false;

 private:
  std::string fault_;
  test::FakeRuleEngine engine_;
};

std::vector<Case> MakeFakeCases(std::string_view hooks = test::GetFakeHooks()) {
  Diagnostics diagnostics;
  const auto contract = ReadContract(YamlDocument(std::string(hooks), "fake", diagnostics).root());
  diagnostics.ThrowIfAny();
  return MakeCases(contract, "fake", {});
}

Outcome RunNamedCheck(const std::string& check, FakeConversation engine,
                      std::string_view hooks = test::GetFakeHooks()) {
  for (const Case& test : MakeFakeCases(hooks)) {
    if (test.name == check) return test.procedure(engine);
  }
  throw Error("unknown check " + check);
}

struct FaultCase {
  std::string check;
  std::string fault;
  std::string reason;
};

std::vector<FaultCase> GetFaultCases() {
  return {
      {"condition-reads-facts", "returns an empty output if no rule fires",
       "a false condition must not fire a rule"},
      {"condition-reads-whole-numbers", "compares by type", "the uint 1 must equal 1"},
      {"condition-reads-properties", "reads properties as null", "a property that matches"},
      {"missing-property-fails-the-run", "reads undefined names as null",
       "a misspelled property must be rejected"},
      {"condition-must-be-boolean", "coerces conditions", "evaluates to null must fail"},
      {"condition-assignment-rejected", "allows: set", "sets a fact must be rejected"},
      {"condition-assignment-rejected", "checks on first use", "on the second run too"},
      {"condition-writes-rejected", "allows: set", "sets a property must be rejected"},
      {"condition-writes-rejected", "allows: declare", "declares a variable must be rejected"},
      {"condition-writes-rejected", "writes before failing", "must leave the facts unchanged"},
      {"output-not-replaceable", "allows: replace", "replaces the output must be rejected"},
      {"syntax-error-at-load", "parses lazily: condition", "the load must fail"},
      {"syntax-error-at-load", "omits the rule name", "naming the rule"},
      {"syntax-error-in-action-at-load", "parses lazily: action", "the load must fail"},
      {"explained-run-agrees", "coerces when explaining", "the plain one, which failed"},
      {"unusable-fact-name-rejected", "accepts any name", "a fact-name error"},
      {"reserved-fact-names-rejected", "accepts reserved names", "a reserved-name error"},
      {"reserved-fact-names-rejected", "clears reserved names", "must remain [\"self\"]"},
      {"unreserved-output-read-as-fact", "shadows a fact with the output", "output must be readable"},
      {"usable-fact-names-accepted", "rejects unusual names", "\"_odd\" must be readable"},
      {"facts-read-are-listed", "lists only a condition's facts", "must include x and y"},
      {"action-variables-stay-local", "retains variables", "an action of a later run"},
      {"action-variables-stay-local", "retains variables for the run", "must not be visible in a later rule"},
      {"action-variables-stay-local", "declares variables as facts", "must not be visible in a later rule"},
      {"failed-action-variables-stay-local", "retains variables after a failure", "of a failed action"},
      {"shared-state-stays-local", "shares state", "must not be visible in a later run"},
      {"concurrent-runs-stay-apart", "swaps two batch results", "only its own facts"},
      {"two-instances-share-rules", "reads the first instance's facts", "its own facts"},
      {"instances-start-together", "locks out a third instance", "must load"},
      {"reload-replaces-rules", "ignores a reload", "a reload must replace the rules"},
      {"reload-replaces-rules", "fails a second unload", "a second unload"},
      {"unload-spares-other-rules", "unloads everything", "after another is unloaded"},
      {"interleaved-actions", "stores only one set", "after another is loaded"},
      {"interleaved-conditions", "stores only one set", "after another is loaded"},
      {"runs-after-failed-condition", "fails permanently after: condition", "after a failed condition"},
      {"runs-after-failed-action", "fails permanently after: action", "after a failed action"},
      {"error-text-unchanged", "prefixes error messages", "its exact message"},
      {"endless-action-stops", "reports a timeout as an evaluation error", "must fail as a timeout"},
      {"endless-action-stops", "fails permanently after: timeout", "must run after a timeout"},
      {"output-numbers-converted", "truncates", "\"1.5\"} to a field of type int32 must fail"},
      {"output-numbers-converted", "has no 32-bit limit", "\"3e9\"} to a field of type int32 must fail"},
      {"output-numbers-converted", "accepts inexact doubles", "\"9007199254740994\"}"},
      {"output-numbers-converted", "clears a field first", "must leave the field"},
      {"output-numbers-converted-concurrently", "swaps two batch results", "its own number"},
      {"unconvertible-output-fails", "converts numbers to strings", "must fail the rule"}};
}

TEST(ContractChecksTest, CorrectEnginePassesEveryCheckAndIsDiscarded) {
  const std::vector<Case> cases = MakeFakeCases();
  EXPECT_EQ(cases.size(), 34);
  for (const Case& test : cases) {
    FakeConversation engine("");
    const Outcome outcome = test.procedure(engine);
    EXPECT_EQ(outcome.verdict, "PASS") << test.name << ": " << outcome.reason;
    EXPECT_TRUE(engine.discarded) << test.name;
  }
}

TEST(ContractChecksTest, EveryCheckDetectsAnInjectedFault) {
  // An unclean exit requires a real process, so tests/contracts_test.cpp covers that check.
  std::set<std::string> failed = {"exits-cleanly"};
  for (const auto& [check, fault, reason] : GetFaultCases()) {
    const Outcome outcome = RunNamedCheck(check, FakeConversation(fault));
    EXPECT_EQ(outcome.verdict, "FAIL") << check << " with the fault: " << fault;
    EXPECT_THAT(outcome.reason, HasSubstr(reason)) << check;
    failed.insert(check);
  }
  for (const Case& test : MakeFakeCases()) EXPECT_TRUE(failed.contains(test.name)) << test.name;
}

TEST(ContractChecksTest, RunScopedVariablesMustBeVisibleAndNotShadowFacts) {
  const std::string hooks = std::string(test::GetFakeHooks()) + "action-variables-last-the-run: true";
  EXPECT_THAT(RunNamedCheck("action-variables-stay-local", FakeConversation(""), hooks).reason,
              HasSubstr("must be visible in a later rule"));
  EXPECT_THAT(
      RunNamedCheck("action-variables-stay-local", FakeConversation("retains variables for the run"), hooks)
          .reason,
      HasSubstr("must not shadow a fact"));
}

TEST(ContractChecksTest, MissingHookSkipsCheckWithHookName) {
  const std::vector<std::pair<std::string, std::string>> required_hooks = {
      {"condition-assignment-rejected", "assignment"},
      {"output-not-replaceable", "reassign-output"},
      {"action-variables-stay-local", "declare-variable"},
      {"failed-action-variables-stay-local", "declare-variable-then-fail"},
      {"shared-state-stays-local", "change-shared-state"},
      {"unusable-fact-name-rejected", "unusable-fact-name"},
      {"usable-fact-names-accepted", "usable-fact-names"},
      {"missing-property-fails-the-run", "missing-fact-property"},
      {"interleaved-actions", "put-fact-property"},
      {"interleaved-conditions", "both-conditions"},
      {"error-text-unchanged", "fail-with-fact"},
      {"endless-action-stops", "endless-action"}};
  for (const auto& [check, hook] : required_hooks) {
    const Outcome outcome =
        RunNamedCheck(check, FakeConversation(""),
                      ReplaceAll(test::GetFakeHooks(), "\n" + hook + ":", "\n" + hook + ": null #"));
    EXPECT_EQ(outcome.kind, Outcome::Kind::kUnsupported) << check;
    EXPECT_EQ(outcome.reason, "needs the hook " + hook);
  }
}

TEST(ContractChecksTest, MalformedReplyDoesNotSatisfyExpectedError) {
  const auto get_error = [](const Outcome& reply) {
    FakeConversation engine("");
    engine.forced_reply = reply;
    return test::GetThrownMessage([&] { RunNamedCheck("condition-assignment-rejected", std::move(engine)); });
  };
  EXPECT_THAT(get_error(Outcome::Refusal("", "unknown op")),
              HasSubstr("no value for the request \"load\": unknown op"));
  EXPECT_THAT(get_error(Outcome::OfValue(true)), HasSubstr("reply with an object"));
  EXPECT_THAT(get_error(Outcome::OfValue(ParseJson(R"({"error": "no"})"))), HasSubstr("\"kind\" to one of"));
  EXPECT_THAT(get_error(Outcome::OfValue(ParseJson("{}"))), HasSubstr("include \"output\""));
  EXPECT_THAT(get_error(Outcome::OfValue(ParseJson(R"({"output": null})"))), HasSubstr("include \"facts\""));
}

TEST(ContractChecksTest, ThrowsIfUnusableFactNameIsReserved) {
  const std::string hooks = ReplaceAll(test::GetFakeHooks(), "no-name", "self");
  EXPECT_THAT(test::GetThrownMessage(
                  [&] { RunNamedCheck("unusable-fact-name-rejected", FakeConversation(""), hooks); }),
              HasSubstr("\"self\", which the engine reserves"));
}

}  // namespace
}  // namespace lockstep::contracts
