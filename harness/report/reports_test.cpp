#include "harness/report/reports.h"

#include <gmock/gmock.h>

#include "base/testing/paths.h"
#include "base/testing/sandbox.h"
#include "base/text/text.h"
#include "harness/judge/judge.h"
#include "harness/report/console.h"
#include "harness/report/json_format.h"
#include "harness/report/markdown.h"
#include "harness/report/summary.h"
#include "harness/testing/programs.h"
#include "harness/testing/results.h"

namespace lockstep {
namespace {

using namespace std::string_literals;
using test::AddRow;
using test::MakeExpectation;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// A run with every status, and with engine output that needs escaping in every format.
class ReportTest : public testing::Test {
 protected:
  ReportTest() {
    Outcome crash = Outcome::Crash("died");
    crash.output = unsafe_text;
    AddRow(run, "passing", MakeExpectation("PASS"), {pass, Outcome::Unsupported("needs x")});
    AddRow(run, "a|b <i>", MakeExpectation("PASS"), {Outcome::OfVerdict("FAIL", unsafe_text), crash});
    CaseResult& known = AddRow(run, "known", {.kind = Expectation::Kind::kValues, .values = {1}},
                               {Outcome::OfValue(1), Outcome::OfValue(2)});
    for (Cell& cell : known.cells)
      cell.known = std::make_shared<KnownDifference>(
          KnownDifference{{"lockstep.yaml", 4}, Outcome::OfValue(2), "old bug"});
    JudgeRow(known, run, nullptr);
    CaseResult& flaky = AddRow(run, "flaky", MakeExpectation("PASS"), {crash, pass});
    flaky.cells[0].attempts.push_back({pass});
    flaky.cells[1].attempts.clear();
    JudgeRow(flaky, run, nullptr);
  }

  static std::string Render(decltype(&WriteJson) write, const RunResult& result) {
    std::string text;
    write(result, [&](std::string_view chunk) { text += chunk; });
    return text;
  }

  std::string EvaluateJUnitXPath(const std::string& query) const {
    const test::CommandResult xmllint = test::RunInDirectory(
        sandbox.path(), {"xmllint", "--xpath", query, sandbox.Write("r.xml", Render(WriteJUnit, run))});
    return std::string(Trim(xmllint.combined_output()));
  }

