#include <gmock/gmock.h>

#include "base/process/git.h"
#include "base/testing/paths.h"
#include "base/text/text.h"
#include "tests/testing/ampel_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class AuditTest : public test::AmpelTest {
 protected:
  CommandResult RunAudit(const std::string& min_coverage = "0") const {
    return test::RunInDirectory(
        sandbox.path(), {"lockstep", "audit", "--min-coverage", min_coverage, "--report", "json=report.json"},
        {{"LOCKSTEP_RUNNERS", kRunners}});
  }

  // Returns the value of `key` in each item of the report's list `list_key`.
  std::vector<std::string> ReadReportColumn(const std::string& list_key, const std::string& key) const {
    const Value json = ReadReport();
    std::vector<std::string> values;
    for (const Value& item : json[list_key].list()) values.push_back(item[key].text());
    return values;
  }
};

TEST_F(AuditTest, ReportsUncoveredTenetsAndVacuousCases) {
  WriteSingleCaseSuite(
      R"({ id: 'p', predicates: {types: ['https://example.com/build/v1']}, context: {minimum: {default: 0}}
    tenets: [{id: 'enough', code: 'predicate.data.coverage >= context.minimum'}, {id: 'always', code: 'true'}] })",
      "expect: PASS");
  sandbox.Write("lax.hjson", "{ tenets: [{id: 'lax', code: 'true'}] }");
  sandbox.Write("broken.hjson",
                "{ predicates: {types: ['https://example.com/build/v1']}, tenets: [{id: 'typo', code: "
                "'predicate.data.covrage > 1'}] }");
  sandbox.Write(
      "other.hjson",
      "{ predicates: {types: ['https://example.com/other']}, tenets: [{id: 'other', code: 'true'}] }");
  sandbox.Write("more/untested.json", R"({"tenets": [{"code": "true"}]})");
  sandbox.Write("more/truncated.hjson", "{ tenets: [");
  sandbox.Write("more/utf16.hjson", std::string("\xFF\xFEt\0e\0n\0e\0t\0s\0", 14));
  sandbox.Write("more/data.json", R"({"groups": [{"name": "no policy"}]})");
  sandbox.Write(".ptests.yaml", R"(
base: &base {attestations: [build.json]}
tests:
  - {<<: *base, name: passes, policy: policy.hjson, expect: PASS}
  - {<<: *base, name: fails, policy: policy.hjson, context: [{name: minimum, value: 99}], expect: FAIL}
  - {<<: *base, name: ignores-evidence, policy: lax.hjson, expect: PASS}
  - {<<: *base, name: typo, policy: broken.hjson, expect: FAIL}
  - {<<: *base, name: wrong-type, policy: other.hjson, expect: FAIL}
  - {<<: *base, name: states-reason, policy: other.hjson, expect: FAIL, reason: required attestations missing}
  - {<<: *base, name: mismatch, policy: other.hjson, expect: PASS}
)");
  const CommandResult run = RunAudit("25%");
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(ReadReport()["untested"].texts(),
              ElementsAre("more/truncated.hjson", "more/untested.json", "more/utf16.hjson"));
  EXPECT_THAT(ReadReportColumn("never_passed", "id"), ElementsAre("typo", "other"));
  EXPECT_THAT(ReadReportColumn("never_failed", "id"), ElementsAre("typo", "lax", "other", "always"));
  EXPECT_THAT(ReadReportColumn("hollow_failures", "why"),
              ElementsAre("evaluation error", "no evidence matched"));
  EXPECT_THAT(ReadReportColumn("hollow_failures", "case"), ElementsAre("typo", "wrong-type"));
  EXPECT_THAT(ReadReportColumn("hollow_passes", "case"), ElementsAre("ignores-evidence"));
  EXPECT_THAT(ReadReportColumn("failing", "case"), ElementsAre("typo", "mismatch"));
  EXPECT_THAT(run.out, AllOf(HasSubstr("policy.hjson: tenet 2 (always)"), HasSubstr("coverage 25%: 4 of 16"),
                             HasSubstr("Vacuous failures: no policy code decided the verdict (2)")));
  EXPECT_EQ(RunAudit("25.1").exit_code, 1);
}

TEST_F(AuditTest, IdentityFailureAddsNoCoverage) {
  WriteSingleCaseSuite(
      "{ tenets: [{code: 'true'}] }",
      "expect: FAIL, reason: identity, signers: ['sigstore::https://example.com::ci@example.com']");
  const CommandResult run = RunAudit();
  EXPECT_THAT(ReadReportColumn("failing", "case"), IsEmpty()) << run;
  EXPECT_THAT(run.out, HasSubstr("0 of 2 branches"));
}

