#include "harness/run/job_phase.h"

#include <gmock/gmock.h>

#include "harness/testing/results.h"

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class PlanNextRoundTest : public testing::Test {
 protected:
  void SetExpectation(const std::string& verdict) {
    row.test = std::make_shared<const Case>(Case{.expect = test::MakeExpectation(verdict)});
  }

  // Replaces the cells of the row with one for each of `verdicts`, starting at runner 0.
  void SetVerdicts(const std::vector<std::string>& verdicts) {
    row.cells.clear();
    for (const std::string& verdict : verdicts)
      row.cells.push_back({.runner = row.cells.size(), .attempts = {{Outcome::OfVerdict(verdict)}}});
  }

  void MarkWarm(size_t runner) { row.cells.at(runner).attempts.back().origin = Attempt::Origin::kWarm; }

  Round PlanRound(JobState state = {}, int max_retries = 0) const {
    return PlanNextRound(state, std::vector{&row}, run, ComputeRunnerOrder(run), max_retries);
  }

  RunResult run = test::MakeRunResult({"3.0", "2.0", "1.0"});
  CaseResult row;
};

TEST_F(PlanNextRoundTest, PassingJobIsDoneEvenOnWarmRunners) {
  SetExpectation("PASS");
  SetVerdicts({"PASS", "PASS"});
  MarkWarm(1);
  const Round round = PlanRound({}, 3);
  EXPECT_EQ(round.state.phase, JobPhase::kDone);
  EXPECT_THAT(round.runners, IsEmpty());
}

TEST_F(PlanNextRoundTest, ExpectSameAddsRemainingRunnersExceptMissingOnes) {
  SetExpectation("SAME");
  SetVerdicts({"PASS"});
  run.runners[1].missing = "offline";
  const Round round = PlanRound();
  EXPECT_EQ(round.state.phase, JobPhase::kCompletingRows);
  EXPECT_THAT(round.runners, ElementsAre(2));
  EXPECT_FALSE(PlanRound({JobPhase::kConfirming}).state.allows_warm_runner());
}

TEST_F(PlanNextRoundTest, AnyFailureConfirmsAllWarmCellsBeforeRetrying) {
  SetExpectation("PASS");
  SetVerdicts({"FAIL", "PASS", "PASS"});
  MarkWarm(1);
  MarkWarm(2);
  const Round confirmation = PlanRound({}, 1);
  EXPECT_EQ(confirmation.state.phase, JobPhase::kConfirming);
  EXPECT_THAT(confirmation.runners, ElementsAre(1, 2));

  SetVerdicts({"FAIL", "PASS", "PASS"});
  const Round retry = PlanRound(confirmation.state, 1);
  EXPECT_EQ(retry.state.phase, JobPhase::kRetrying);
  EXPECT_THAT(retry.runners, ElementsAre(0));
}

TEST_F(PlanNextRoundTest, RetriesFailingRunnersUntilLimitIsReached) {
  SetExpectation("PASS");
  SetVerdicts({"PASS", "FAIL", "PASS"});
  row.cells[2].attempts = {{Outcome::Unsupported("needs x")}};
  const Round second_retry = PlanRound(PlanRound({}, 2).state, 2);
  EXPECT_EQ(second_retry.state.retry_count, 2);
  EXPECT_THAT(second_retry.runners, ElementsAre(1));
  EXPECT_EQ(PlanRound(second_retry.state, 2).state.phase, JobPhase::kDone);
}

TEST_F(PlanNextRoundTest, StopsRetryingAfterExpectedAttempt) {
  SetExpectation("PASS");
  SetVerdicts({"FAIL"});
  row.cells[0].attempts.push_back({Outcome::OfVerdict("PASS")});
  EXPECT_EQ(PlanRound({JobPhase::kRetrying, 1}, 5).state.phase, JobPhase::kDone);
}

TEST_F(PlanNextRoundTest, DisagreementUnderExpectSameRetriesAllRunners) {
  SetExpectation("SAME");
  SetVerdicts({"PASS", "PASS", "FAIL"});
  EXPECT_THAT(PlanRound({}, 1).runners, ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace lockstep
