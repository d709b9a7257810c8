#include <atomic>
#include <latch>

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"
#include "fetch/source.h"
#include "harness/testing/results.h"
#include "lockstep/run.h"
#include "runners/preparation.h"

namespace lockstep {
namespace {

using enum Status;
using test::GetStatuses;
using testing::ElementsAre;
using testing::HasSubstr;

// Calls a handler with the text of each input and the concatenated earlier inputs of the same instance.
class FakeRunner : public Runner {
 public:
  using Handler = std::function<Outcome(const std::string& text, const std::string& history)>;

  FakeRunner(std::string name, Handler handler) : Runner(std::move(name)), handler_(std::move(handler)) {}

  RunnerInfo Prepare() override { return prepare(); }

  std::unique_ptr<Instance> Start() override {
    struct FakeInstance : Instance {
      Outcome Run(const Input& input, Deadline /*deadline*/) override {
        return handler(input.fields.text(), std::exchange(history, history + input.fields.text()));
      }
      Handler handler;
      std::string history;
    };
    auto instance = std::make_unique<FakeInstance>();
    instance->handler = handler_;
    return instance;
  }

  std::shared_ptr<Runner> StandIn() override { return warm_runner; }

  std::function<RunnerInfo()> prepare = [] { return RunnerInfo{}; };
  std::shared_ptr<FakeRunner> warm_runner;

 private:
  Handler handler_;
};

Outcome EchoVerdict(const std::string& text, const std::string& /*history*/) {
  if (text == "throw") throw std::runtime_error("injected exception");
  return Outcome::OfVerdict(text);
}

class ExecutionTest : public testing::Test {
 protected:
  Case& AddCase(const std::string& text, const std::string& expected = "PASS") {
    return cases.emplace_back(Case{.suite = "s",
                                   .name = "case" + std::to_string(cases.size()),
                                   .input = {text},
                                   .expect = test::MakeExpectation(expected)});
  }

  std::shared_ptr<FakeRunner> AddRunner(const std::string& name,
                                        const FakeRunner::Handler& handler = EchoVerdict) {
    auto runner = std::make_shared<FakeRunner>(name, handler);
    options.runners.emplace_back(runner);
    return runner;
  }

  // Runs the cases and returns their statuses on the first runner.
  std::vector<Status> RunAndGetStatuses() {
    std::vector<Status> statuses;
    for (const CaseResult& row : Run().cases) statuses.push_back(row.cells.at(0).status);
    return statuses;
  }

  RunResult Run(Listener* listener = nullptr) { return lockstep::Run(sandbox.path(), options, listener); }

  test::Sandbox sandbox;
  Options options{.jobs = 2};
  std::vector<Case>& cases = options.cases;
};

TEST_F(ExecutionTest, ReportsCasesInPlanOrderRegardlessOfCompletionOrder) {
  std::latch last_has_run(1);
  AddRunner("r", [&](const std::string& text, const std::string& /*history*/) {
    if (text == "first") last_has_run.wait();
    if (text == "last") last_has_run.count_down();
    return Outcome::OfVerdict("PASS");
  });
  for (const char* text : {"first", "middle", "last"}) AddCase(text);
  struct NameRecorder : Listener {
    void OnCase(const CaseResult& row, const RunResult& /*run*/) override {
      case_names.push_back(row.test->name);
    }
    std::vector<std::string> case_names;
  } recorder;
  EXPECT_EQ(Run(&recorder).exit_code(), kExitOk);
  EXPECT_THAT(recorder.case_names, ElementsAre("case0", "case1", "case2"));
}

TEST_F(ExecutionTest, PreparedRunnerDoesNotWaitForSlowerPreparation) {
  std::latch fast_has_run(1);
  AddRunner("slow")->prepare = [&] {
    fast_has_run.wait();
    return RunnerInfo{};
  };
  AddRunner("fast", [&](const std::string& text, const std::string& history) {
    fast_has_run.count_down();
    return EchoVerdict(text, history);
  });
  AddCase("PASS");
  EXPECT_THAT(GetStatuses(Run().cases.at(0)), ElementsAre(kOk, kOk));
}

TEST_F(ExecutionTest, RunsCaseIfReaderOfRequirementsQueryThrows) {
  const auto runner = AddRunner("head", [](const std::string& text, const std::string& history) {
    return text == "query" ? Outcome::OfValue("malformed") : EchoVerdict(text, history);
  });
  runner->prepare = [] { return RunnerInfo{.capabilities = {"query"}}; };
  bool was_read = false;
  const auto read_requirements = [&](const Value& /*result*/) -> std::vector<std::string> {
    was_read = true;
    throw std::runtime_error("injected exception");
  };
  AddCase("PASS").more_requirements =
      std::make_shared<RequirementsQuery>("query", Input{"query"}, read_requirements);
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kOk));
  EXPECT_TRUE(was_read);
}

