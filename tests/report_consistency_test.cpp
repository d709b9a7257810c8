// Checks that every entry point and report format agrees with the documented statuses and exit codes.
#include <format>

#include "base/testing/paths.h"
#include "base/text/text.h"
#include "tests/testing/fake_engine_fixture.h"
#include "tests/testing/report_parsers.h"

namespace lockstep {
namespace {

using test::CommandResult;
using test::Statuses;
using testing::HasSubstr;

struct Scenario {
  std::vector<std::string> cases;
  Statuses cells;
  int exit_code = 0;
  std::string config = "runners: [new=./bin/2.0, old=./bin/1.0]";
  Environment environment;
};

class ReportConsistencyTest : public test::FakeEngineTest {
 protected:
  // Extends the profile so that a number is a value and "unsupported" is an unsupported input, and registers
  // both the CLI and a GoogleTest program with ctest.
  ReportConsistencyTest() {
    sandbox.Write("fake.yaml", ReplaceAll(ReadFile(sandbox / "fake.yaml"), "outcome:\n", R"(outcome:
  - {exit: 0, match: {stdout: '^\d'}, value: stdout}
  - {exit: 0, match: {stdout: unsupported}, unsupported: true}
)"));
    sandbox.Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 4.4)
project(consistency NONE)
enable_testing()
include(${source}/cmake/AddTests.cmake)
add_executable(lockstep::cli IMPORTED)
add_executable(program IMPORTED)
set_target_properties(lockstep::cli PROPERTIES IMPORTED_LOCATION ${built}/bin/lockstep)
set_target_properties(program PROPERTIES IMPORTED_LOCATION ${built}/bin/example_policies)
lockstep_add_tests(command SHARDS 2)
lockstep_add_tests(program SHARDS 2 TARGET program))");
    const CommandResult cmake =
        RunProgram({"cmake", "-B", "build", "-G", "Ninja", "-Dsource=" + test::GetSourceDirectory().string(),
                    "-Dbuilt=" + test::GetBuildDirectory().string()});
    EXPECT_EQ(cmake.exit_code, 0) << cmake;
  }

  void ExpectAgreement(const Scenario& scenario) {
    SCOPED_TRACE(Join(scenario.cases, "; ") + "\n" + scenario.config);
    expected_ = scenario;
    WriteSuite(scenario.cases);
    WriteConfig(scenario.config);
    const bool passes = scenario.exit_code == 0;

    const CommandResult command = RunEntryPoint({"lockstep", "run"});
    EXPECT_EQ(command.exit_code, scenario.exit_code) << command;
    ExpectConsole(command);
    ExpectReports();

    const CommandResult from_main = RunEntryPoint({"example_policies", "--gtest_output=xml:out/gtest.xml"});
    EXPECT_EQ(from_main.exit_code, scenario.exit_code) << from_main;
    ExpectConsole(from_main);
    ExpectReports();
    EXPECT_EQ(test::ParseGoogleTestXmlCells(ReadReport("gtest.xml")), GetExpectedTestResults());
    EXPECT_EQ(!ReadReport("gtest.xml").contains("<failure"), passes);

    const CommandResult inside = RunEntryPoint({"inside_a_test", "--gtest_filter=*.AllVersions"});
    EXPECT_EQ(inside.exit_code, passes ? 0 : 1) << inside;
    ExpectConsole(inside);
    ExpectReports();

    for (const char* test_name : {"command", "program"}) {
      const CommandResult ctest =
          RunEntryPoint({"ctest", "--test-dir", "build", "--no-tests=error", "-j2", "-R", test_name});
      EXPECT_EQ(ctest.exit_code == 0, passes) << ctest;
    }
  }

 private:
  // Deletes the cached durations first, because they would change the order of the cases.
  CommandResult RunEntryPoint(std::vector<std::string> argv) const {
    fs::remove_all(sandbox / "out");
    fs::remove_all(cache / "notes");
    Environment environment = expected_.environment;
    environment["LOCKSTEP_REPORT"] +=
        "json=out/json,junit=out/junit,markdown=out/markdown,github=out/github,html=out/html";
    environment["GITHUB_STEP_SUMMARY"] = sandbox / "out/summary";
    return RunProgram(std::move(argv), environment);
  }

  std::string ReadReport(const std::string& name) const { return ReadFile(sandbox / "out" / name); }
  std::string GetExpectedConclusion() const { return expected_.exit_code == 0 ? "PASSED" : "FAILED"; }

