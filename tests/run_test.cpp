#include "base/text/text.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using test::Statuses;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using RunCommandTest = test::FakeEngineTest;

TEST_F(RunCommandTest, FailureShowsEngineReasonAndReproductionCommand) {
  WriteSuite({"name: fine, action: PASS, expect: PASS", "name: changed, action: new, expect: PASS"});
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("changed  .ptests.yaml:3\n  mismatch on old (1.0): expected PASS, got FAIL\n   "
                              " | too old\n    $ "),
                    HasSubstr("changed  PASS    ok   mismatch: FAIL  now accepts: old -> new\nfine "),
                    HasSubstr("FAILED  2 cases on 2 runners: 3 ok, 1 mismatch; 1 difference"),
                    Not(HasSubstr("\x1b"))));
  EXPECT_EQ(RunProgram({"sh", "-c", ReadReportCell("changed old")["command"].text()}).combined_output(),
            "FAIL\ntoo old\n");
  EXPECT_EQ(Split(Run({"-q"}).combined_output(), '\n').size(), 2U);
}

TEST_F(RunCommandTest, RunsCellsConcurrently) {
  WriteSuite({"name: a, action: barrier, expect: PASS"});
  EXPECT_EQ(Run({"-j", "2"}).exit_code, 0);
}

TEST_F(RunCommandTest, CrashOrTimeoutAffectsOneCellAndLeavesNoProcess) {
  WriteSuite({"name: crash, action: crash, expect: FAIL",
              "name: hang, action: hang, expect: ERROR, timeout: 1s",
              "name: a, action: error, expect: ERROR"});
  EXPECT_THAT(Run({"--runner", "./bin/2.0"}).out,
              AllOf(HasSubstr("SIGABRT\n    | about to abort"), HasSubstr("timed out after 1.0 s")));
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"crash 2.0", "error"}, {"hang 2.0", "error"}, {"a 2.0", "ok"}}));
  EXPECT_TRUE(test::WaitForProcessExit(sandbox / "hung"));
}

TEST_F(RunCommandTest, RunsNothingAfterUsageOrSuiteError) {
  WriteSuite({"name: a, action: alternate, expect: PASS"});
  EXPECT_THAT(Run({"--reprot", "x"}).err, HasSubstr("did you mean \"--report\"?"));
  EXPECT_THAT(Run({"-r", "./bin/1.0", "-r", "1.0"}).err, HasSubstr("two runners are named \"1.0\""));
  EXPECT_THAT(Run({}, {{"LOCKSTEP_JOBS", "many"}}).err, HasSubstr("LOCKSTEP_JOBS: \"many\" is not a count"));
  WriteSuite({"name: b, action: PASS, expcet: PASS"}, "other");
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("other/.ptests.yaml:2: unknown key \"expcet\""));
  EXPECT_FALSE(IsDirectory(sandbox / "flipped-2.0"));
  // The report of an earlier run must not remain and show a pass.
  EXPECT_EQ(ReadReport()["exit_code"], Value(2));
  EXPECT_THAT(ReadReportStatuses(), testing::IsEmpty());
}

TEST_F(RunCommandTest, ExitsWith4IfNoCellRan) {
  EXPECT_EQ(Run({"--filter", "no-such-case"}).exit_code, 4);
  WriteSuite({"name: a, action: PASS, expect: PASS, requires: ['>=9']"});
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 4);
  EXPECT_THAT(run.out, HasSubstr("1 case skipped on every runner: a"));
}

TEST_F(RunCommandTest, MissingRunnerFailsRunIfExplicitOrInCi) {
  EXPECT_EQ(Run({"-r", "./bin/2.0", "-r", "./bin/none", "--allow-missing-runners"}).exit_code, 3);
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"a 2.0", "ok"}}));
  WriteConfig("");
  github.Publish({"v1.0"});
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.err, HasSubstr("warning: runner eol is missing"));
  EXPECT_THAT(run.out, HasSubstr("1 ok; missing: eol"));
  EXPECT_EQ(Run({}, {{"CI", "true"}}).exit_code, 3);
  EXPECT_EQ(Run({"--allow-missing-runners"}, {{"CI", "true"}}).exit_code, 0);
}

TEST_F(RunCommandTest, MissingDefaultHeadExitsWith3OutsideCi) {
  // With an empty cache, --offline makes every runner unavailable.
  WriteConfig("");
  const CommandResult run = RunProgram({"lockstep", "runners", "--engine", "ampel", "--offline"});
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("error: runner head is missing"), HasSubstr("warning: runner eol is missing")));
}

TEST_F(RunCommandTest, IgnoreKeysAllowsUnknownSuiteKeys) {
  WriteSuite({"name: a, action: PASS, expect: PASS, owner: platform"});
  EXPECT_THAT(Run().err, AllOf(HasSubstr("unknown key \"owner\""), HasSubstr("(engine: fake)")));
  WriteConfig("runners: [./bin/2.0]\nignore-keys: [owner]");
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 0) << run;
}