TEST_F(ExecutionTest, SkipsCaseWithUnmetRequirementWithoutRunningIt) {
  AddRunner("r")->prepare = [] { return RunnerInfo{.version = "1.5", .capabilities = {"x@v2"}}; };
  AddCase("PASS").requirements = {"x@v1", ">=1.2"};
  AddCase("throw").requirements = {"x@v3", "<1.2", "x"};
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kOk, kSkipped));
  EXPECT_EQ(Run().cases.at(1).cells.at(0).outcome()->reason, "needs x@v3, <1.2");
}

TEST_F(ExecutionTest, ExceptionAffectsOnlyItsCellOrRunner) {
  AddRunner("r");
  AddRunner("broken")->prepare = []() -> RunnerInfo { throw std::runtime_error("no license"); };
  AddCase("throw", "FAIL");
  AddCase("PASS");
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kError, kOk));
  const RunResult run = Run();
  EXPECT_EQ(run.runners.at(1).missing, "no license");
  EXPECT_EQ(run.exit_code(), kExitMissingRunner);
}

TEST_F(ExecutionTest, ToleratesUnavailableWarmRunnerButNotDigestMismatch) {
  const auto warm_runner = AddRunner("r")->warm_runner = std::make_shared<FakeRunner>("r", EchoVerdict);
  AddCase("PASS");
  options.warm = true;
  warm_runner->prepare = []() -> RunnerInfo { throw Error("no compiler"); };
  EXPECT_EQ(Run().exit_code(), kExitOk);
  warm_runner->prepare = []() -> RunnerInfo { throw DigestMismatchError("digest mismatch"); };
  EXPECT_EQ(Run().exit_code(), kExitMissingRunner);
}

TEST_F(ExecutionTest, JobStepsShareInstanceAndCrashBlocksLaterSteps) {
  AddRunner("r", [](const std::string& text, const std::string& history) {
    return EchoVerdict(text == "history" ? history : text, history);
  });
  AddCase("A", "A").job = "j";
  AddCase("B", "B").job = "j";
  AddCase("history", "AB").job = "j";
  AddCase("throw").job = "j";
  AddCase("PASS").job = "j";
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kOk, kOk, kOk, kError, kBlocked));
  options.filters = {"case2"};
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kOk, kOk, kOk));
}

TEST_F(ExecutionTest, BlocksCaseWhosePrerequisiteIsNotOk) {
  AddRunner("r");
  AddCase("FAIL");
  AddCase("PASS").prerequisite = "case0";
  options.filters = {"case1"};
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kMismatch, kBlocked));
  cases[1].prerequisite = "nothing";
  EXPECT_THAT(test::GetThrownMessage([&] { Run(); }),
              HasSubstr(R"(prerequisite "nothing" of case "case1" is not an earlier case)"));
}

TEST_F(ExecutionTest, CrashOverridesOutcomeOfProcedure) {
  AddRunner("r");
  for (const char* text : {"FAIL", "throw"}) {
    AddCase("").procedure = [text](Conversation& engine) {
      engine.AskAtOnce({{{"A"}}, {{"B"}, {text}}});
      return Outcome::OfVerdict(engine.Ask({text}).verdict == "PASS" ? "FAIL" : "PASS");
    };
  }
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kOk, kError));
}

TEST_F(ExecutionTest, UnselectedCaseStillProbesCapability) {
  AddRunner("r");
  AddCase("PASS").provides = "feature:a";
  AddCase("FAIL").provides = "feature:b";
  AddCase("PASS").requirements = {"feature:a"};
  AddCase("PASS").requirements = {"feature:b"};
  options.filters = {"case2", "case3"};
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kOk, kSkipped));
}

TEST_F(ExecutionTest, PartialRunIsJudgedLikeFullRun) {
  AddRunner("head");
  AddRunner("other", [](const std::string& /*text*/, const std::string& /*history*/) {
    return Outcome::OfVerdict("FAIL");
  })->prepare = [] { return RunnerInfo{.capabilities = {"old"}}; };
  AddCase("PASS", "FAIL").requirements = {"old"};
  AddCase("PASS").requirements = {"unknown"};
  options.only = {"head"};
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kSkipped, kError));
  cases.clear();
  AddCase("PASS", "SAME");
  options.only = {"other"};
  EXPECT_THAT(GetStatuses(Run().cases.at(0)), ElementsAre(kMismatch));
}

TEST_F(ExecutionTest, FailFastBlocksRemainingCellsAndMarksRunIncomplete) {
  AddRunner("r");
  for (const char* text : {"PASS", "FAIL", "PASS"}) AddCase(text);
  options.jobs = 1;
  options.fail_fast = true;
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kOk, kMismatch, kBlocked));
  EXPECT_FALSE(Run().complete);
}

