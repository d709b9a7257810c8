#include "model/comparison.h"

#include <vector>

#include <gmock/gmock.h>

namespace lockstep {
namespace {

using enum Equality;
using testing::Each;
using testing::ElementsAre;

std::vector<Equality> CompareAtEachStrictness(const Outcome& a, const Outcome& b) {
  return {CompareOutcomes(a, b, Strictness::kResult), CompareOutcomes(a, b, Strictness::kPhase),
          CompareOutcomes(a, b, Strictness::kReason)};
}

TEST(CompareOutcomesTest, ComparesKindVerdictAndValuesAtEveryStrictness) {
  EXPECT_THAT(CompareAtEachStrictness(Outcome::OfVerdict("PASS"), Outcome::OfVerdict("FAIL")),
              Each(kDifferentResult));
  EXPECT_THAT(CompareAtEachStrictness(Outcome::OfValue(1), Outcome::OfValue(2)), Each(kDifferentResult));
  EXPECT_THAT(CompareAtEachStrictness(Outcome::Crash("signal 6"), Outcome::Timeout()),
              Each(kDifferentResult));
  EXPECT_THAT(CompareAtEachStrictness(Outcome::OfValue(1), Outcome::OfValue(1.0)), Each(kEqual));
}

TEST(CompareOutcomesTest, ComparesPhaseFromPhaseStrictness) {
  EXPECT_THAT(CompareAtEachStrictness(Outcome::Refusal("parse", "x"), Outcome::Refusal("compile", "x")),
              ElementsAre(kEqual, kDifferentResult, kDifferentResult));
}

TEST(CompareOutcomesTest, ComparesLetterCaseReasonAndRulesOnlyAtReasonStrictness) {
  const Outcome failure = Outcome::OfVerdict("FAIL", "too low");
  Outcome failure_with_rule = failure;
  failure_with_rule.rules = {"coverage"};
  EXPECT_THAT(CompareAtEachStrictness(failure, Outcome::OfVerdict("fail", "too low")),
              ElementsAre(kEqual, kEqual, kDifferentResult));
  EXPECT_THAT(CompareAtEachStrictness(failure, Outcome::OfVerdict("FAIL", "too high")),
              ElementsAre(kEqual, kEqual, kDifferentReason));
  EXPECT_THAT(CompareAtEachStrictness(failure, failure_with_rule),
              ElementsAre(kEqual, kEqual, kDifferentReason));
}

TEST(CompareOutcomesTest, IgnoresReasonOfCrash) {
  EXPECT_THAT(CompareAtEachStrictness(Outcome::Crash("signal 6"), Outcome::Crash("signal 11")), Each(kEqual));
}

TEST(ComputeStatusTest, ExpectedTextMayIncludeFinalNewlineOfOutput) {
  const auto compute_status = [](const Value& expected, const Value& actual, bool has_final_newline) {
    Outcome outcome = Outcome::OfValue(actual);
    outcome.details.emplace_back("final-newline", has_final_newline);
    return ComputeStatus({.kind = Expectation::Kind::kValues, .values = Value::List(1, expected)}, outcome);
  };
  EXPECT_EQ(compute_status("a", "a", true), Status::kOk);
  EXPECT_EQ(compute_status("a\n", "a", true), Status::kOk);
  EXPECT_EQ(compute_status(Value::Bytes{"\xff\n"}, Value::Bytes{"\xff"}, true), Status::kOk);
  EXPECT_EQ(compute_status("a\n", "a", false), Status::kMismatch);
  EXPECT_EQ(compute_status("a\n\n", "a", true), Status::kMismatch);
}

}  // namespace
}  // namespace lockstep
