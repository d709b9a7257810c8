#include "harness/judge/judge.h"

#include <gmock/gmock.h>

#include "harness/judge/differences.h"
#include "harness/judge/merge.h"
#include "harness/testing/results.h"
#include "model/comparison.h"
#include "model/version_skip.h"

namespace lockstep {
namespace {

using enum Status;
using test::AddRow;
using test::GetStatuses;
using test::MakeExpectation;
using testing::ElementsAre;
using testing::IsEmpty;

Outcome MakeVacuousFail(const std::string& cause) {
  Outcome outcome = Outcome::OfVerdict("FAIL", "unsigned evidence");
  outcome.vacuous_cause = cause;
  return outcome;
}

class JudgeTest : public testing::Test {
 protected:
  std::vector<Status> JudgeOutcomes(const Expectation& expectation, const std::vector<Outcome>& outcomes) {
    return GetStatuses(AddRow(run, "a", expectation, outcomes));
  }

  std::vector<std::string> ListDifferences(const std::vector<Outcome>& outcomes) {
    return FormatDifferences(AddRow(run, "a", MakeExpectation("PASS"), outcomes), run);
  }

  RunResult run = test::MakeRunResult({"head", "v1.10.0", "v1.9.0"});
  const Outcome pass = Outcome::OfVerdict("PASS");
  const Outcome fail = Outcome::OfVerdict("FAIL", "too\u00a0 low");
  const Outcome engine_error = Outcome::Refusal("compile", "bad syntax");
  const Outcome unsupported = Outcome::Unsupported("needs x");
  const Outcome version_skip = MakeVersionSkip("needs >=2");
  const Outcome crash = Outcome::Crash("killed by SIGABRT");
};

TEST_F(JudgeTest, CrashOrTimeoutSatisfiesNoExpectation) {
  for (const char* expected : {"PASS", "FAIL", "ERROR", "SAME"}) {
    EXPECT_THAT(JudgeOutcomes(MakeExpectation(expected), {crash, crash, Outcome::Timeout()}),
                ElementsAre(kError, kError, kError))
        << expected;
  }
}

TEST_F(JudgeTest, OnlyEngineErrorSatisfiesError) {
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("FAIL"), {fail, engine_error, pass}),
              ElementsAre(kOk, kError, kMismatch));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("ERROR"), {fail, engine_error, unsupported}),
              ElementsAre(kMismatch, kOk, kSkipped));
}

TEST_F(JudgeTest, ReasonMustContainExpectedText) {
  EXPECT_THAT(
      JudgeOutcomes(MakeExpectation("FAIL", "too low"), {fail, Outcome::OfVerdict("FAIL", "no evidence")}),
      ElementsAre(kOk, kMismatch));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("ERROR", "missing"), {engine_error}), ElementsAre(kMismatch));
}

TEST_F(JudgeTest, VacuousVerdictRequiresMatchingReasonOrAcceptingCase) {
  const Outcome vacuous = MakeVacuousFail("no evidence admitted");
  Expectation expectation = MakeExpectation("FAIL");
  EXPECT_THAT(JudgeOutcomes(expectation, {vacuous, fail}), ElementsAre(kMismatch, kOk));
  EXPECT_THAT(run.cases.back().cells[0].note, testing::HasSubstr("(no evidence admitted)"));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("FAIL", "unsigned"), {vacuous}), ElementsAre(kOk));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("FAIL", "no evidence admitted"), {vacuous}), ElementsAre(kOk));
  expectation.allows_vacuous = true;
  EXPECT_THAT(JudgeOutcomes(expectation, {vacuous}), ElementsAre(kOk));
  EXPECT_EQ(run.cases.back().cells[0].note, "vacuous: no evidence admitted");
  expectation.reason = "too low";
  EXPECT_THAT(JudgeOutcomes(expectation, {vacuous}), ElementsAre(kMismatch));
}

TEST_F(JudgeTest, ChangeOfVacuousCauseIsDifference) {
  const std::vector outcomes = {MakeVacuousFail("evaluation error"), MakeVacuousFail("no evidence matched"),
                                MakeVacuousFail("no evidence matched")};
  EXPECT_THAT(ListDifferences(outcomes), ElementsAre("other answer: v1.10.0 -> head"));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("SAME"), outcomes), ElementsAre(kMismatch, kOk, kOk));
}

TEST_F(JudgeTest, UnreadEvidenceSatisfiesNoExpectation) {
  Outcome outcome = MakeVacuousFail("no evidence matched");
  outcome.unread_evidence = "e.json.gz was not loaded";
  for (Expectation expectation :
       {MakeExpectation("FAIL"), MakeExpectation("FAIL", "unsigned"), MakeExpectation("SAME")}) {
    expectation.allows_vacuous = true;
    EXPECT_THAT(JudgeOutcomes(expectation, {outcome, outcome}), ElementsAre(kMismatch, kMismatch));
    EXPECT_EQ(run.cases.back().cells[0].note, outcome.unread_evidence);
  }
}