  bool IsFailingStatus(const std::string& status) const {
    if (status == "flaky") return !expected_.environment.contains("LOCKSTEP_ALLOW_FLAKY");
    return status == "mismatch" || status == "error" || status == "stale";
  }

  Statuses GetExpectedTestResults() const {
    Statuses results;
    for (const auto& [key, status] : expected_.cells) {
      results[key] = status == "skipped" || status == "blocked" ? "skipped" : "passed";
      if (IsFailingStatus(status)) results[key] = "failed";
    }
    return results;
  }

  void ExpectConsole(const CommandResult& run) const {
    EXPECT_EQ(test::ParseConsoleCells(run.out), expected_.cells) << run;
    // A suite error is reported on stderr or as a test failure, without a summary.
    if (expected_.exit_code == 2 && expected_.cells.empty()) return;
    EXPECT_THAT("\n" + run.out, HasSubstr("\n" + GetExpectedConclusion() + "  "));
  }

  void ExpectReports() const {
    const bool passes = expected_.exit_code == 0;
    EXPECT_EQ(test::ReadStatuses(sandbox / "out/json"), expected_.cells);
    EXPECT_EQ(ParseJson(ReadReport("json"))["exit_code"], Value(expected_.exit_code));

    EXPECT_EQ(test::ParseJUnitCells(ReadReport("junit")), GetExpectedTestResults());
    EXPECT_EQ(Split(ReadReport("junit"), '\n').at(1).contains(R"(failures="0" errors="0")"), passes);

    EXPECT_EQ(test::ParseHtmlCells(ReadReport("html")), expected_.cells);
    EXPECT_THAT(ReadReport("html"), HasSubstr(GetExpectedConclusion() + "</h1>"));

    for (const char* name : {"markdown", "summary"}) {
      Statuses listed = test::ParseMarkdownCells(ReadReport(name));
      for (const auto& cell : expected_.cells) listed.emplace(cell.first, "ok");
      EXPECT_EQ(listed, expected_.cells) << name;
      EXPECT_THAT(ReadReport(name), testing::StartsWith("## lockstep: " + GetExpectedConclusion()));
    }

    Statuses failing = expected_.cells;
    std::erase_if(failing, [&](const auto& cell) { return !IsFailingStatus(cell.second); });
    EXPECT_EQ(test::ParseAnnotationCells(ReadReport("github")), failing);
    EXPECT_EQ(!ReadReport("github").contains("::error "), passes);
  }