TEST_F(AuditTest, DistinguishesTenetsWithMissingOrDuplicateIds) {
  WriteSingleCaseSuite(
      R"({ id: 's', policies: [{id: 'p', tenets: [{code: 'true'}]}, {id: 'p', tenets: [{code: 'true'}, {code: 'false'}]}]
    groups: [{id: 'g', blocks: [{policies: [{tenets: [{code: 'true'}]}]}]}] })",
      "expect: FAIL");
  const CommandResult run = RunAudit();
  EXPECT_THAT(run.out, HasSubstr("Never passed (1):\n  policy.hjson: tenet 2 of p#2\n"));
  EXPECT_THAT(run.out, HasSubstr("4 of 8 branches"));
}

// The wrapper emulates a release with `when` and "$/" references, and reports the set as skipped.
TEST_F(AuditTest, SkipAddsNoCoverageAndIsNotAVacuousPass) {
  WriteSingleCaseSuite(R"({id: "s", policies: [{source: {location: {uri: "$/part.hjson"}}}]})",
                       "expect: SKIP");
  sandbox.Write("part.hjson", "{ tenets: [{code: 'true'}] }");
  RunGit(sandbox.path(), {"init", "--quiet"});
  sandbox.WriteScript("ampel", R"sh(
case $* in *policy.hjson*)
  for argument; do
    case $argument in --results-path=*)
      echo '{"predicate": {"status": "SKIP", "eval_results": [{"id": "when", "status": "SKIP"}]}}' > "${argument#*=}"
    esac
  done
  exit
esac
exec )sh" + QuoteArgument(GetReleaseBinary("v1.3.3").native()) +
                                   R"( "$@")");
  const CommandResult run = test::RunInDirectory(
      sandbox.path(), {"lockstep", "audit", "-r", "./ampel", "--report", "json=report.json"});
  ASSERT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(ReadReportColumn("failing", "case"), IsEmpty()) << run;
  EXPECT_EQ(ReadReport()["ways_seen"], 0);
  EXPECT_THAT(ReadReportColumn("never_passed", "file"), ElementsAre("policy.hjson"));
  EXPECT_THAT(ReadReportColumn("hollow_passes", "case"), IsEmpty());
  EXPECT_THAT(ReadReport()["untested"].texts(), ElementsAre("part.hjson"));
}

TEST_F(AuditTest, ExampleHasFullCoverage) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/policies");
  const CommandResult run = RunAudit("100");
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, testing::StartsWith("coverage 100%"));
}

TEST_F(AuditTest, ExpandsPolicyDirectoryAndGivesNoCoverageForExpectSame) {
  sandbox.Write("rules/a.rego", "package a\nallow := true");
  sandbox.Write("unused.rego", "package unused");
  for (const char* file : {"rules/README.md", "rules/LICENSE", "rules/data.json", "README.md"})
    sandbox.Write(file, "{}");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, modules: [rules], query: data.a.allow, expect: SAME}]");
  const CommandResult run = test::RunInDirectory(
      sandbox.path(), {"lockstep", "audit", "--engine", "opa", "-r", "v1.17.0", "-r", "v0.70.0"});
  EXPECT_THAT(run.out, AllOf(HasSubstr("no case (1):\n  unused.rego\n"),
                             HasSubstr("Never passed (1):\n  rules/a.rego"), HasSubstr("coverage 0%")));
}

TEST_F(AuditTest, TreatsMarkedSourceFileAsPolicy) {
  const CommandResult run = test::RunInDirectory(test::GetSourceDirectory() / "examples/marked-policy",
                                                 {"lockstep", "audit", "--min-coverage", "100"});
  EXPECT_EQ(run.exit_code, 0) << run;
}

TEST_F(AuditTest, CountsEachFileAsOneRuleIfEngineReportsNoTrace) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/opa");
  sandbox.Write("unused.rego", "package unused");
  const CommandResult run = test::RunInDirectory(sandbox.path(), {"lockstep", "audit"});
  EXPECT_THAT(run.out, AllOf(HasSubstr("no case (1):\n  unused.rego\n"),
                             HasSubstr("Never failed (2):\n  legacy.rego\n  modern.rego\n")));
}

}  // namespace
}  // namespace lockstep
