#include <format>
#include <set>

#include <gmock/gmock.h>

#include "base/data/yaml.h"
#include "base/testing/paths.h"
#include "fetch/sources/assets.h"
#include "tests/testing/builtin_profile.h"
#include "tests/testing/test_project.h"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class LosslessValuesTest : public ProjectTest {
 protected:
  // Configures the runners "old" and "new", which evaluate the field of the same name as a shell script.
  void WriteShellEngine(const std::string& outcome_rules) const {
    sandbox.Write("engine.yaml",
                  "{name: shell, fields: {old: text, new: text}, call: ['{old}', '{new}'], outcome: " +
                      outcome_rules + "}");
    sandbox.WriteScript("old", R"(eval "$1")");
    sandbox.WriteScript("new", R"(eval "$2")");
    sandbox.Write("lockstep.yaml", "{engine: engine.yaml, runners: [./old, ./new]}");
  }

  // Returns the names of the cases in report.json that have a cell whose status is not ok.
  std::set<std::string> ListFailedCases() const {
    std::set<std::string> names;
    for (const auto& [key, status] : ReadReportStatuses()) {
      if (status != "ok") names.insert(key.substr(0, key.find(' ')));
    }
    return names;
  }

  // Merges report.json into itself, so that every cell is judged again from the stored values.
  void MergeReport() const {
    fs::rename(sandbox / "report.json", sandbox / "shard.json");
    const CommandResult merge =
        RunProgram({"lockstep", "merge", "shard.json", "--report", "json=report.json"});
    EXPECT_EQ(merge.exit_code, 1) << merge;
  }
};

TEST_F(LosslessValuesTest, LinkedLibraryAndMergePreserveValuesThatJsonCannotRepresent) {
  sandbox.Write("engine.yaml",
                "{name: values, fields: {operation: text, argument: 'value?', file: 'file?'}}");
  sandbox.Write("lockstep.yaml", "{engine: engine.yaml, runners: [head]}");
  sandbox.Write(".ptests.yaml", R"(tests:
  - {name: nan-is-null, operation: nan, expect: {value: null}}
  - {name: infinity-is-null, operation: infinity, expect: {value: null}}
  - {name: bytes-are-text, operation: bytes, expect: {value: aGk=}}
  - {name: latin1-is-replaced, operation: latin1, expect: {value: "caf\uFFFD"}}
  - {name: infinite-input-is-null, operation: is-null, argument: .inf, expect: {value: true}}
  - {name: nan, operation: nan, expect: {value: .nan}}
  - {name: bytes, operation: bytes, expect: {value: !!binary aGk=}}
  - {name: latin1, operation: latin1, expect: {value: !base64-text Y2Fm6Q==}}
  - {name: double, operation: double, argument: 0.10, expect: {value: 0.1}}
  - {name: spelling, operation: to-json, argument: 2.50, expect: {value: "2.50"}}
  - {name: files, operation: count-files, file: engine.yaml, expect: {value: 1}}
  - {name: echo, operation: echo, argument: &input [-.inf, !!binary aGk=, $NaN], expect: {value: *input}})");
  RunProgram({"faulty_library"}, {{"LOCKSTEP_REPORT", "json=report.json"}});
  EXPECT_EQ(ReadReportCell("nan-is-null head")["actual"], Value(".nan"));
  const auto is_expected = UnorderedElementsAre("nan-is-null", "infinity-is-null", "bytes-are-text",
                                                "latin1-is-replaced", "infinite-input-is-null");
  EXPECT_THAT(ListFailedCases(), is_expected);
  EXPECT_TRUE(MatchesSchema(ReadReport(), GetSourceDirectory() / "schemas/report.schema.json"));
  MergeReport();
  EXPECT_THAT(ListFailedCases(), is_expected);
}

TEST_F(LosslessValuesTest, WorkerReceivesUnrepresentableInputOnlyIfItAcceptsTags) {
  sandbox.Write("engine.yaml", "{name: echo, fields: {value: value}}");
  sandbox.WriteScript("worker", R"(echo "{\"protocol\": 1, \"version\": \"1\", \"tagged\": $1}"
exec sed -u 's/"input":{\(.*[^}]\)},"files":\[\]/\1/')");
  sandbox.Write("lockstep.yaml", R"(engine: engine.yaml
runners: [{name: plain, worker: [./worker, "false"]}, {name: tagged, worker: [./worker, "true"]}])");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, value: .nan, expect: {value: .nan}}]");
  EXPECT_THAT(Run().out, HasSubstr("the input contains .nan"));
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"a plain", "error"}, {"a tagged", "ok"}}));
}

