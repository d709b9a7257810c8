#include "base/text/text.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using test::Statuses;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class NightlyTest : public test::FakeEngineTest {
 protected:
  void WriteMixedSuites() const {
    for (const std::string directory : {"x", "y"}) {
      std::vector<std::string> cases = {"name: differs, action: new, expect: PASS",
                                        "name: same, action: new, expect: SAME",
                                        "name: modern, action: PASS, expect: PASS, requires: [modern]"};
      for (int i = 0; i < 8; ++i)
        cases.push_back("name: " + std::to_string(i) + ", action: PASS, expect: PASS");
      WriteSuite(cases, directory);
    }
  }

  // Returns the cases, cells, counts and exit code of the report in `file`, with all durations set to 0.
  Value ReadReportWithoutDurations(const std::string& file) const {
    const Value json = ParseJson(ReadFile(sandbox / file));
    Value::List cells = json["cells"].list();
    for (Value& item : cells) item.Set("seconds", 0);
    return Value::List{json["cases"], cells, json["counts"], json["exit_code"]};
  }

  CommandResult RunMerge(std::vector<std::string> files) const {
    files.insert(files.begin(), {"lockstep", "merge", "--report", "json=merged.json"});
    return RunProgram(files);
  }

  const std::string config_prefix = "runners: [new=./bin/2.0, old=./bin/1.0]\nknown-differences:\n";
};

TEST_F(NightlyTest, MergedShardsEqualUnshardedRun) {
  WriteMixedSuites();
  WriteConfig(config_prefix +
              "- {case: x/differs, versions: '<2', outcome: FAIL, reason: r}\n- {case: deleted, runner: old, "
              "outcome: FAIL, reason: r}");
  Run();
  RunProgram({"lockstep", "run", "--shard", "1/4", "--report", "json=1.json"});
  RunProgram({"lockstep", "run", "--report", "json=2.json"}, {{"LOCKSTEP_SHARD", "2/4"}});
  RunProgram({"lockstep", "run", "--report", "json=3.json"},
             {{"GTEST_TOTAL_SHARDS", "4"}, {"GTEST_SHARD_INDEX", "2"}});
  RunProgram({"lockstep", "run", "--report", "json=4.json"},
             {{"TEST_TOTAL_SHARDS", "4"},
              {"TEST_SHARD_INDEX", "3"},
              {"TEST_SHARD_STATUS_FILE", sandbox / "status"}});
  EXPECT_TRUE(IsFile(sandbox / "status"));
  EXPECT_EQ(RunMerge({"3.json", "1.json", "4.json", "2.json"}).exit_code, 1);
  EXPECT_EQ(ReadReportWithoutDurations("merged.json"), ReadReportWithoutDurations("report.json"));

  EXPECT_THAT(RunMerge({"1.json", "2.json", "4.json"}).err, HasSubstr("shard 3/4 is missing"));
  EXPECT_THAT(RunMerge({"1.json", "2.json", "3.json", "4.json", "report.json"}).err,
              HasSubstr("an earlier report already contains"));
  sandbox.Write("2.json",
                ReplaceAll(ReadFile(sandbox / "2.json"), "\"complete\": true", "\"complete\": false"));
  EXPECT_THAT(RunMerge({"1.json", "2.json", "3.json", "4.json"}).err,
              HasSubstr("2.json: this report is incomplete"));
  Run({"--shard", "2/4", "--filter", "x/"});
  EXPECT_THAT(RunMerge({"1.json", "report.json", "3.json", "4.json"}).err,
              HasSubstr("has different cases or input files"));
}

TEST_F(NightlyTest, MatrixJobsUseVersionsResolvedByMatrix) {
  WriteMixedSuites();
  WriteConfig("");
  Run();
  const Value matrix = ParseJson(RunProgram({"lockstep", "matrix"}).out);
  PublishRelease("3.0");
  fs::remove_all(cache / "notes");
  for (const Value& job : matrix["include"].list()) {
    RunProgram({"lockstep", "run", "--only", job["name"].text(), "--shard", job["shard"].text(), "--report",
                "json=" + job["name"].text()},
               {{"LOCKSTEP_RUNNERS", job["runners"].text()}});
  }
  EXPECT_THAT(RunMerge({"stable", "eol"}).out, HasSubstr("now accepts: eol -> stable"));
  EXPECT_EQ(ReadReportWithoutDurations("merged.json"), ReadReportWithoutDurations("report.json"));
  EXPECT_THAT(RunMerge({"stable"}).err, HasSubstr("23 of the 23 cells on runner eol are missing"));
  Run({"--only", "eol"});
  EXPECT_THAT(RunMerge({"stable", "report.json"}).err,
              HasSubstr("runner stable is v3.0 here, but v2.0 in an earlier report"));
}

