// Which files a report may replace, and how CI systems and terminals display it.
#include <algorithm>

#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/report/terminal.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::HasSubstr;

using ReportOutputTest = test::FakeEngineTest;

TEST_F(ReportOutputTest, RejectsFileWithoutMarkerBeforeRun) {
  ASSERT_EQ(Run().exit_code, 0);
  fs::create_symlink("user.md", sandbox / "link");
  for (const std::string content :
       {"## lockstep\n", "## lockstep: PASSED in CI\n", "### Rules\n", "\n",
        "::error file=a,line=1,title=b::c\n", "<?xml version=\"1.0\"?>\n<testsuites name=\"other\">",
        "<!DOCTYPE html>\n<title>lockstep</title>", R"({"schema": 1, "complete": true})",
        R"({"schema": 1, "command": "make"})"}) {
    sandbox.Write("user.md", content);
    for (const std::string command : {"run", "support", "merge report.json", "report report.json"}) {
      const CommandResult result = RunProgram(Split("lockstep " + command + " --report markdown=link", ' '));
      EXPECT_EQ(result.exit_code, 2) << command << ": " << content;
      EXPECT_THAT(result.combined_output(),
                  AllOf(HasSubstr("is not a lockstep report"), testing::Not(HasSubstr("running"))));
      EXPECT_EQ(ReadFile(sandbox / "user.md"), content);
    }
  }
}

TEST_F(ReportOutputTest, ReplacesEmptyFileAndEveryKindOfReport) {
  WriteSuite({"name: a, action: PASS, expect: FAIL"});
  sandbox.Write("output.yaml", "");
  for (const std::string kind : {"json", "junit", "markdown", "github", "html", "json"})
    EXPECT_EQ(RunProgram({"lockstep", "run", "--report", kind + "=output.yaml"}).exit_code, 1) << kind;
  for (const std::string kind : {"markdown", "json", "markdown"}) {
    const CommandResult result = RunProgram({"lockstep", "support", "--report", kind + "=output.yaml"});
    EXPECT_NE(result.exit_code, 2) << result;
  }
}

TEST_F(ReportOutputTest, RejectsDanglingSymlinkAndTwoNamesOfOneFile) {
  fs::create_symlink("target", sandbox / "link");
  EXPECT_EQ(Run({"--report", "html=link"}).exit_code, 2);
  EXPECT_TRUE(fs::is_symlink(sandbox / "link"));
  sandbox.Write("target", "");
  EXPECT_THAT(Run({"--report", "html=link", "--report", "junit=target"}).err, HasSubstr("two reports"));
}

TEST_F(ReportOutputTest, KeepsFileThatIsCreatedDuringRun) {
  sandbox.WriteScript("engine", "echo precious > " + (sandbox / "late").string() + "; echo PASS");
  WriteConfig("runners: [./engine]");
  EXPECT_EQ(Run({"--report", "html=late"}).exit_code, 2);
  EXPECT_EQ(ReadFile(sandbox / "late"), "precious\n");
}

TEST_F(ReportOutputTest, AppendsToStepSummary) {
  const fs::path summary = sandbox.Write("summary", "another tool\n");
  EXPECT_EQ(Run({"--report", "markdown=summary"}, {{"GITHUB_STEP_SUMMARY", summary}}).exit_code, 0);
  EXPECT_THAT(ReadFile(summary), testing::StartsWith("another tool\n## lockstep: PASSED"));
}

TEST_F(ReportOutputTest, JUnitHasClassNamesWithoutDotsAndPathsFromRepositoryRoot) {
  WriteSuite({"name: b, action: PASS, expect: PASS"}, "v1.2");
  CreateDirectories(sandbox / ".git");
  EXPECT_THAT(RunProgram({"lockstep", "run", "--report", "junit"}).out, HasSubstr(R"(classname="root")"));
  EXPECT_THAT(test::RunInDirectory(sandbox / "v1.2", {"lockstep", "run", "..", "--report", "junit"},
                                   environment_variables)
                  .out,
              HasSubstr(R"(classname="v1_2" name="b [new]" file="v1.2/.ptests.yaml")"));
}

TEST_F(ReportOutputTest, LastLineCountsRunnersThatRan) {
  WriteConfig("runners: [./bin/2.0, stable, eol]");
  const CommandResult result = Run({"--offline"});
  EXPECT_THAT(Split(Trim(result.out), '\n').back(), HasSubstr("1 of 3 runners ran")) << result;
}

TEST(TableTest, WrapsWideEntriesToFitWidth) {
  Table table;
  table.AddRow({Join(std::vector<std::string>(30, "名"), ""), std::string("mismatch")});
  table.AddRow({std::string("b"), std::string("ok")});
  const std::string text = table.Format(41);
  for (const std::string& line : Split(text, '\n')) EXPECT_LE(GetDisplayWidth(line), 41) << line;
  EXPECT_THAT(text, AllOf(HasSubstr("名   mismatch\n"), HasSubstr("\nb" + std::string(32, ' '))));
  EXPECT_EQ(std::ranges::count(text, '\n'), 3);
}

}  // namespace
}  // namespace lockstep