TEST_F(LosslessValuesTest, SameComparesExactNumbersDuplicateKeysAndOutputBeforeError) {
  WriteShellEngine(
      "[{exit: 0, value: stdout}, {exit: 1, error: run}, {exit: 2, match: {stdout: 'error: (.*)'}, error: "
      "run}]");
  sandbox.Write(".ptests.yaml", R"(tests:
  - {name: fraction, old: echo 9007199254740992, new: echo 9007199254740993.0, expect: SAME}
  - {name: duplicate, old: 'echo {\"a\":1\,\"a\":2}', new: 'echo {\"a\":2}', expect: SAME}
  - {name: partial, old: echo 1; exit 1, new: exit 1, expect: SAME}
  - {name: malformed, old: 'echo [1; exit 1', new: 'echo [2; exit 1', expect: SAME}
  - {name: before-message, old: 'echo 1; echo error: a; exit 2', new: 'echo error: a; exit 2', expect: SAME}
  - {name: message, old: 'echo 1; echo error: a; exit 2', new: 'echo 1; echo error: b; exit 2', expect: SAME}
  - {name: spelling, old: echo 2.50, new: echo 25e-1, expect: SAME})");
  EXPECT_THAT(Run().out, HasSubstr(R"(with {"values":[1]})"));
  const auto is_expected =
      UnorderedElementsAre("fraction", "duplicate", "partial", "malformed", "before-message");
  EXPECT_THAT(ListFailedCases(), is_expected);
  MergeReport();
  EXPECT_THAT(ListFailedCases(), is_expected);
}

TEST_F(LosslessValuesTest, FinalNewlineIsComparedBetweenRunnersButNotWithExpectation) {
  WriteShellEngine("[{exit: 0, text: stdout}]");
  sandbox.Write(".ptests.yaml", R"(tests:
  - {name: same, old: echo a, new: printf a, expect: SAME}
  - {name: value, old: echo a, new: printf a, expect: {value: a}})");
  Run();
  EXPECT_THAT(ListFailedCases(), UnorderedElementsAre("same"));
}

TEST_F(LosslessValuesTest, JqReceivesFilterAndInputUnchanged) {
  sandbox.Write("lockstep.yaml", "{engine: jq, runners: [1.6, 1.7.1, 1.8.1]}");
  sandbox.Write(".ptests.yaml", std::format(R"(tests:
  - {{name: literal, filter: tojson, input: 2.50, expect: SAME}}
  - {{name: partial, filter: '[limit(0; 7)], error("x")', expect: SAME}}
  - {{name: bytes, filter: ., input: !!binary aGk=, expect: {{value: aGk=}}}}
  - {{name: column, filter: $x, expect: ERROR}}
  - {{name: dash, filter: -length, input: [1], expect: {{value: -1}}}}
  - {{name: non-finite, filter: 'map(isnan or isinfinite)', input: [.nan, -.inf], expect: {{value: [true, true]}}}}
  - {{name: unparsable, filter: "null", input: {}{}, expect: ERROR, reason: parse error}})",
                                            std::string(300, '['), std::string(300, ']')));
  Run();
  const Statuses statuses = ReadReportStatuses();
  EXPECT_THAT(ReadReportCell("column 1.8.1")["reason"].text(), HasSubstr("line 1, column 1"));
  EXPECT_EQ(ReadReportCell("literal 1.8.1")["values"], Value(Value::List{"2.50"}));
  EXPECT_EQ(statuses.at("unparsable 1.6"), "ok");
  EXPECT_EQ(statuses.at("unparsable 1.7.1"), "ok");
  // jq 1.8 parses deeper input.
  EXPECT_THAT(ListFailedCases(), UnorderedElementsAre("literal", "partial", "bytes", "unparsable"));
}

