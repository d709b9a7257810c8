#include <gmock/gmock.h>

#include "suites/testing/suite_fixture.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = Expectation::Kind;

class PtestsTest : public test::SuiteTest {
 protected:
  PtestsTest() {
    schema = {.fields = {{"query", FieldSchema::Type::kText},
                         {"files", FieldSchema::Type::kFiles, false},
                         {"input", FieldSchema::Type::kValue, false}},
              .verdicts = {"PASS", "FAIL"},
              .returns_values = true,
              .capabilities = {"regex", "plugin:*"}};
  }

  std::string GetSuiteError(const std::string& suite) {
    sandbox.Write(".ptests.yaml", suite);
    return GetLoadError();
  }

  const std::string valid_suite = "tests: [{name: a, query: q, expect: PASS}]";
};

TEST_F(PtestsTest, FindsSuitesInStableOrderAndSkipsGeneratedDirectories) {
  for (const std::string directory : {"b", "a/deep", ".", "a", ".hidden", ".git", "build/copy"})
    sandbox.Write(directory + "/.ptests.yaml", valid_suite);
  sandbox.Write("build/CMakeCache.txt", "");
  fs::create_directory_symlink(sandbox.path(), sandbox / "loop");
  EXPECT_THAT(LoadCaseIds(), ElementsAre("a", ".hidden/a", "a/a", "a/deep/a", "b/a"));
}

TEST_F(PtestsTest, ReportsMisnamedSuiteFile) {
  for (const char* name : {".ptests.yml", "ptests.yaml", "_ptests.yaml", ".PTests.YAML", ".ptest.yaml",
                           ".ptests.yaml ", ".ptests.yaml.txt", ".ptests.yml.txt", "release.ptests.yaml",
                           "release-ptests.yaml", ".release.ptests.yaml", ".ptests2.yaml", ".ptests.ymal",
                           ".ptests", ".ptests.json", ".ptsets.yaml", ".pests.yaml"}) {
    const fs::path file = sandbox.Write(name, valid_suite);
    EXPECT_THAT(GetSuiteError(valid_suite), HasSubstr("rename it to .ptests.yaml")) << name;
    fs::remove(file);
  }
  for (const char* unrelated_name : {".ptests.yaml~", ".ptests.yaml.orig", ".#.ptests.yaml", "._.ptests.yaml",
                                     "httptests.yaml", "run-ptests.yaml"})
    sandbox.Write(unrelated_name, "jobs: {}");
  EXPECT_EQ(GetSuiteError(valid_suite), "no error");
}

TEST_F(PtestsTest, ReportsAnchoredCasesThatTestsDoesNotReference) {
  const std::string anchored_cases = "more:\n  - &b {name: b, query: q, expect: FAIL}\n";
  EXPECT_THAT(GetSuiteError(anchored_cases + "tests: [{name: a, query: q, expect: FAIL}]"),
              HasSubstr("the cases under \"more\" would never run"));
  EXPECT_EQ(GetSuiteError(anchored_cases + "tests: [*b]"), "no error");
}

TEST_F(PtestsTest, ReportsBlankReason) {
  EXPECT_THAT(GetSuiteError("tests: [{name: a, query: q, expect: FAIL, reason: ' '}]"),
              HasSubstr("\"reason\" contains only whitespace"));
}

