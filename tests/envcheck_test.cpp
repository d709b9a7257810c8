#include <format>

#include <gmock/gmock.h>

#include "base/testing/paths.h"
#include "base/text/text.h"
#include "tests/testing/builtin_profile.h"
#include "tests/testing/test_project.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class EnvcheckTest : public test::ProjectTest {
 protected:
  // Returns the space-separated statuses of the case `name`, in runner order.
  std::string GetRowStatuses(const std::string& name) const {
    const Value json = ReadReport();
    std::vector<std::string> statuses;
    for (const Value& cell : json["cells"].list()) {
      if (cell["case"].text() == name) statuses.push_back(cell["status"].text());
    }
    return Join(statuses, " ");
  }

  // Configures the oldest and the newest API version of each engine.
  void UseBothEngines(const std::string& extra_config = "") const {
    sandbox.Write("lockstep.yaml",
                  "engine: cel-js\nrunners: [2.5.2, 8.0.0, {engine: bufbuild-cel, spec: 0.1.0}, "
                  "{engine: bufbuild-cel, spec: 0.6.2}]\n" +
                      extra_config);
  }

  // Each item of `functions` is a function name and the YAML members of its only overload, whose id is the
  // function name.
  void WriteDeclarations(const std::vector<std::pair<std::string, std::string>>& functions) const {
    std::string text = "decl:\n- {name: nowhere, ident: {}}\n";
    for (const auto& [name, keys] : functions)
      text += std::format("- {{name: '{0}', function: {{overloads: {{overload_id: '{0}', {1}}}}}}}\n", name,
                          keys);
    sandbox.Write("envcheck.yaml", text);
  }
};

TEST_F(EnvcheckTest, ExampleReportsDifferencesAndProbesProvideCapabilities) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/envcheck");
  const CommandResult run = Run({"--report", "html=report.html"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("now accepts: 4.2.4 -> 8.0.0"), HasSubstr("42 ok, 7 skipped, 5 known")));
  EXPECT_EQ(GetRowStatuses("uint/int64_to_uint64"), "ok known ok");
  EXPECT_THAT(ReadFile(sandbox / "report.html"), AllOf(HasSubstr("int64_to_uint64"), HasSubstr("MISSING")));

  EXPECT_THAT(Run({"--filter", "bytes-left"}).out, HasSubstr("needs overload:int64_to_uint64"));
  EXPECT_EQ(GetRowStatuses("bytes-left"), "ok skipped ok");
}

TEST_F(EnvcheckTest, AmpelExampleReportsVersionThatAddedOsv) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/envcheck-ampel");
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, ContainsRegex("osv_vulns .* known: MISSING +now accepts: v1.3.1 -> v1.3.3"));
  EXPECT_EQ(GetRowStatuses("semver.major/semver_major"), "ok ok ok");
}

TEST_F(EnvcheckTest, DistinguishesMissingNamesFromEvaluationErrorsOnAmpel) {
  WriteDeclarations(
      {{"_/_", "params: [int, int]"},
       {"semver.major", "params: [int]"},
       {"@hidden", "params: [int]"},
       {"startsWith", "params: [dyn, dyn], is_instance_function: true, arguments: [dyn(0), dyn(0)]"},
       {"int", "params: [int], arguments: [1/0]"},
       {"size", "params: [string], arguments: ['(']"}});
  EXPECT_EQ(Run({"--runner", "head@v1.3.3", "--runner", "v1.3.1"}).exit_code, 1);
  EXPECT_EQ(GetRowStatuses("_/_/_/_"), "ok ok");
  EXPECT_EQ(GetRowStatuses("nowhere"), "mismatch mismatch");
  EXPECT_EQ(GetRowStatuses("semver.major/semver.major"), "mismatch mismatch");
  EXPECT_EQ(GetRowStatuses("@hidden/@hidden"), "skipped skipped");
  EXPECT_EQ(GetRowStatuses("startsWith/startsWith"), "mismatch mismatch");
  // The argument fails to evaluate on every runner.
  EXPECT_EQ(GetRowStatuses("int/int"), "error skipped");
  EXPECT_EQ(GetRowStatuses("size/size"), "error error");
}

TEST_F(EnvcheckTest, RecognizesMissingNameErrorsOfEachEngine) {
  UseBothEngines("formats: {envcheck: {input: {expr: '{probe}'}, zeros: {timestamp: timestamp(0)}}}");
  WriteDeclarations({{"_+_", "params: [int, string]"},
                     {"size", "params: [int]"},
                     {"shout", "params: [string], is_instance_function: true"},
                     {"_/_", "params: [int, int]"},
                     {"getHours", "params: [timestamp, string], is_instance_function: true"}});
  EXPECT_THAT(Run().out, HasSubstr("the argument timestamp(0) failed"));
  for (const char* name : {"nowhere", "_+_/_+_", "size/size", "shout/shout"})
    EXPECT_EQ(GetRowStatuses(name), "mismatch mismatch mismatch mismatch") << name;
  EXPECT_EQ(GetRowStatuses("_/_/_/_"), "ok ok ok ok");
  EXPECT_EQ(GetRowStatuses("getHours/getHours"), "skipped ok ok ok");
}

