#include <gmock/gmock.h>

#include "base/testing/paths.h"
#include "base/text/text.h"
#include "harness/report/destination.h"
#include "tests/testing/ampel_fixture.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::HasSubstr;

class SupportTest : public test::FakeEngineTest {
 protected:
  SupportTest() { WriteConfig(""); }

  CommandResult RunSupport() const {
    return RunProgram(
        {"lockstep", "support", "--report", "json=report.json", "--report", "markdown=table.md"});
  }
};

TEST_F(SupportTest, TableListsEachVersionAndMarksMissingOnesUnknown) {
  PublishRelease("1.1");
  github.Publish({"v1.2"});
  PublishRelease("1.3");
  github.Publish({"v1.4", {{"fake", "#!/bin/sh\necho FAIL"}}});
  WriteSuite({"name: 'a|<b>', action: PASS, expect: PASS"});
  EXPECT_EQ(RunSupport().exit_code, 3);
  EXPECT_EQ(ReadFile(sandbox / "table.md"), std::string(kMarkdownMarker) + R"(### .ptests.yaml

| fake | supported | cases |
|---|---|---|
| v2.0 | yes | 1 of 1 correct |
| v1.4 | no | 0 of 1 correct; incorrect on a&#124;&#60;b&#62; |
| v1.3 | yes | 1 of 1 correct |
| v1.2 | unknown | not run: missing |
| v1.1, v1.0 | yes | 1 of 1 correct |

)");
}

TEST_F(SupportTest, DoesNotReportNeededRequirement) {
  WriteSuite({"name: a, action: new, expect: PASS, requires: [modern]"});
  const CommandResult run = RunSupport();
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("| v1.0 | no |"));
  EXPECT_EQ(ReadReport()["missing_requirements"], Value::List{});
  EXPECT_EQ(ReadReport()["unneeded_requirements"], Value::List{});
}

TEST_F(SupportTest, ReportsMissingAndUnneededRequirements) {
  WriteSuite({"name: undeclared, action: new, expect: PASS",
              "name: overdeclared, action: PASS, expect: PASS, requires: [modern]"});
  const CommandResult run = RunSupport();
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out,
              HasSubstr("Missing requirements (1):\n  undeclared on v1.0: expected PASS, got FAIL\n      too "
                        "old\n      fix: add requires: [\">=v2.0\"]"));
  EXPECT_THAT(run.out, HasSubstr("Unneeded requirements (1):\n  overdeclared on v1.0: needs modern"));
  EXPECT_EQ(ReadReport()["missing_requirements"].list().at(0)["subject"], "undeclared");
}

TEST_F(SupportTest, FalseAcceptFailsEvenIfRunSkipsTheCell) {
  github.Publish({"v1.0", {{"fake", "#!/bin/sh\necho PASS"}}});
  WriteSuite({"name: bad, action: FAIL, expect: FAIL, requires: [modern]"});
  EXPECT_EQ(Run().exit_code, 0);
  const CommandResult run = RunSupport();
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("| v1.0 | unsafe | 0 of 1 correct; **accepts** bad |"),
                             HasSubstr("ACCEPTED inputs that must be rejected (1):\n  bad on v1.0")));

  WriteConfig("known-differences: [{case: bad, versions: '<2', outcome: PASS, reason: it is announced}]");
  const CommandResult known = RunSupport();
  EXPECT_EQ(known.exit_code, 0) << known;
  EXPECT_THAT(known.out, AllOf(HasSubstr("| unsafe |"), HasSubstr("it is a known difference")));
}

TEST_F(SupportTest, DisagreementWithoutMajorityIsUnknown) {
  WriteSuite({"name: a, action: new, expect: SAME"});
  const CommandResult run = RunSupport();
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("| v2.0, v1.0 | unknown |"),
                             HasSubstr("a on v1.0, v2.0: the versions disagree")));
}

TEST_F(SupportTest, ReportsCasesWithNoCorrectResult) {
  WriteSuite({"name: typo, action: error, expect: SAME",
              "name: future, action: FAIL, expect: PASS, requires: ['>=18']"});
  const CommandResult run = RunSupport();
  EXPECT_THAT(run.out, AllOf(HasSubstr("| v2.0, v1.0 | no | 0 of 2 correct"),
                             HasSubstr("typo on v1.0, v2.0: every version returns an engine error"),
                             HasSubstr("future on v1.0, v2.0: expected PASS, got FAIL")));
  WriteSuite({"name: typo, action: error, expect: SAME"});
  EXPECT_EQ(RunSupport().exit_code, 4);
}

TEST_F(SupportTest, NeverSuggestsVersionOfAnotherEngineAsRequirement) {
  sandbox.Write("other.yaml", ReplaceAll(ReadFile(sandbox / "fake.yaml"), "name: fake", "name: other"));
  sandbox.WriteScript("other", R"([ "$1" = version ] && echo fake 20.0 || echo PASS)");
  WriteConfig("runners: [v2.0, {name: other, engine: other.yaml, spec: ./other}]");
  WriteSuite({"name: a, action: FAIL, expect: PASS"});
  EXPECT_THAT(RunSupport().out, HasSubstr("no newer version fixes (1)"));
  EXPECT_EQ(ReadReport()["wrong"].list().at(0)["detail"], "expected PASS, got FAIL");
  EXPECT_EQ(ReadReport()["missing_requirements"], Value::List{});
}