  test::Sandbox sandbox;
  RunResult run = test::MakeRunResult({"v2.0", "v1.0"});
  const Outcome pass = Outcome::OfVerdict("PASS");
  const std::string unsafe_text = "\x1b[31mred\0\xff ]]> </script><b>&\n::error::forged\n##[error]old\n```"s;
};

TEST_F(ReportTest, StoredReportRendersIdenticallyInEveryFormat) {
  const std::string json = Render(WriteJson, run);
  EXPECT_TRUE(
      test::MatchesSchema(ParseJson(json), test::GetSourceDirectory() / "schemas/report.schema.json"));
  const RunResult stored = ReadJsonReport(sandbox.Write("r.json", json));
  EXPECT_EQ(ParseJson(Render(WriteJson, stored)), ParseJson(json));
  for (const auto write : {WriteJUnit, WriteMarkdown, WriteAnnotations, WriteHtml})
    EXPECT_EQ(Render(write, stored), Render(write, run));
}

TEST_F(ReportTest, EveryFormatShowsVacuousCauseOfPassingAndFailingCell) {
  Outcome vacuous = Outcome::OfVerdict("FAIL");
  vacuous.vacuous_cause = "no evidence matched";
  for (const bool allows_vacuous : {true, false}) {
    run.cases.clear();
    AddRow(run, "a", {.verdict = "FAIL", .allows_vacuous = allows_vacuous}, {vacuous, vacuous});
    EXPECT_EQ(run.Fails(run.cases.front()), !allows_vacuous);
    EXPECT_THAT(FormatFailures(run) + FormatMatrix(run), HasSubstr(vacuous.vacuous_cause));
    for (const auto write : {WriteJson, WriteJUnit, WriteMarkdown, WriteAnnotations, WriteHtml})
      EXPECT_THAT(Render(write, run), HasSubstr(vacuous.vacuous_cause));
  }
}

TEST_F(ReportTest, ConsoleStatesThatNoCaseIsAffected) {
  run.cases.clear();
  run.no_case_affected = true;
  EXPECT_THAT(FormatSummary(run),
              AllOf(HasSubstr("PASSED"), HasSubstr("no case is affected by the changes")));
}

TEST_F(ReportTest, ValueAtMaximumDepthRoundTrips) {
  const Outcome deep = Outcome::OfValue(ParseJson(std::string(400, '[') + std::string(400, ']')));
  Cell& cell = AddRow(run, "deep", MakeExpectation("PASS"), {deep}).cells.front();
  cell.attempts.push_back({deep});
  cell.known = std::make_shared<KnownDifference>(KnownDifference{.outcome = deep});
  const RunResult stored = ReadJsonReport(sandbox.Write("r.json", Render(WriteJson, run)));
  EXPECT_EQ(stored.cases.back().cells.at(0).attempts.at(0).outcome.values, deep.values);
}

TEST_F(ReportTest, ReadsSchemaVersion1) {
  const RunResult stored = ReadJsonReport(test::GetSourceDirectory() / "tests/testdata/report-schema-1.json");
  EXPECT_THAT(FormatSummary(stored),
              HasSubstr("PASSED  8 cases on 3 runners: 20 ok, 2 skipped, 2 known; 2 differences"));
}

TEST_F(ReportTest, ThrowsForCorruptReport) {
  const std::string json = Render(WriteJson, run);
  const auto get_read_error = [&](const std::string& text) {
    return test::GetThrownMessage([&] { ReadJsonReport(sandbox.Write("r.json", text)); });
  };
  EXPECT_THAT(get_read_error(json.substr(0, json.size() / 2)), HasSubstr("not valid JSON"));
  EXPECT_THAT(get_read_error(ReplaceAll(json, R"("status":"error")", R"("status":"unknown")")),
              HasSubstr("corrupt: unknown value \"unknown\""));
  EXPECT_THAT(get_read_error(ReplaceAll(json, "\"schema\": 1", "\"schema\": 2")),
              HasSubstr("upgrade lockstep"));
  EXPECT_THAT(get_read_error("{}"), HasSubstr("not a lockstep report"));
}

TEST_F(ReportTest, JUnitIsWellFormedAndCountsMatchElements) {
  EXPECT_EQ(EvaluateJUnitXPath("concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', /*/@skipped)"),
            "8 3 1 2");
  EXPECT_EQ(
      EvaluateJUnitXPath(
          "concat(count(//testcase), ' ', count(//failure), ' ', count(//error), ' ', count(//skipped))"),
      "8 3 1 2");
  EXPECT_THAT(EvaluateJUnitXPath("string(//testcase[@name='a|b <i> [v2.0]']/failure)"),
              HasSubstr("red\\x00\\xff ]]> </script><b>&"));
}

TEST_F(ReportTest, JUnitHasErrorForEveryNonZeroExitCode) {
  run.cases.resize(1);
  EXPECT_EQ(EvaluateJUnitXPath("count(//failure | //error)"), "0");
  run.runners[1].missing = "download failed";
  EXPECT_EQ(EvaluateJUnitXPath("string(//error)"), "missing: download failed");
  run = test::MakeRunResult({"v2.0"});
  EXPECT_THAT(EvaluateJUnitXPath("string(//error)"), HasSubstr("nothing ran"));
}

TEST_F(ReportTest, MarkdownEscapesCaseNamesAndEngineOutput) {
  EXPECT_THAT(Render(WriteMarkdown, run),
              AllOf(HasSubstr("## lockstep: FAILED"),
                    HasSubstr("| s/a&#124;b &#60;i&#62; | PASS | **mismatch**: FAIL | **error** |"),
                    HasSubstr("``````text\nred\\x00"), Not(HasSubstr("\x1b"))));
}

TEST_F(ReportTest, TruncatesFailuresToGitHubLimits) {
  for (int i = 0; i < 500; ++i) AddRow(run, std::to_string(i), MakeExpectation("FAIL"), {pass, pass});
  const std::string summary = FormatMarkdown(run, 10000);
  EXPECT_LT(summary.size(), 10000U);
  EXPECT_THAT(summary, HasSubstr("omitted to stay within the size limit"));
  const std::vector<std::string> lines = Split(Trim(Render(WriteAnnotations, run)), '\n');
  ASSERT_EQ(lines.size(), 11U);
  EXPECT_THAT(lines.back(), testing::StartsWith("::notice title=lockstep::493 more failing"));
}

TEST_F(ReportTest, AnnotationIsSingleLineAtCaseLocation) {
  const test::ScopedEnv workspace("GITHUB_WORKSPACE", fs::current_path());
  const std::vector<std::string> lines = Split(Trim(Render(WriteAnnotations, run)), '\n');
  EXPECT_THAT(lines, testing::SizeIs(3));
  EXPECT_THAT(lines, testing::Each(AllOf(testing::StartsWith("::error file=s/.ptests.yaml,line=3,title=s/"),
                                         Not(HasSubstr("##[")))));
}

TEST_F(ReportTest, ConsoleListsFailuresFirstAndCollapsesLargeRun) {
  for (int i = 0; i < 200; ++i) AddRow(run, std::to_string(i), MakeExpectation("PASS"), {pass, pass});
  const std::string matrix = FormatMatrix(run);
  EXPECT_LT(matrix.find("s/a|b <i>"), matrix.find("s (200 cases)"));
  EXPECT_THAT(matrix, AllOf(HasSubstr("s (200 cases)"), HasSubstr("v1.0 skipped 1 case: needs x")));
  EXPECT_THAT(
      FormatFailures(run),
      AllOf(HasSubstr("mismatch on v2.0: expected PASS, got FAIL\n    | red\\x00"), Not(HasSubstr("\x1b"))));
}

TEST_F(ReportTest, AnnotationLevelFollowsNoticeSeverity) {
  run.cases.resize(1);
  run.runners[0].missing = run.runners[1].missing = "download failed";
  run.runners[1].required = false;
  EXPECT_EQ(Render(WriteAnnotations, run),
            "::error title=lockstep::runner v2.0 is missing: download failed\n"
            "::warning title=lockstep::runner v1.0 is missing: download failed\n");
}

TEST_F(ReportTest, SkipVerdictIsNotReportedAsSkippedCell) {
  const Outcome skip = Outcome::OfVerdict("SKIP");
  run.cases.clear();
  AddRow(run, "a", MakeExpectation("SKIP"), {skip, skip});
  AddRow(run, "b", MakeExpectation("FAIL"), {skip, Outcome::OfVerdict("FAIL")});
  EXPECT_EQ(FormatTotals(run), "2 cases on 2 runners: 3 ok, 1 mismatch; 1 difference");
  EXPECT_THAT(CollectNotices(run), testing::IsEmpty());
  EXPECT_THAT(FormatMatrix(run),
              AllOf(HasSubstr("mismatch: SKIP"), HasSubstr("now accepts"), Not(HasSubstr("skipped"))));
  EXPECT_EQ(EvaluateJUnitXPath("concat(count(//skipped), ' ', count(//failure))"), "0 1");
}

TEST_F(ReportTest, EveryFormatShowsAllLinesOfSelfTestFailure) {
  run.cases.clear();
  run.runners[1].missing = "self-test case expects PASS, got FAIL\nreason: unsigned evidence";
  run.runners[1].incompatible = true;
  AddRow(run, "a", MakeExpectation("PASS"), {pass});
  const std::string json = Render(WriteJson, run);
  EXPECT_TRUE(
      test::MatchesSchema(ParseJson(json), test::GetSourceDirectory() / "schemas/report.schema.json"));
  const RunResult stored = ReadJsonReport(sandbox.Write("r.json", json));

  const std::string console =
      FormatIncompatibleRunners(stored) + FormatMatrix(stored) + FormatSummary(stored);
  for (const std::string& text : {console, Render(WriteJUnit, stored), Render(WriteMarkdown, stored),
                                  Render(WriteAnnotations, stored), Render(WriteHtml, stored)}) {
    EXPECT_THAT(text, AllOf(HasSubstr("incompatible: self-test case expects PASS, got FAIL"),
                            HasSubstr("reason: unsigned evidence"), Not(HasSubstr("missing"))));
  }
}

}  // namespace
}  // namespace lockstep
