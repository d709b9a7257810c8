#include "base/text/regex.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

class GoogleTestIntegrationTest : public test::FakeEngineTest {
 protected:
  // The main function of example_policies only calls RunAllTests(".").
  CommandResult RunFromMain(std::vector<std::string> flags = {}, Environment environment = {}) const {
    flags.insert(flags.begin(), "example_policies");
    return RunProgram(std::move(flags), std::move(environment));
  }

  CommandResult RunInsideTest(const std::string& name = "AllVersions") const {
    return RunProgram({"inside_a_test", "--gtest_filter=*." + name});
  }

  static std::vector<std::string> ListStartedTests(const CommandResult& run) {
    return Regex(R"(^\[ RUN +\] (\S+))").FindAll(run.out);
  }
};

TEST_F(GoogleTestIntegrationTest, RegistersEachCellUnderFilterableName) {
  WriteConfig("");
  WriteSuite({"name: 'a-b: c', action: PASS, expect: PASS", "name: a_b__c, action: PASS, expect: PASS",
              "name: DISABLED_x, action: FAIL, expect: PASS"});
  EXPECT_EQ(RunFromMain({"--gtest_list_tests"}).out,
            "root.\n  a_b__c/stable\n  a_b__c/eol\n  a_b__c/stable_2\n  a_b__c/eol_2\n  Disabled_x/stable\n  "
            "Disabled_x/eol\n");
  EXPECT_THAT(github.api().GetRequests(), testing::IsEmpty());
  const CommandResult run = RunFromMain({"--gtest_filter=root.a_b__c/eol"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(ListStartedTests(run), ElementsAre("root.a_b__c/eol"));
  EXPECT_THAT(github.storage().GetRequests(), SizeIs(1));
  EXPECT_EQ(RunFromMain().exit_code, 1);
}

TEST_F(GoogleTestIntegrationTest, RunsCellsInParallel) {
  WriteSuite({"name: a, action: barrier, expect: PASS"});
  EXPECT_EQ(RunFromMain({}, {{"LOCKSTEP_JOBS", "2"}}).exit_code, 0);
}

TEST_F(GoogleTestIntegrationTest, ReportsFailuresAtSuiteLocationAndSkipsAsSkipped) {
  sandbox.Write("stderr.txt", "[  SKIPPED ] \xff");
  WriteSuite({"name: a, action: PASS, expect: PASS, requires: [modern]",
              "name: b, action: FAIL, file: stderr.txt, expect: PASS"});
  const CommandResult run = RunFromMain({"--gtest_output=xml:out.xml"});
  EXPECT_THAT(run.out, AllOf(HasSubstr(".ptests.yaml:3: Failure"), HasSubstr("[  SKIPPED ] root.a/old"),
                             HasSubstr("needs modern")));
  EXPECT_EQ(RunProgram({"xmllint", "--xpath",
                        "concat(count(//failure), count(//skipped), //testcase[3]/@line)", "out.xml"})
                .combined_output(),
            "213\n");
  EXPECT_THAT(RunFromMain({"--gtest_filter=*.b/*"}).out, Not(HasSubstr("[  SKIPPED ]")));
  EXPECT_EQ(RunFromMain({"--gtest_filter=root.a/old"}).exit_code, 0);
}

TEST_F(GoogleTestIntegrationTest, RerunsEngineOnEachRepeat) {
  WriteSuite({"name: a, action: alternate, expect: PASS"});
  const CommandResult run = RunFromMain({"--gtest_repeat=2", "--gtest_shuffle", "--gtest_filter=*new"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, AllOf(HasSubstr("[  FAILED  ] root.a/new"), HasSubstr("[       OK ] root.a/new")));
}

TEST_F(GoogleTestIntegrationTest, ShardReportsCanBeMerged) {
  WriteSuite({"name: a, action: new, expect: SAME"});
  for (const std::string index : {"0", "1", "2"}) {
    const CommandResult run = RunFromMain(
        {},
        {{"GTEST_TOTAL_SHARDS", "3"}, {"GTEST_SHARD_INDEX", index}, {"LOCKSTEP_REPORT", "json=" + index}});
    EXPECT_EQ(run.exit_code, index == "1" ? 1 : 0) << run;
  }
  EXPECT_THAT(RunProgram({"lockstep", "merge", "0", "1", "2"}).out,
              HasSubstr("1 ok, 1 mismatch; 1 difference"));
}

TEST_F(GoogleTestIntegrationTest, ReportsFailureForEveryNonZeroExitCode) {
  EXPECT_EQ(RunFromMain({"--gtest_filter=no.such"}).exit_code, 4);
  const auto expect_failure = [&](int exit_code, const std::string& message) {
    const CommandResult from_main = RunFromMain();
    EXPECT_EQ(from_main.exit_code, exit_code) << from_main;
    EXPECT_THAT(from_main.out, AllOf(HasSubstr("Failure"), HasSubstr(message)));
    const CommandResult inside = RunInsideTest();
    EXPECT_THAT(inside.out, AllOf(HasSubstr("[  FAILED  ] Policies.AllVersions"), HasSubstr(message)));
  };
  EXPECT_EQ(RunInsideTest().exit_code, 0);
  WriteSuite({"name: a, action: FAIL, expect: PASS"});
  expect_failure(1, "expected PASS, got FAIL");
  WriteSuite({"name: a, action: PASS"});
  expect_failure(2, "\"expect\" is missing");
  fs::remove(sandbox / ".ptests.yaml");
  expect_failure(4, "nothing ran");
  WriteSuite({"name: a, action: PASS, expect: PASS"});
  fs::remove(sandbox / "bin/1.0");
  expect_failure(3, "runner old is missing");
}

TEST_F(GoogleTestIntegrationTest, FilterWithoutMatchesFailsFirstShard) {
  EXPECT_EQ(RunProgram({"example_policies", "--gtest_filter=typo"},
                       {{"GTEST_TOTAL_SHARDS", "2"}, {"GTEST_SHARD_INDEX", "0"}})
                .exit_code,
            4);
}

TEST_F(GoogleTestIntegrationTest, LaterCallDoesNotOverwriteFailingReport) {
  WriteSuite({"name: a, action: FAIL, expect: FAIL"});
  sandbox.WriteScript("bin/2.0", "echo PASS");
  EXPECT_EQ(RunProgram({"inside_a_test"}, {{"LOCKSTEP_REPORT", "json=report.json"}}).exit_code, 1);
  EXPECT_EQ(ReadReport()["exit_code"], Value(1));
}

TEST_F(GoogleTestIntegrationTest, ExplicitRunnerListAcceptsUserDefinedRunner) {
  const CommandResult run = RunInsideTest("Pinned");
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("case  expect  old  echo\na     PASS    ok   ok"));
}

}  // namespace
}  // namespace lockstep