TEST_F(SupportTest, ReleaseThatFailsSelfTestIsUnknown) {
  sandbox.Write("fake.yaml",
                ReadFile(sandbox / "fake.yaml") + "self-test: [{name: fails, action: FAIL, expect: FAIL}]\n");
  github.Publish({"v1.5", {{"fake", "#!/bin/sh\necho PASS"}}});
  const CommandResult run = RunSupport();
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(
      ReadFile(sandbox / "table.md"),
      HasSubstr("| v2.0 | yes | 1 of 1 correct |\n| v1.5 | unknown | not run: failed the self-test |\n"));
  EXPECT_THAT(run.out,
              HasSubstr("runner v1.5 is incompatible: self-test case \"fails\" expects FAIL, got PASS"));
}

TEST_F(SupportTest, FieldThatCallDoesNotPassIsUnknownInSupportBisectAndShrink) {
  const std::string profile = ReadFile(sandbox / "fake.yaml");
  WriteSuite({"name: a, action: PASS, file: fake.yaml, expect: PASS, requires: [modern]"});
  sandbox.Write("fake.yaml", ReplaceAll(profile, R"("{file}")", R"({if: modern, then: ["{file}"]})"));
  const CommandResult run = RunSupport();
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("| v2.0 | yes |"),
                             HasSubstr("| v1.0 | unknown | not run: lockstep cannot pass the input |"),
                             HasSubstr(R"(a on v1.0: needs the field "file")")));
  EXPECT_EQ(ReadReport()["unneeded_requirements"], Value::List{});
  EXPECT_THAT(RunProgram({"lockstep", "bisect", "a"}).out, HasSubstr("it is unknown whether it changes"));
  EXPECT_THAT(RunProgram({"lockstep", "shrink", "a", "-r", "v1.0", "-r", "v2.0"}).out,
              HasSubstr("it is unknown whether it has a difference"));
}

TEST(WasmSupportTest, ReleaseThatAcceptsInvalidModuleIsUnsafe) {
  const CommandResult run =
      test::RunInDirectory(test::GetSourceDirectory() / "examples/wasm", {"lockstep", "support"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("| 1.0.32 | unsafe |"), HasSubstr("assert&#95;invalid")));
  const CommandResult bisect = test::RunInDirectory(
      test::GetSourceDirectory() / "examples/wasm",
      {"lockstep", "bisect", "refusals.wast/5-assert_invalid", "-r", "1.0.32", "-r", "1.0.40"});
  EXPECT_THAT(bisect.out, HasSubstr("between 1.0.32 and 1.0.40: now rejects"));
}

TEST_F(SupportTest, EmptySelectionExitsWith4) {
  EXPECT_EQ(RunProgram({"lockstep", "support", "--filter", "no such case"}).exit_code, 4);
}

using AmpelSupportTest = test::AmpelTest;

TEST_F(AmpelSupportTest, ReportsUnusedPluginDeclarationAsUnneededRequirement) {
  WriteSingleCaseSuite("{ meta: {runtime: 'cel@v1?plugin:osv=v1'}, tenets: [{code: 'true'}] }",
                       "expect: PASS");
  const CommandResult run =
      test::RunInDirectory(sandbox.path(), {"lockstep", "support"}, {{"LOCKSTEP_RUNNERS", kRunners}});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(
      run.out,
      AllOf(HasSubstr("### policy.hjson"), HasSubstr("| head (v1.3.3), v1.3.3, v1.3.1, v1.3.0 | yes |"),
            HasSubstr("policy.hjson on v1.3.0, v1.3.1: needs plugin:osv@v1, but every result is correct")));
}

TEST_F(AmpelSupportTest, InexpressibleSubjectIsUnknownInSupportAndBisect) {
  sandbox.Write("policy.hjson", "{ tenets: [{code: 'true'}] }");
  sandbox.Write("evidence.json", R"({"_type": "https://in-toto.io/Statement/v1",
    "subject": [{"digest": {"gitCommit": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}}],
    "predicateType": "https://example.com/test", "predicate": {}})");
  sandbox.Write(".ptests.yaml",
                "tests: [{name: a, policy: policy.hjson, attestations: [evidence.json], expect: PASS}]");
  const Environment runners = {{"LOCKSTEP_RUNNERS", "head@v1.3.3,v1.3.3"}};
  const CommandResult support =
      test::RunInDirectory(sandbox.path(), {"lockstep", "support", "--report", "json=report.json"}, runners);
  EXPECT_EQ(support.exit_code, 0) << support;
  EXPECT_THAT(support.out, AllOf(HasSubstr("| head (v1.3.3) | yes |"), HasSubstr("| v1.3.3 | unknown |")));
  EXPECT_EQ(ReadReport()["unknown"].list().at(0)["subject"], "a");
  const CommandResult bisect = test::RunInDirectory(
      sandbox.path(), {"lockstep", "bisect", "a", "--report", "json=report.json"}, runners);
  EXPECT_EQ(bisect.exit_code, 3) << bisect;
  EXPECT_THAT(bisect.out, HasSubstr("v1.3.3: unknown: lockstep cannot pass the input"));
  EXPECT_EQ(ReadReport()["changes"], Value::List{});
}

}  // namespace
}  // namespace lockstep