TEST_F(JudgeTest, RejectsOnTrueReversesDirectionOfDifference) {
  const auto rejecting_verdicts = GetRejectingVerdicts({.rejects_on_true = true}, {});
  for (const Value& denial : {Value(true), Value(Value::List(1, "too low"))}) {
    for (const Outcome& acceptance :
         {Outcome::OfValues({}), Outcome::OfValue(false), Outcome::OfValue(Value::List())}) {
      const Outcome rejection = Outcome::OfValue(denial);
      EXPECT_EQ(ClassifyDifference(rejection, acceptance, rejecting_verdicts).value_or(Difference{}).kind,
                Difference::Kind::kNowAccepts);
      EXPECT_EQ(ClassifyDifference(acceptance, rejection, rejecting_verdicts).value_or(Difference{}).kind,
                Difference::Kind::kNowRejects);
    }
  }
}

TEST_F(JudgeTest, ComparesValuesStructurally) {
  const Expectation expectation{.kind = Expectation::Kind::kValues, .values = {1, 2}};
  EXPECT_THAT(JudgeOutcomes(expectation, {Outcome::OfValues({1.0, 2}), Outcome::OfValue(Value::List{1, 2}),
                                          Outcome::OfValues({2, 1})}),
              ElementsAre(kOk, kMismatch, kMismatch));
}

TEST_F(JudgeTest, CapabilityMissingOnAllRunnersIsErrorOnHead) {
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("PASS"), {unsupported, unsupported, version_skip}),
              ElementsAre(kError, kSkipped, kSkipped));
  EXPECT_TRUE(NeedsEveryRunner(run.cases.back(), run));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("PASS"), {unsupported, unsupported, pass}),
              ElementsAre(kSkipped, kSkipped, kOk));
}

TEST_F(JudgeTest, VersionRequirementUnmetOnAllRunnersIsSkipOnHead) {
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("PASS"), {version_skip, version_skip, unsupported}),
              ElementsAre(kSkipped, kSkipped, kSkipped));
  EXPECT_FALSE(NeedsEveryRunner(run.cases.back(), run));
}

TEST_F(JudgeTest, SkipVerdictIsNotSkippedStatus) {
  const Outcome skip = Outcome::OfVerdict("SKIP");
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("SKIP"), {skip, pass, version_skip}),
              ElementsAre(kOk, kMismatch, kSkipped));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("FAIL"), {skip, fail}), ElementsAre(kMismatch, kOk));
  EXPECT_THAT(ListDifferences({skip, fail}), ElementsAre("now accepts: v1.10.0 -> head"));
  EXPECT_THAT(ListDifferences({skip, pass}), ElementsAre("other answer: v1.10.0 -> head"));
}

TEST_F(JudgeTest, ExpectSameMarksMinorityAsMismatchAndNeedsTwoResults) {
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("SAME"), {fail, fail, fail}), ElementsAre(kOk, kOk, kOk));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("SAME"), {pass, fail, fail}), ElementsAre(kMismatch, kOk, kOk));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("SAME"), {pass, engine_error, unsupported}),
              ElementsAre(kOk, kMismatch, kSkipped));
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("SAME"), {pass, unsupported, unsupported}),
              ElementsAre(kSkipped, kSkipped, kSkipped));
}

TEST_F(JudgeTest, InconsistentAttemptsAreFlaky) {
  CaseResult& row = AddRow(run, "a", MakeExpectation("PASS"), {crash, fail});
  row.cells[0].attempts.push_back({pass});
  row.cells[1].attempts.push_back({fail});
  JudgeRow(row, run, nullptr);
  EXPECT_THAT(GetStatuses(row), ElementsAre(kFlaky, kMismatch));
}

TEST_F(JudgeTest, AllowFlakyFailsCellWithoutPassingAttempt) {
  run.allow_flaky = true;
  CaseResult& row = AddRow(run, "a", MakeExpectation("PASS"), {crash});
  row.cells[0].attempts.push_back({fail});
  JudgeRow(row, run, nullptr);
  EXPECT_TRUE(run.Fails(row));
}

TEST_F(JudgeTest, KnownDifferenceCoversOnlyListedOutcome) {
  CaseResult& row = AddRow(run, "a", MakeExpectation("PASS"), {fail, crash, pass});
  for (Cell& cell : row.cells)
    cell.known = std::make_shared<KnownDifference>(KnownDifference{.outcome = fail});
  JudgeRow(row, run, nullptr);
  EXPECT_THAT(GetStatuses(row), ElementsAre(kKnown, kError, kStale));
}