  Scenario expected_;
};

TEST_F(ReportConsistencyTest, FormatsAgreeForEveryExpectationAndOutcome) {
  const std::vector<std::string> expectations = {"PASS", "FAIL", "{value: 1}", "ERROR", "SAME"};
  // clang-format off
  const std::vector<std::pair<std::string, std::vector<std::string>>> table = {
      {"PASS",                {"ok",       "mismatch", "mismatch", "mismatch", "ok"}},
      {"FAIL",                {"mismatch", "ok",       "mismatch", "mismatch", "ok"}},
      {"'1'",                 {"mismatch", "mismatch", "ok",       "mismatch", "ok"}},
      {"'2'",                 {"mismatch", "mismatch", "mismatch", "mismatch", "ok"}},
      {"error",               {"error",    "error",    "error",    "ok",       "ok"}},
      {"crash",               {"error",    "error",    "error",    "error",    "error"}},
      {"hang, timeout: 20ms", {"error",    "error",    "error",    "error",    "error"}},
      {"malformed",           {"error",    "error",    "error",    "error",    "error"}},
      {"unsupported",         {"skipped",  "skipped",  "skipped",  "skipped",  "skipped"}}};
  // clang-format on
  const std::map<std::string, int> exit_codes = {{"ok", 0}, {"mismatch", 1}, {"error", 1}, {"skipped", 4}};
  for (const auto& [outcome, row] : table) {
    for (size_t i = 0; i < expectations.size(); ++i) {
      ExpectAgreement({{std::format("name: a, action: {}, expect: {}", outcome, expectations[i])},
                       {{"a new", row[i]}, {"a old", row[i]}},
                       exit_codes.at(row[i])});
    }
  }
}

TEST_F(ReportConsistencyTest, FormatsAgreeForEveryStatusAndExitCode) {
  const std::string passing_case = "name: a, action: PASS, expect: PASS";
  const std::string differing_case = "name: a, action: new, expect: PASS";
  const std::string flaky_case = "name: a, action: alternate, expect: PASS";
  const std::string failing_case = "name: a, action: FAIL, expect: PASS";
  const std::string single_runner = "runners: [new=./bin/2.0]";
  const std::string missing_runner = "runners: [new=./bin/2.0, absent=./bin/none]";
  const std::string entry = "\n- {case: a, versions: '<2', outcome: FAIL, reason: r}";
  const std::string known_difference = Scenario().config + "\nknown-differences:" + entry;
  const std::string second_entry_id = "lockstep.yaml/known difference a (line 5)";
  fs::create_symlink("/dev/full", sandbox / "full");
  github.Publish({"v1.0"});

  const std::vector<Scenario> table = {
      {{differing_case}, {{"a new", "ok"}, {"a old", "mismatch"}}, 1},
      {{"name: a, action: new, expect: SAME"}, {{"a new", "ok"}, {"a old", "mismatch"}}, 1},
      {{"name: a, action: error, expect: ERROR, reason: other"}, {{"a new", "mismatch"}}, 1, single_runner},
      {{passing_case + ", requires: [modern]"}, {{"a new", "ok"}, {"a old", "skipped"}}, 0},
      {{passing_case + ", requires: [modern]"}, {{"a head", "error"}}, 1, "runners: [head=./bin/1.0]"},
      {{passing_case + ", requires: ['>=9']"}, {{"a head", "skipped"}}, 4, "runners: [head=./bin/2.0]"},
      {{differing_case}, {{"a new", "ok"}, {"a old", "known"}}, 0, known_difference},
      {{passing_case}, {{"a new", "ok"}, {"a old", "stale"}}, 1, known_difference},
      {{"name: a, action: crash, expect: PASS"},
       {{"a new", "error"}, {"a old", "error"}},
       1,
       known_difference},
      {{differing_case},
       {{"a new", "ok"},
        {"a old", "known"},
        {second_entry_id + " new", "stale"},
        {second_entry_id + " old", "stale"}},
       1,
       known_difference + entry},
      {{flaky_case}, {{"a new", "flaky"}}, 1, single_runner, {{"LOCKSTEP_REPEAT", "2"}}},
      {{flaky_case},
       {{"a new", "flaky"}},
       0,
       single_runner,
       {{"LOCKSTEP_RETRIES", "1"}, {"LOCKSTEP_ALLOW_FLAKY", "1"}}},
      {{failing_case, "name: b, action: PASS, expect: PASS"},
       {{"a new", "mismatch"}, {"b new", "blocked"}},
       1,
       single_runner,
       {{"LOCKSTEP_FAIL_FAST", "1"}, {"LOCKSTEP_JOBS", "1"}}},
      {{passing_case}, {{"a new", "ok"}}, 3, missing_runner},
      {{failing_case}, {{"a new", "mismatch"}}, 3, missing_runner},
      {{passing_case}, {}, 3, "runners: [absent=./bin/none]"},
      {{passing_case}, {{"a stable", "ok"}}, 0, ""},
      {{passing_case}, {{"a stable", "ok"}}, 3, "", {{"CI", "true"}}},
      {{passing_case}, {}, 4, single_runner, {{"LOCKSTEP_FILTER", "nothing"}}},
      {{"name: a, action: PASS"}, {}, 2, missing_runner},
      {{passing_case}, {{"a new", "ok"}}, 2, single_runner, {{"LOCKSTEP_REPORT", "json=full,"}}},
      {{failing_case}, {{"a new", "mismatch"}}, 2, missing_runner, {{"LOCKSTEP_REPORT", "json=full,"}}}};
  for (const Scenario& scenario : table) ExpectAgreement(scenario);
}

TEST_F(ReportConsistencyTest, FormatsAgreeForIncompatibleRunner) {
  sandbox.Write("fake.yaml",
                ReadFile(sandbox / "fake.yaml") + "self-test: [{name: canary, action: new, expect: PASS}]\n");
  ExpectAgreement({{"name: a, action: PASS, expect: PASS"}, {{"a new", "ok"}}, 3});
  for (const char* command : {"run", "runners", "lock", "check-runner"}) {
    const CommandResult result = RunProgram({"lockstep", command});
    EXPECT_EQ(result.exit_code, 3) << result;
    EXPECT_THAT(result.out, testing::AllOf(HasSubstr("canary"), HasSubstr("too old"))) << command;
  }
}

}  // namespace
}  // namespace lockstep