TEST_F(LosslessValuesTest, OpaComparesBindingsAndLoadsPathWithColon) {
  sandbox.Write("lockstep.yaml", "{engine: opa, runners: [v0.70.0, v1.17.0]}");
  sandbox.Write("scan 10:30%.json", R"({"k": 1})");
  sandbox.Write(".ptests.yaml", R"(tests:
  - {name: bindings, query: "x := opa.runtime().version", expect: SAME}
  - {name: non-finite, query: input, input: .inf, expect: {value: null}}
  - {name: expression, query: "x := 1", expect: {value: true}}
  - {name: colon, query: data.k, data: ["scan 10:30%.json"], expect: {value: 1}})");
  EXPECT_THAT(Run().out, AllOf(HasSubstr("bindings"), HasSubstr("the input contains .inf")));
  EXPECT_THAT(ListFailedCases(), UnorderedElementsAre("bindings", "non-finite"));
}

TEST_F(LosslessValuesTest, OpaInternalAndCancellationErrorsAreCrashes) {
  sandbox.Write("engine.yaml", ReadProfileWithoutSelfTest("opa"));
  sandbox.WriteScript("opa", R"(for query; do :; done
printf '{"errors": [{"code": "eval_type_error", "message": "a"}, {"code": "%s", "message": "b"}]}' "$query"
exit 2)");
  sandbox.Write("lockstep.yaml", "{engine: engine.yaml, runners: [./opa]}");
  sandbox.Write(".ptests.yaml", R"(tests:
  - {name: internal, query: eval_internal_error, expect: ERROR}
  - {name: cancel, query: eval_cancel_error, expect: ERROR}
  - {name: conflict, query: eval_conflict_error, expect: ERROR})");
  Run();
  EXPECT_THAT(ListFailedCases(), UnorderedElementsAre("internal", "cancel"));
}

TEST(OpaProfileTest, SelectsStaticAssetOnlyWhereItIsPublished) {
  Diagnostics diagnostics;
  const YamlDocument profile(GetSourceDirectory() / "engines/opa/profile.yaml", diagnostics);
  const AssetTemplates assets(profile.root()["sources"].GetItems().at(0), "asset", {"github"}, {});
  EXPECT_EQ(assets.GetAsset("0.29.3", "linux-amd64").name, "opa_linux_amd64");
  EXPECT_EQ(assets.GetAsset("0.29.4", "linux-amd64").name, "opa_linux_amd64_static");
  EXPECT_EQ(assets.GetAsset("1.17.0", "darwin-amd64").name, "opa_darwin_amd64");
}

TEST_F(LosslessValuesTest, RejectsNullElementInListOfTexts) {
  sandbox.Write("engine.yaml", "{name: echo, fields: {arguments: texts}}");
  sandbox.Write("lockstep.yaml", "{engine: engine.yaml}");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, arguments: [a, null], expect: SAME}]");
  EXPECT_THAT(RunProgram({"lockstep", "list"}).err, HasSubstr(R"("arguments" has a null element)"));
}

// The limit, in KiB, is less than two unpacked copies of the 2 MB list.
TEST(LargeResultNoSanitizerTest, ComparesLargeListWithinMemoryLimit) {
  const TestProject project;
  project.sandbox.Write(
      "engine.yaml",
      "{name: cat, fields: {file: file}, call: ['{file}'], outcome: [{exit: 0, value: stdout}]}");
  project.sandbox.Write(
      "lockstep.yaml",
      "{engine: engine.yaml, runners: [{name: a, spec: /bin/cat}, {name: b, spec: /bin/cat}]}");
  project.sandbox.Write(".ptests.yaml", "tests: [{name: a, file: list.json, expect: SAME}]");
  std::string list = "[0";
  for (int i = 0; i < 1'000'000; ++i) list += ",0";
  project.sandbox.Write("list.json", list + "]");
  const std::string script =
      "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr); "
      "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
  const CommandResult run =
      project.RunProgram({"python3", "-c", script, project.MakeCommand({"lockstep"}).argv.front(), "run"});
  ASSERT_EQ(run.exit_code, 0) << run;
  EXPECT_LT(std::stoi(run.out), 70'000);
}

}  // namespace
}  // namespace lockstep::test