TEST_F(JudgeTest, ReportsDifferencesBetweenAdjacentVersionsWithNowAcceptsFirst) {
  Outcome fail_with_rule = fail;
  fail_with_rule.rules = {"coverage"};
  EXPECT_THAT(
      ListDifferences({pass, fail_with_rule, pass}),
      ElementsAre("now accepts: v1.10.0 -> head (coverage)", "now rejects: v1.9.0 -> v1.10.0 (coverage)"));
  EXPECT_THAT(ListDifferences({engine_error, unsupported, pass}), ElementsAre("now errors: v1.9.0 -> head"));
  EXPECT_THAT(ListDifferences({Outcome::OfVerdict("SOFTFAIL"), fail}),
              ElementsAre("now accepts: v1.10.0 -> head"));
  EXPECT_THAT(ListDifferences({Outcome::OfValue(true), Outcome::OfValue(false)}),
              ElementsAre("now accepts: v1.10.0 -> head"));
  EXPECT_THAT(ListDifferences({Outcome::OfValue(1), Outcome::OfValue(2)}),
              ElementsAre("other answer: v1.10.0 -> head"));
}

TEST_F(JudgeTest, IgnoresWhitespacePathsAndTimesInReasons) {
  const auto make_failure = [](const std::string& reason) { return Outcome::OfVerdict("FAIL", reason); };
  EXPECT_THAT(ListDifferences({make_failure("read /tmp/a/p.json: old at 2027-01-02T03:04:05.6Z (12ms)"),
                               make_failure("read  ./p.json:\nold at 2026-05-06 07:08:09 +0000 UTC (1.5s)")}),
              IsEmpty());
  EXPECT_THAT(ListDifferences({make_failure("2 of 3 failed"), make_failure("1 of 3 failed")}),
              ElementsAre("same verdict, other reason: v1.10.0 -> head"));
  std::string long_path;
  for (int i = 0; i < 200'000; ++i) long_path += "a/";
  EXPECT_THAT(ListDifferences({make_failure(long_path + "1"), make_failure(long_path + "2")}),
              testing::SizeIs(1));
}

TEST_F(JudgeTest, MergeDiscardsCellsOfRunnerThatIsIncompatibleInAnyShard) {
  AddRow(run, "a", MakeExpectation("PASS"), {pass, pass, fail});
  AddRow(run, "b", MakeExpectation("PASS"), {pass, pass});
  RunResult second_shard = run;
  run.cases.pop_back();
  second_shard.cases.erase(second_shard.cases.begin());
  second_shard.runners[2].missing = "1 self-test case failed";
  second_shard.runners[2].incompatible = true;

  const RunResult merged = MergeReports({{"1.json", run}, {"2.json", second_shard}});
  EXPECT_TRUE(merged.runners[2].incompatible);
  EXPECT_THAT(GetStatuses(merged.cases.at(0)), ElementsAre(kOk, kOk));
  EXPECT_EQ(merged.exit_code(), kExitMissingRunner);
}

TEST_F(JudgeTest, MergeReportsErrorForRedactedSameRowOfSeveralJobs) {
  AddRow(run, "a", MakeExpectation("SAME"), {pass, pass, pass}).is_redacted = true;
  RunResult second_job = run;
  run.cases[0].cells.pop_back();
  second_job.cases[0].cells = {second_job.cases[0].cells.back()};
  const RunResult merged = MergeReports({{"1.json", run}, {"2.json", second_job}});
  EXPECT_THAT(GetStatuses(merged.cases.at(0)), ElementsAre(kError, kError, kError));
}

TEST_F(JudgeTest, RunnerWithoutDetailsDoesNotHideDifferenceInDetails) {
  std::vector outcomes(3, Outcome::OfValue("a"));
  outcomes[0].details = {{"final-newline", true}};
  outcomes[2].details = {{"final-newline", false}};
  EXPECT_THAT(JudgeOutcomes(MakeExpectation("SAME"), outcomes), ElementsAre(kOk, kOk, kMismatch));
  EXPECT_THAT(ListDifferences(outcomes), ElementsAre("other answer: v1.9.0 -> head"));
}

TEST_F(JudgeTest, ExitCodesFollowPrecedenceOrder) {
  EXPECT_EQ(run.exit_code(), kExitNothingRan);
  AddRow(run, "a", MakeExpectation("PASS"), {pass});
  EXPECT_EQ(run.exit_code(), kExitOk);
  AddRow(run, "b", MakeExpectation("PASS"), {fail});
  EXPECT_EQ(run.exit_code(), kExitFailed);
  run.runners[1].missing = "not found";
  EXPECT_EQ(run.exit_code(), kExitMissingRunner);
  run.signal = 2;
  EXPECT_EQ(run.exit_code(), 130);
}

}  // namespace
}  // namespace lockstep