TEST_F(EnvcheckTest, CrashOrTimeoutIsNotReportedAsPresent) {
  const std::string handshake = R"(echo '{"protocol": 1, "version": "1"}'; read -r line; )";
  sandbox.Write("profile.yaml", test::ReadProfileWithoutSelfTest("cel-js"));
  sandbox.WriteScript("crashes", handshake + "exit 1");
  sandbox.WriteScript("hangs", handshake + "sleep 60");
  sandbox.Write("lockstep.yaml",
                "engine: profile.yaml\nrunners: [{name: crashes, worker: [./crashes]}, {name: hangs, worker: "
                "[./hangs]}]");
  WriteDeclarations({{"int", "params: [timestamp]"}});
  EXPECT_EQ(Run({"--timeout", "500ms"}).exit_code, 1);
  EXPECT_EQ(GetRowStatuses("nowhere"), "error error");
  EXPECT_EQ(GetRowStatuses("int/int"), "error error");
}

TEST_F(EnvcheckTest, SimpleTestsDistinguishTypesOnEveryEngine) {
  UseBothEngines();
  const auto make_binding_test = [](const std::string& value) {
    return std::format("expr: 'x' bindings {{ key: 'x' value {{ value {{ {0} }} }} }} value {{ {0} }}",
                       value);
  };
  const std::string all_ok = "ok ok ok ok";
  const std::string all_mismatch = "mismatch mismatch mismatch mismatch";
  const std::vector<std::pair<std::string, std::string>> samples = {
      {"expr: '1' value { uint64_value: 1 }", all_mismatch},
      {"expr: '1u' value { int64_value: 1 }", all_mismatch},
      {"expr: '0.0' value { double_value: -0.0 }", all_mismatch},
      {make_binding_test("double_value: -0.0"), all_ok},
      {"expr: '1.0' value { int64_value: 1 }", all_mismatch},
      {R"(expr: 'b"a"' value { string_value: 'a' })", all_mismatch},
      {"expr: '1 +' eval_error {}", all_mismatch},
      {"expr: 'unbound' eval_error {}", all_ok},
      {"expr: 'nope(1)' eval_error {}", all_mismatch},
      {"expr: 'nope(1)' eval_error { errors { message: 'divide by zero' } }", all_mismatch},
      {"expr: '1.nope()' disable_check: true eval_error { errors { message: 'no such overload' } }",
       all_mismatch},
      {"expr: 'nope.abs(1)' eval_error { errors { message: 'overflow' } }", all_mismatch},
      {"expr: 'size(1)' eval_error { errors { message: 'range' } }", all_mismatch},
      {"expr: 'size(1)' eval_error { errors { message: 'no_such_overload' } }", all_ok},
      {"expr: 'nope(1)' eval_error { errors { message: 'unbound function' } }", all_ok},
      {"expr: '1 / 0' eval_error { errors { message: 'other wording' } }", all_ok},
      {"container: 'cel.expr.conformance.proto2' expr: 'TestAllTypes{}.x' eval_error {}",
       "skipped skipped skipped skipped"},
      {"expr: 'cel.expr.conformance.proto3.GlobalEnum.GAZ == 2'", "skipped skipped skipped skipped"},
      {R"(expr: '"TestAllTypes" == ""')", all_mismatch},
      {make_binding_test("double_value: 1e400"), all_ok},
      {"expr: 'type(1)\' value { type_value: 'int' }", all_ok},
      {make_binding_test("uint64_value: 18446744073709551615"), all_ok},
      {make_binding_test("double_value: 123456789012345678901"), all_ok},
      {make_binding_test("double_value: -inf"), all_ok},
      {make_binding_test(R"(list_value { values { bytes_value: '\377\0' } })"), all_ok},
      {make_binding_test("map_value { entries { key { int64_value: 1 } value { bool_value: true } } }"),
       all_ok},
      {"container: 'p' expr: 'x' bindings { key: 'p.x' value { value { bool_value: true } } }",
       "skipped skipped ok ok"},
      {"expr: 'true' check_only: true", "skipped skipped skipped skipped"},
      {"expr: 'null' value { object_value {} }", "skipped skipped skipped skipped"}};
  std::string text;
  for (size_t i = 0; i < samples.size(); ++i)
    text += std::format("section {{ name: 's' test {{ name: '{}' {} }} }}\n", i, samples[i].first);
  sandbox.Write("types.textproto", text);
  const CommandResult run = Run();
  ASSERT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out, HasSubstr("needs the message type cel.expr.conformance.proto2.TestAllTypes"));
  for (size_t i = 0; i < samples.size(); ++i)
    EXPECT_EQ(GetRowStatuses(std::format("s/{}", i)), samples[i].second) << samples[i].first;
}

}  // namespace
}  // namespace lockstep