TEST_F(ExecutionTest, UnmetVersionRequirementIsSkipOnHead) {
  AddRunner("head")->prepare = [] { return RunnerInfo{.version = "v1.5.0"}; };
  AddCase("PASS").requirements = {">=v1.5.1-0"};
  AddCase("PASS").requirements = {"release>=v1.6", "newer-capability"};
  AddCase("PASS").requirements = {">=v1.5.0", "unknown"};
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kSkipped, kSkipped, kError));
}

TEST_F(ExecutionTest, IncompatibleRunnerHasNoCellsAndExitsWith3) {
  AddRunner("r");
  AddRunner("drifted")->prepare = []() -> RunnerInfo {
    throw PrepareException(PrepareError::Cause::kIncompatible, Error("expects PASS, got FAIL"));
  };
  AddCase("PASS");
  const RunResult run = Run();
  EXPECT_THAT(GetStatuses(run.cases.at(0)), ElementsAre(kOk));
  EXPECT_TRUE(run.runners.at(1).incompatible);
  EXPECT_EQ(run.runners.at(1).missing, "expects PASS, got FAIL");
  EXPECT_EQ(run.exit_code(), kExitMissingRunner);
}

TEST_F(ExecutionTest, BlockedListenerDoesNotBlockOtherSlots) {
  std::latch listener_started(1);
  std::latch last_case_started(1);
  AddRunner("r", [&](const std::string& text, const std::string& /*history*/) {
    if (text == "middle") listener_started.wait();
    if (text == "last") last_case_started.count_down();
    return Outcome::OfVerdict("PASS");
  });
  for (const char* text : {"first", "middle", "last"}) AddCase(text);
  struct BlockingListener : Listener {
    void OnCase(const CaseResult& row, const RunResult& /*run*/) override {
      if (row.index == 0) block();
    }
    std::function<void()> block;
  } listener;
  // "last" can start only if the slot that ran "middle" posts its result while the listener is running.
  listener.block = [&] {
    listener_started.count_down();
    last_case_started.wait();
  };
  EXPECT_EQ(Run(&listener).exit_code(), kExitOk);
}

TEST_F(ExecutionTest, CapabilityProbesOfDifferentRunnersRunConcurrentlyAndOnce) {
  std::latch both_probes_started(2);
  std::atomic<int> probe_count = 0;
  for (const char* name : {"a", "b"}) {
    AddRunner(name, [&](const std::string& text, const std::string& /*history*/) {
      if (text == "probe" && ++probe_count <= 2) both_probes_started.arrive_and_wait();
      return Outcome::OfVerdict("PASS");
    });
  }
  AddCase("probe").provides = "feature:a";
  AddCase("PASS").requirements = {"feature:a"};
  AddCase("PASS").requirements = {"feature:a"};
  options.filters = {"case1", "case2"};
  options.jobs = 4;
  EXPECT_EQ(Run().Count(kOk), 4U);
  EXPECT_EQ(probe_count, 2);
}

TEST_F(ExecutionTest, RetriesAtMostTheConfiguredNumberOfTimes) {
  AddRunner("a");
  AddRunner("b", [](const std::string& /*text*/, const std::string& /*history*/) {
    return Outcome::OfVerdict("FAIL");
  });
  AddCase("PASS");
  AddCase("PASS", "SAME");
  options.retries = 2;
  std::vector<size_t> attempt_counts;
  for (const CaseResult& row : Run().cases) {
    for (const Cell& cell : row.cells) attempt_counts.push_back(cell.attempts.size());
  }
  EXPECT_THAT(attempt_counts, ElementsAre(1, 3, 3, 3));
}

TEST_F(ExecutionTest, FailFastWaitsForRetryOfAllowedFlakyCell) {
  AddRunner("r", [](const std::string& /*text*/, const std::string& history) {
    return Outcome::OfVerdict(history.empty() ? "FAIL" : "PASS");
  });
  AddCase("first");
  AddCase("second");
  options.jobs = 1;
  options.retries = 1;
  options.fail_fast = options.allow_flaky = true;
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kFlaky, kOk));
}

TEST_F(ExecutionTest, ReportsUnmatchedKnownDifferenceLastWithoutRunningIt) {
  sandbox.Write("lockstep.yaml", "known-differences: [{case: gone, runner: r, outcome: FAIL, reason: old}]");
  AddRunner("r");
  AddCase("PASS");
  const RunResult run = Run();
  ASSERT_EQ(run.cases.size(), 2U);
  EXPECT_TRUE(run.cases[1].unmatched);
  EXPECT_THAT(GetStatuses(run.cases[1]), ElementsAre(kStale));
  EXPECT_THAT(run.cases[1].cells.at(0).attempts, testing::IsEmpty());
  options.filters = {"no such case"};
  EXPECT_THAT(RunAndGetStatuses(), ElementsAre(kStale));
}

}  // namespace
}  // namespace lockstep
