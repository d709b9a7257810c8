#include "engines/ampel/result.h"

#include <gmock/gmock.h>

#include "base/data/hjson.h"
#include "base/text/text.h"

namespace lockstep::ampel {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Kind = Outcome::Kind;

TEST(AmpelResultTest, ReasonContainsOnlyCausesOfVerdict) {
  const Outcome outcome = ParseResultSet(ParseHjson(R"({policy_set: {}, status: "FAIL", results: [
    {policy: {}, status: "PASS", eval_results: [{id: "a", status: "FAIL", error: {message: "failed alternative"}}, {status: "PASS"}]}
    {policy: {}, status: "SOFTFAIL", eval_results: [{id: "b", status: "FAIL", error: {message: "not enforced"}}]}
    {policy: {}, status: "FAIL", eval_results: [{id: "c", status: "FAIL", error: {message: "the cause", guidance: "the fix"}}]}]})"));
  EXPECT_EQ(outcome.verdict, "FAIL");
  EXPECT_EQ(outcome.reason, "the cause\nthe fix");
  EXPECT_THAT(outcome.rules, ElementsAre("c"));
}

TEST(AmpelResultTest, UnavailablePluginIsUnsupported) {
  const auto parse_with_tenet_status = [](const std::string& status) {
    return ParseResultSet(ParseHjson(
        R"({results: [{status: "PASS", eval_results: [{status: ")" + status +
        R"(", error: {message: "plugin x@v1 is required but not available in this engine"}}]}]})"));
  };
  EXPECT_EQ(parse_with_tenet_status("SOFTFAIL").kind, Kind::kUnsupported);
  // A policy's own error message can contain the same text.
  EXPECT_EQ(parse_with_tenet_status("FAIL").kind, Kind::kVerdict);
}

TEST(AmpelResultTest, DocumentWithoutResultIsCrash) {
  EXPECT_EQ(ParseResultSet(ParseJson(R"({"status": "PASS"})")).kind, Kind::kCrash);
}

TEST(AmpelResultTest, ReadsBothKeySpellingsAndIgnoresTenetOutput) {
  const std::string snake_case = R"({policy_set: {id: "s"}, status: "FAIL", results: [
    {policy: {id: "p"}, status: "PASS", eval_results: [{id: "a", status: "PASS", output: {results: [{status: "FAIL"}]}}]}
    {policy: {id: "q"}, status: "FAIL", eval_results: [{id: "b", status: "FAIL", error: {message: "too low"}}]}]})";
  const std::string camel_case = ReplaceAll(ReplaceAll(snake_case, "y_s", "yS"), "l_r", "lR");
  for (const std::string& document : {snake_case, camel_case}) {
    const Outcome outcome = ParseResultSet(ParseHjson(document));
    EXPECT_EQ(outcome.verdict, "FAIL");
    EXPECT_EQ(outcome.reason, "too low");
    ASSERT_EQ(outcome.trace.size(), 2U);
    EXPECT_EQ(outcome.trace[1].rule, (Rule{"q#2", 1, "b"}));
  }
}

TEST(AmpelResultTest, SkipEntriesAreNotTenets) {
  const std::string skipped = R"({policy: {id: "p"}, status: "SKIP", eval_results: [
    {id: "when", status: "SKIP", assessment: {message: "Skipped: condition is false"}}
    {id: "evidence", status: "SKIP", error: {message: "no verified attestations available to evaluate the policy"}}]})";
  const Outcome skip = ParseResultSet(ParseHjson("{results: [" + skipped + "]}"));
  EXPECT_EQ(skip.verdict, "SKIP");
  EXPECT_EQ(skip.vacuous_cause, "");
  EXPECT_THAT(skip.reason, testing::StartsWith("Skipped: condition is false"));
  EXPECT_THAT(skip.rules, IsEmpty());
  EXPECT_THAT(skip.trace, IsEmpty());

  const Outcome pass =
      ParseResultSet(ParseHjson(R"({policySet: {}, status: "PASS", results: [)" + skipped + R"(,
    {policy: {}, status: "PASS", evalResults: [{id: "when", status: "PASS", assessment: {message: "good"}}]}]})"));
  EXPECT_EQ(pass.reason, "good");
  ASSERT_EQ(pass.trace.size(), 1U);
  EXPECT_EQ(pass.trace[0].rule, (Rule{"#2", 1, "when"}));
}

TEST(AmpelResultTest, FailWithEverythingSkippedIsVacuous) {
  const Outcome outcome =
      ParseResultSet(ParseHjson(R"({results: [{status: "FAIL", policy: {id: "p"}, eval_results: [
    {id: "when", status: "SKIP", assessment: {message: "Skipped: condition is false"}}
    {id: "skip", status: "FAIL", error: {message: "everything was skipped, nothing was verified"}}]}]})"));
  EXPECT_EQ(outcome.vacuous_cause, "everything skipped");
  EXPECT_EQ(outcome.reason, "everything was skipped, nothing was verified");
  EXPECT_THAT(outcome.trace, IsEmpty());
}

TEST(AmpelResultTest, FailWithoutAdmittedEvidenceIsVacuousUnlessAnotherPolicyRejects) {
  const std::string set =
      R"({policy_set: {}, status: "FAIL", results: [{policy: {}, status: "FAIL", eval_results: [
    {status: "FAIL", error: {message: "no verified attestations available to evaluate the policy"}}]})";
  const Outcome outcome = ParseResultSet(ParseHjson(set + "]}"));
  EXPECT_EQ(outcome.vacuous_cause, kNoneAdmittedCause);
  EXPECT_EQ(outcome.trace.at(0).kind, RuleResult::Kind::kNoEvidence);
  EXPECT_EQ(ParseResultSet(
                ParseHjson(set + R"(, {policy: {}, status: "FAIL", eval_results: [{status: "FAIL"}]}]})"))
                .vacuous_cause,
            "");
}

TEST(AmpelResultTest, PolicyMessageThatStartsWithEngineMessageIsNotVacuous) {
  const auto get_vacuous_cause = [](const std::string& message) {
    return ParseResultSet(ParseHjson(R"({results: [{policy: {}, status: "FAIL", eval_results: [
      {status: "FAIL", error: {message: ")" +
                                     message + R"("}}]}]})"))
        .vacuous_cause;
  };
  EXPECT_EQ(get_vacuous_cause("the policy has expired"), "policy expired");
  EXPECT_EQ(get_vacuous_cause("the policy has expired for this vendor"), "");
  EXPECT_EQ(get_vacuous_cause("No suitable predicates found with enough coverage"), "");
  EXPECT_EQ(get_vacuous_cause("no matching attestations to read the chained subject #0"),
            "no evidence matched");
}

TEST(AmpelResultTest, ReadsGroupErrorAsStringOrMessage) {
  for (const std::string error : {R"(Error: "expired")", R"(error: {message: "expired"})"}) {
    const Outcome outcome =
        ParseResultSet(ParseHjson(R"({groups: [{group: {id: "g"}, status: "FAIL", )" + error + "}]}"));
    EXPECT_EQ(outcome.verdict, "FAIL");
    EXPECT_EQ(outcome.reason, "expired");
    EXPECT_EQ(outcome.vacuous_cause, "no tenet failed");
  }
}

}  // namespace
}  // namespace lockstep::ampel
