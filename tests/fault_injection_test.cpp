#include <array>
#include <format>

#include <gmock/gmock.h>

#include "base/testing/paths.h"
#include "base/text/text.h"
#include "harness/testing/programs.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

// The faults in testdata/fault_injection.h, except for large output on stdout and stderr.
constexpr std::array kFaults = {"abort",          "exit",       "signal",          "hang",
                                "ignore-sigterm", "grandchild", "truncated-reply", "wrong-id",
                                "stdin",          "no-output"};

// The parameter is the kind of runner. Every case expects FAIL, which the engine returns if no fault is
// injected.
class FaultInjectionTest : public testing::TestWithParam<std::string> {
 protected:
  FaultInjectionTest() {
    sandbox.Write("faulty.yaml",
                  "{name: faulty, fields: {do: text}, verdicts: [PASS, FAIL], call: ['{do}', '{output}'],"
                  " outcome: [{exit: 0, verdict: stdout}]}");
    const std::string engine = ToJson((test::GetBuildDirectory() / "bin/faulty_engine").string());
    const std::map<std::string, std::string> runners = {
        {"binary", engine}, {"worker", "{name: w, worker: [" + engine + "]}"}, {"library", "head"}};
    sandbox.Write("lockstep.yaml", "engine: faulty.yaml\nrunners: [" + runners.at(GetParam()) + "]\n");
  }

  // `timeout` applies only if `action` hangs, so that no other case times out on a busy machine.
  void AddCase(const std::string& action, const std::string& timeout = "") {
    const bool hangs =
        action == "hang" || action == "ignore-sigterm" || (action == "stdin" && GetParam() == "worker");
    suite += std::format("- {{name: c{}, do: {}, expect: FAIL{}}}\n", actions.size(), action,
                         hangs ? ", timeout: " + timeout : "");
    actions.push_back(action);
  }

  // Runs the suite with a low file descriptor limit and returns its cells. Verifies that each fault affects
  // only its own cell, and that no process or temporary file remains.
  Value::List RunAndVerify(int jobs) const {
    sandbox.Write(".ptests.yaml", suite);
    const test::Sandbox temporary_directory;
    const std::string program = GetParam() == "library" ? "faulty_library" : "lockstep run";
    const test::CommandResult run = test::RunInDirectory(
        sandbox.path(),
        {"sh", "-c", "ulimit -n 256; ulimit -c 0; exec \"$0\"/bin/" + program, test::GetBuildDirectory()},
        {{"LOCKSTEP_JOBS", std::to_string(jobs)},
         {"LOCKSTEP_REPORT", "json=report.json"},
         {"LOCKSTEP_CACHE_DIR", sandbox / "cache"},
         {"TMPDIR", temporary_directory.path()}});
    EXPECT_EQ(run.exit_code, 1) << run.err;
    EXPECT_TRUE(test::WaitUntil([&] { return test::CountProcessesInDirectory(sandbox.path()) == 0; }));
    EXPECT_THAT(ListDirectory(temporary_directory.path()), IsEmpty());

    Value::List cells = ParseJson(ReadFile(sandbox / "report.json"))["cells"].list();
    EXPECT_EQ(cells.size(), actions.size());
    for (size_t i = 0; i < cells.size() && !HasFailure(); ++i) {
      const bool is_healthy = actions.at(i) == "reply" || actions.at(i) == "inspect";
      EXPECT_EQ(cells[i]["status"].text(), is_healthy ? "ok" : "error")
          << actions[i] << ": " << ToJson(cells[i]);
    }
    return cells;
  }

  test::Sandbox sandbox;
  std::string suite = "tests:\n";
  std::vector<std::string> actions;
};

TEST_P(FaultInjectionTest, FaultAffectsOnlyItsCellAndOutputIsTruncated) {
  for (const char* fault : kFaults) {
    AddCase(fault, "2s");
    AddCase("reply");
  }
  AddCase("stdout-2048");
  AddCase("stderr-100");
  const Value::List cells = RunAndVerify(4);
  for (size_t i = 0; i < cells.size(); ++i) {
    if (actions[i] == "reply" || actions[i] == "no-output") continue;
    EXPECT_THAT(cells[i]["output"].text(),
                AllOf(HasSubstr("start of output"), HasSubstr("bytes omitted"), HasSubstr("end of output"),
                      testing::SizeIs(testing::Lt(9000))))
        << actions[i];
  }
}

TEST_P(FaultInjectionTest, FaultsLeakNoDescriptorsOrMemoryNoSanitizer) {
  AddCase("inspect");
  for (const char* fault : kFaults) AddCase(fault, "10ms");
  for (int i = 0; i < 100; ++i) AddCase("stdout-3");
  AddCase("inspect");
  const Value::List cells = RunAndVerify(1);
  const std::vector<std::string> before = Split(cells.at(0)["reason"].text(), ' ');
  const std::vector<std::string> after = Split(cells.back()["reason"].text(), ' ');
  EXPECT_EQ(after.at(0), before.at(0)) << "descriptors";
  EXPECT_LT(std::stol(after.at(1)) - std::stol(before.at(1)), 100 * 1024) << "peak memory in KiB";
}

using LongRunTest = FaultInjectionTest;

// The job count exceeds what the file descriptor limit allows. Slower kinds of runner get fewer cells.
TEST_P(LongRunTest, CompletesWithOnePercentOfFaults) {
  const std::map<std::string, size_t> case_counts = {
      {"binary", 2400}, {"worker", 100000}, {"library", 12000}};
  std::vector<std::string> faults(kFaults.begin(), kFaults.end());
  faults.insert(faults.end(), {"stdout-1", "stderr-1"});
  for (size_t i = 0; i < case_counts.at(GetParam()); ++i)
    AddCase(i % 100 == 50 ? faults[i / 100 % faults.size()] : "reply", "20ms");
  RunAndVerify(64);
}

std::string GetRunnerKindName(const testing::TestParamInfo<std::string>& kind) { return kind.param; }

INSTANTIATE_TEST_SUITE_P(RunnerKinds, FaultInjectionTest, testing::Values("binary", "worker", "library"),
                         GetRunnerKindName);
INSTANTIATE_TEST_SUITE_P(RunnerKinds, LongRunTest, testing::Values("binary", "library"), GetRunnerKindName);
INSTANTIATE_TEST_SUITE_P(NoSanitizer, LongRunTest, testing::Values("worker"), GetRunnerKindName);

}  // namespace
}  // namespace lockstep