TEST_F(PtestsTest, ReadsEveryKeyWithAnchorsAndMerges) {
  const std::string data = sandbox.Write("data/in, put.json", "");
  sandbox.Write("s/.ptests.yaml", R"(
shared: &shared {query: 1.10, files: ["../data/in, put.json"]}
tests:
  - <<: *shared
    name: 7
    expect: fail
    reason: because
    requires: [regex, "plugin:x=v2", ">=1.2 <2"]
    timeout: 1m30s
    tags: slow
    input: {n: 1}
    description: ignored
)");
  const Case test = LoadCases().at(0);
  EXPECT_EQ(test.id(), "s/7");
  EXPECT_EQ(test.where.line, 4);
  EXPECT_EQ(
      test.input.fields,
      Value(Value::Map{{"query", "1.10"}, {"files", Value::List(1, data)}, {"input", Value::Map{{"n", 1}}}}));
  EXPECT_THAT(test.input.files, ElementsAre(data));
  EXPECT_EQ(test.expect.verdict + " " + test.expect.reason, "FAIL because");
  EXPECT_THAT(test.requirements, ElementsAre("regex", "plugin:x@v2", ">=1.2 <2"));
  EXPECT_EQ(test.timeout, 90s);
  EXPECT_THAT(test.tags, ElementsAre("slow"));
}

TEST_F(PtestsTest, DistinguishesValueFromValuesAndNull) {
  sandbox.Write(".ptests.yaml", R"(tests:
  - {name: a, query: q, expect: {value: [1, 2]}}
  - {name: b, query: q, expect: {values: [1, 2]}}
  - {name: c, query: q, expect: {value: null}, input: null}
  - {name: d, query: q, expect: Same})");
  const std::vector<Case> cases = LoadCases();
  EXPECT_EQ(Value(cases.at(0).expect.values), ParseJson("[[1, 2]]"));
  EXPECT_EQ(Value(cases.at(1).expect.values), ParseJson("[1, 2]"));
  EXPECT_EQ(Value(cases.at(2).expect.values), ParseJson("[null]"));
  EXPECT_TRUE(cases.at(2).input.fields.Find("input"));
  EXPECT_EQ(cases.at(3).expect.kind, Kind::kSame);
}

TEST_F(PtestsTest, ReportsAllErrorsOfAllSuites) {
  sandbox.Write("evidence.json", "");
  sandbox.Write("other/.ptests.yaml", "tests:\n  - name: \"open\n");
  sandbox.Write("third/.ptests.yml", valid_suite);
  EXPECT_THAT(
      GetSuiteError(R"(tests:
  - {name: a, query: q, expect: PASS}
  - {name: a, query: q, expect: PASS}
  - {name: b, qurey: q, expect: PASS}
  - {name: c, query: q, expect: PSAS}
  - {name: d, query: q, expect: PASS, files: [evidnce.json]}
  - {name: e, query: q, expect: PASS, requires: [regexp]}
  - {name: f, query: q, expect: PASS, timeout: soon}
  - {name: g, query: q, expect: PASS, reason: ""}
)"),
      AllOf(HasSubstr(":3: duplicate case name \"a\", first used on line 2"),
            HasSubstr(":4: unknown key \"qurey\"\n  fix: did you mean \"query\"?"),
            HasSubstr(":5: \"expect\" cannot be PSAS\n  fix: did you mean \"PASS\"?"),
            HasSubstr(":6: file \"evidnce.json\" does not exist\n  fix: did you mean \"evidence.json\"?"),
            HasSubstr(":7: the engine's profile declares no capability \"regexp\""),
            HasSubstr(":8: \"soon\" is not a valid duration"), HasSubstr(":9: \"reason\" is empty"),
            HasSubstr("other/.ptests.yaml:3: not valid YAML"),
            HasSubstr("third/.ptests.yml: the file looks like a suite")));
}

TEST_F(PtestsTest, ReportsSuiteWithoutCases) {
  EXPECT_THAT(GetSuiteError(""), HasSubstr("\"tests\" is missing"));
  EXPECT_THAT(GetSuiteError("tests: []"), HasSubstr("\"tests\" is empty"));
  EXPECT_THAT(GetSuiteError("tests:\n  -\n"), HasSubstr("\"tests\" is empty"));
  EXPECT_THAT(GetSuiteError(valid_suite + "\ntest: [{name: lost}]"), HasSubstr("did you mean \"tests\"?"));
}

}  // namespace
}  // namespace lockstep