TEST_F(NightlyTest, ShardsFailIfNoShardCanRunAnyCase) {
  WriteSuite({"name: a, action: PASS, expect: PASS, requires: ['>=9']"});
  for (const char* shard : {"1/2", "2/2"}) EXPECT_EQ(Run({"--shard", shard}).exit_code, 4) << shard;
  WriteSuite({"name: a, action: PASS, expect: PASS"});
  for (const char* shard : {"1/2", "2/2"}) EXPECT_EQ(Run({"--shard", shard}).exit_code, 0) << shard;
}

TEST_F(NightlyTest, VersionFloorUnmetOnAllRunnersRemainsSkipAfterMerge) {
  WriteConfig("runners: [head=./bin/2.0, old=./bin/1.0]");
  WriteSuite(
      {"name: a, action: PASS, expect: PASS", "name: b, action: PASS, expect: PASS, requires: ['>=9']"});
  for (const std::string runner : {"head", "old"})
    RunProgram({"lockstep", "run", "--only", runner, "--report", "json=" + runner});
  const CommandResult merge = RunMerge({"head", "old"});
  EXPECT_EQ(merge.exit_code, 0) << merge;
  EXPECT_EQ(test::ReadStatuses(sandbox / "merged.json"),
            (Statuses{{"a head", "ok"}, {"a old", "ok"}, {"b head", "skipped"}, {"b old", "skipped"}}));
}

TEST_F(NightlyTest, MergeRejectsReportsWithDifferentInputFiles) {
  // Files inside the cache directory are excluded from the plan's digest. A file whose path merely has that
  // directory's path as a prefix is included.
  environment_variables["LOCKSTEP_CACHE_DIR"] = sandbox / "evid";
  WriteSuite({"name: a, action: PASS, file: evidence, expect: PASS"});
  for (const std::string runner : {"new", "old"}) {
    sandbox.Write("evidence", runner);
    RunProgram({"lockstep", "run", "--only", runner, "--report", "json=" + runner});
  }
  EXPECT_THAT(RunMerge({"new", "old"}).err, HasSubstr("has different cases or input files"));
}

TEST_F(NightlyTest, MergeRejectsReportsWithDifferentConfiguration) {
  for (const std::string runner : {"new", "old"}) {
    sandbox.Write("lockstep.yaml", ReadFile(sandbox / "lockstep.yaml") + "\n# " + runner);
    RunProgram({"lockstep", "run", "--only", runner, "--report", "json=" + runner});
  }
  EXPECT_THAT(RunMerge({"new", "old"}).err, HasSubstr("has different cases or input files"));
}

TEST_F(NightlyTest, MatrixJobRetainsRunnerSettings) {
  WriteConfig("runners: [{spec: ./bin/2.0, env: {FAKE_VERDICT: PASS}}]");
  WriteSuite({"name: a, action: env, expect: PASS"});
  const Value matrix = ParseJson(RunProgram({"lockstep", "matrix"}).out);
  EXPECT_EQ(Run({}, {{"LOCKSTEP_RUNNERS", matrix["include"].list().at(0)["runners"].text()}}).exit_code, 0);
}

TEST_F(NightlyTest, RecordEscapesGlobCharactersInCaseName) {
  WriteSuite({"name: 'a*', action: FAIL, expect: PASS", "name: ab, action: PASS, expect: PASS"});
  RunProgram({"lockstep", "record", "--reason", "r"});
  EXPECT_EQ(Run().exit_code, 0);
}

TEST_F(NightlyTest, StaleKnownDifferenceFailsRun) {
  WriteSuite({"name: a, action: new, expect: PASS"});
  WriteConfig(
      config_prefix +
      "- {case: '*', versions: '<2', outcome: fail, reason: fixed in 2.0, link: 'https://example.com/1'}");
  EXPECT_EQ(Run().exit_code, 0);
  EXPECT_EQ(ReadReportCell("a old")["note"], Value("fixed in 2.0 (https://example.com/1)"));
  WriteSuite({"name: a, action: PASS, expect: PASS"});
  EXPECT_EQ(Run().exit_code, 1);
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"a new", "ok"}, {"a old", "stale"}}));
  WriteConfig(config_prefix + "- {case: b, runner: old, outcome: FAIL, reason: r}");
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(
      run.out,
      HasSubstr("lockstep.yaml:4\n  stale on new (2.0), old (1.0): this known difference matches no case"));
}