TEST_F(RunCommandTest, RunnerFlagOverridesVariableWhichOverridesConfigFile) {
  PublishRelease("2.1");
  WriteConfig("runners: ['minors:2']");
  Run();
  EXPECT_THAT(ReadReportRunners(), ElementsAre("v2.1=v2.1", "v2.0=v2.0"));
  Run({}, {{"LOCKSTEP_RUNNERS", "stable, early=>=1 <2.1"}});
  EXPECT_THAT(ReadReportRunners(), ElementsAre("stable=v2.1", "early-v2.0=v2.0", "early-v1.0=v1.0"));
  Run({"--runner", "eol", "."}, {{"LOCKSTEP_RUNNERS", "stable"}});
  EXPECT_THAT(ReadReportRunners(), ElementsAre("eol=v2.0"));
}

TEST_F(RunCommandTest, AppliesPerRunnerEnvironmentArgumentsAndEngine) {
  sandbox.Write(
      "echo.yaml",
      "{name: echo, fields: {action: text}, call: ['{action}'], outcome: [{exit: 0, verdict: PASS}]}");
  WriteConfig(
      "runners:\n- plain=./bin/2.0\n- {name: tuned, spec: ./bin/2.0, env: {FAKE_VERDICT: PASS}, args: "
      "[PASS]}\n- "
      "{spec: /bin/echo, engine: echo.yaml}");
  WriteSuite({"name: env, action: env, expect: PASS", "name: args, action: args, expect: PASS"});
  Run({}, {{"FAKE_VERDICT", "PASS"}});
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"env plain", "mismatch"},
                                            {"env tuned", "ok"},
                                            {"env echo", "ok"},
                                            {"args plain", "mismatch"},
                                            {"args tuned", "ok"},
                                            {"args echo", "ok"}}));
  EXPECT_EQ(Run({"--runner", "tuned"}).exit_code, 0);
  EXPECT_EQ(Run({"--runner", "tuned=./bin/1.0"}).exit_code, 0);
}

TEST_F(RunCommandTest, PassEnvVariableReachesEngineButNotReport) {
  WriteConfig("runners: [./bin/2.0]\npass-env: [FAKE_VERDICT]");
  WriteSuite({"name: env, action: env, expect: PASS"});
  EXPECT_EQ(Run({}, {{"FAKE_VERDICT", "pass"}}).exit_code, 0);
  EXPECT_THAT(ReadReportCell("env 2.0")["command"].text(), Not(HasSubstr("FAKE_VERDICT")));
}

TEST_F(RunCommandTest, SubdirectoryUsesConfigFileOfCheckout) {
  WriteSuite({"name: b, action: PASS, expect: PASS"}, "sub");
  sandbox.Write(".git/HEAD", "");
  EXPECT_EQ(Run({"sub"}).exit_code, 0);
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"b new", "ok"}, {"b old", "ok"}}));
}

TEST_F(RunCommandTest, EmitsGitHubAnnotationsAndEscapesWorkflowCommandsInOutput) {
  sandbox.Write("output", "::error::forged\n  ::stop-commands::x\n##[error]forged");
  WriteSuite({"name: '::warning::a', action: FAIL, file: output, expect: PASS"});
  sandbox.Write("summary.md", "earlier\n");
  const CommandResult run =
      Run({"-v"}, {{"GITHUB_ACTIONS", "true"}, {"GITHUB_STEP_SUMMARY", sandbox / "summary.md"}});
  std::vector<std::string> commands = Split(run.combined_output(), '\n');
  std::erase_if(commands, [](const std::string& line) {
    return !Trim(line).starts_with("::") && !line.contains("##[");
  });
  EXPECT_THAT(commands, ElementsAre(testing::StartsWith("::error file=.ptests.yaml,line=2,")));
  EXPECT_THAT(ReadFile(sandbox / "summary.md"), testing::StartsWith("earlier\n## lockstep: FAILED"));
}

TEST_F(RunCommandTest, ReportOnStdoutSuppressesConsoleOutput) {
  EXPECT_EQ(ParseJson(RunProgram({"lockstep", "run", "--report", "json=-"}).out)["cells"].list().size(), 2U);
}

TEST_F(RunCommandTest, ListMakesNoNetworkRequest) {
  WriteConfig("");
  WriteSuite({"name: a, action: PASS, expect: fail, requires: [modern], tags: [x]"}, "s");
  EXPECT_EQ(RunProgram({"lockstep", "list", "--tag", "x"}).out,
            "s/a  FAIL  s/.ptests.yaml:2  requires modern; tags x\n");
  EXPECT_THAT(github.api().GetRequests(), testing::IsEmpty());
  EXPECT_EQ(RunProgram({"lockstep", "runners"}).out,
            "stable  v2.0  downloaded from GitHub  modern\neol     v1.0  downloaded from GitHub\n");
}

}  // namespace
}  // namespace lockstep
