#include <gmock/gmock.h>

#include "base/testing/paths.h"
#include "base/text/text.h"
#include "tests/testing/test_project.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::HasSubstr;

class ContractsTest : public test::ProjectTest {
 protected:
  ContractsTest() { sandbox.CopyFrom(test::GetSourceDirectory() / "examples/contracts"); }

  // Runs `check` on a worker that replies to each request with the next of `values`, and then runs the shell
  // command `final_command`.
  CommandResult RunScriptedWorker(const std::string& check, const std::vector<std::string>& values,
                                  const std::string& final_command) const {
    std::string script = "echo '{\"protocol\": 1, \"version\": \"1\"}'\n";
    for (size_t i = 0; i < values.size(); ++i)
      script += "read -r _; echo '{\"id\": " + std::to_string(101 + i) + ", \"value\": " + values[i] + "}'\n";
    sandbox.WriteScript("worker", script + "read -r _\n" + final_command);
    sandbox.Write("lockstep.yaml", "{engine: cel-js.yaml, runners: [{name: head, worker: [./worker]}]}");
    return Run({"--filter", check, "--timeout", "2s"});
  }

  std::string GetStatus(const std::string& check) const {
    return ReadReportStatuses().at("cel.contract.yaml/" + check + " head");
  }
};

TEST_F(ContractsTest, TwoCelReleasesSatisfyYamlContract) {
  const CommandResult run = test::RunInDirectory(
      sandbox.path(),
      {"lockstep", "run", test::GetSourceDirectory() / "examples/contracts", "--report", "html=run.html"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("34 cases on 2 runners: 54 ok, 14 skipped"),
                             HasSubstr("needs the hook reassign-output")));
  EXPECT_THAT(ReadFile(sandbox / "run.html"),
              AllOf(HasSubstr("endless-action-stops"), HasSubstr("4.2.4"), HasSubstr("8.0.0")));
}

TEST_F(ContractsTest, TwoLinkedLuaVersionsSatisfyContractClass) {
  const CommandResult run =
      test::RunInDirectory(test::GetSourceDirectory() / "examples/contracts-lua", {"example_lua"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("[       OK ] lua.endless_action_stops/head"),
                             HasSubstr("[       OK ] lua.concurrent_runs_stay_apart/lua5_3"),
                             HasSubstr("[  SKIPPED ] lua.missing_property_fails_the_run/head"),
                             HasSubstr("34 cases on 2 runners: 62 ok, 6 skipped")));
}

TEST_F(ContractsTest, FailedCheckReportsRulesAndReply) {
  const CommandResult run = RunScriptedWorker("syntax-error-at-load", {"{}"}, "");
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_EQ(GetStatus("syntax-error-at-load"), "mismatch");
  EXPECT_THAT(run.out, AllOf(HasSubstr("the load must fail with a syntax error"),
                             HasSubstr("condition: x =="), HasSubstr("load returned {}"),
                             HasSubstr("--filter cel.contract.yaml/syntax-error-at-load -v")));
}

TEST_F(ContractsTest, CrashOrTimeoutDoesNotSatisfyExpectedError) {
  for (const char* final_command : {"exit 1", "sleep 60"}) {
    EXPECT_EQ(RunScriptedWorker("syntax-error-at-load", {}, final_command).exit_code, 1);
    EXPECT_EQ(GetStatus("syntax-error-at-load"), "error") << final_command;
  }
}

TEST_F(ContractsTest, WorkerMustExitCleanlyAtEndOfInput) {
  const std::vector<std::string> values = {"{}", R"({"output": {"a": 1}})", "{}", R"({"output": {"b": 1}})"};
  EXPECT_EQ(RunScriptedWorker("exits-cleanly", values, "exit 0").exit_code, 0);
  const CommandResult run = RunScriptedWorker("exits-cleanly", values, "exit 3");
  EXPECT_EQ(GetStatus("exits-cleanly"), "error");
  EXPECT_THAT(run.out, HasSubstr("at the end of its input, the worker"));
}

TEST_F(ContractsTest, MissingHookIsSkippedOnHeadAndInMergedReport) {
  EXPECT_EQ(RunScriptedWorker("output-not-replaceable", {}, "").exit_code, 4);
  EXPECT_EQ(GetStatus("output-not-replaceable"), "skipped");
  EXPECT_THAT(RunProgram({"lockstep", "merge", "report.json"}).out,
              HasSubstr("1 case on 1 runner: 1 skipped"));
}

}  // namespace
}  // namespace lockstep