TEST_F(NightlyTest, KnownDifferenceShadowedByEarlierEntriesIsStale) {
  WriteSuite({"name: a, action: new, expect: PASS", "name: b, action: new, expect: PASS"});
  const auto run_with_entries = [&](const std::string& first, const std::string& second) {
    WriteConfig(config_prefix + "- {" + first + ", outcome: FAIL, reason: r}\n- {" + second +
                ", outcome: FAIL, reason: r}");
    return Run();
  };
  EXPECT_THAT(run_with_entries("case: '*', versions: '<2'", "case: a, versions: '1.0'").out,
              HasSubstr("is shadowed by the entry on line 4"));
  EXPECT_EQ(run_with_entries("case: '*', runner: old", "case: b, runner: old").exit_code, 1);
  EXPECT_EQ(run_with_entries("case: a, versions: '<2'", "case: '*', versions: '<2'").exit_code, 0);
  EXPECT_EQ(run_with_entries("case: '*', versions: '1.0'", "case: '*', versions: '<2'").exit_code, 0);
}

TEST_F(NightlyTest, RecordAddsEntriesAndPreservesComments) {
  WriteSuite({"name: a, action: new, expect: PASS", "name: b, action: error, expect: PASS"});
  const std::string prefix = "# comment\r\nengine: fake.yaml\r\nknown-differences:  # list\r\n";
  const std::string suffix =
      "    # why\r\n    - {case: a, runner: old, outcome: FAIL, reason: r}\r\nrunners: [new=./bin/2.0, "
      "old=./bin/1.0] # end\r\n";
  sandbox.Write("lockstep.yaml", prefix + suffix);
  const CommandResult record = RunProgram({"lockstep", "record", "--reason", "not: yet"});
  EXPECT_EQ(record.exit_code, 0) << record;
  EXPECT_EQ(ReadFile(sandbox / "lockstep.yaml"),
            prefix +
                "    - case: \"b\"\r\n      versions: \"2.0 || 1.0\"\r\n    "
                "  outcome: \"ERROR\"\r\n      reason: \"not: yet\"\r\n" +
                suffix);
  EXPECT_EQ(Run().exit_code, 0);
  const char* const multiline_list =
      "known-differences: # [comment]\n  [\n"
      "    {case: a, runner: '1.0', outcome: FAIL, reason: r},\n  ]";
  for (const char* list :
       {"", "known-differences: []", "known-differences:", "known-differences: [ # none\n]",
        "known-differences: [{case: a, runner: '1.0', outcome: FAIL, reason: r}] # comment",
        multiline_list}) {
    WriteConfig("runners: [./bin/1.0]\n" + std::string(list));
    RunProgram({"lockstep", "record", "--reason", "r"});
    EXPECT_EQ(Run().exit_code, 0) << list;
  }
}

TEST_F(NightlyTest, CompareListsNewFixedAddedAndRemovedCells) {
  WriteConfig("runners: [r=./bin/1.0]");
  WriteSuite({"name: regressed, action: new, expect: FAIL", "name: repaired, action: new, expect: PASS",
              "name: deleted, action: PASS, expect: PASS"});
  RunProgram({"lockstep", "run", "--report", "json=old.json"});
  WriteSuite({"name: regressed, action: new, expect: FAIL", "name: repaired, action: new, expect: PASS",
              "name: created, action: PASS, expect: PASS"});
  Run({"-r", "r=./bin/2.0"});
  const CommandResult compare = RunProgram({"lockstep", "compare", "old.json", "report.json"});
  EXPECT_EQ(compare.exit_code, 1);
  EXPECT_THAT(
      compare.out,
      AllOf(StartsWith("runner r changed from 1.0 to 2.0"),
            HasSubstr("new failures:\n  regressed  r (2.0)  ok (FAIL) -> mismatch (PASS), now accepts"),
            HasSubstr("fixed:\n  repaired"), HasSubstr("added:\n  created"),
            HasSubstr("removed:\n  deleted")));
  EXPECT_EQ(RunProgram({"lockstep", "compare", "old.json", "old.json"}).exit_code, 0);
  EXPECT_THAT(RunProgram({"lockstep", "report", "old.json", "--report", "markdown=-"}).out,
              StartsWith("## lockstep: FAILED"));
}

}  // namespace
}  // namespace lockstep
