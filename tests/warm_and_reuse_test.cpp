#include <algorithm>
#include <random>

#include "base/data/yaml.h"
#include "base/io/digest.h"
#include "base/testing/paths.h"
#include "base/text/text.h"
#include "tests/testing/ampel_fixture.h"

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string MakeEnvelopeWithInvalidSignature(const std::string& statement) {
  return R"({"payloadType": "application/vnd.in-toto+json", "signatures": [{"sig": "AAAA"}], "payload": ")" +
         EncodeBase64(statement) + "\"}";
}

// --warm and --reuse must produce the same results as a run without them. No test measures time.
class WarmAndReuseTest : public test::AmpelTest {
 protected:
  // Returns `field` of each cell in the report, keyed by case and runner.
  std::map<std::string, std::string> ReadCellField(const std::string& field) const {
    const Value json = ReadReport();
    std::map<std::string, std::string> values;
    for (const Value& cell : json["cells"].list()) {
      values[cell["suite"].text() + "/" + cell["case"].text() + " " + cell["runner"].text()] =
          cell[field].text();
    }
    return values;
  }

  // Returns the suites with at least one cell that was executed and not reused.
  std::vector<std::string> ListExecutedSuites() const {
    std::vector<std::string> suites;
    for (const auto& [key, origin] : ReadCellField("origin")) {
      if (origin == "fresh" && ReadCellField("status").at(key) != "skipped")
        AppendUnique(suites, SplitOnce(key, '/').first);
    }
    return suites;
  }

  void ShuffleCases(unsigned seed) const {
    std::mt19937 random(seed);
    for (const auto& entry : fs::recursive_directory_iterator(sandbox.path())) {
      if (entry.path().filename() != ".ptests.yaml") continue;
      Diagnostics diagnostics;
      Value::List cases = YamlDocument(entry.path(), diagnostics).root()["tests"].ToValue().list();
      std::ranges::shuffle(cases, random);
      WriteFile(entry.path(), ToJson(Value::Map{{"tests", cases}}));
    }
  }
};

TEST_F(WarmAndReuseTest, WarmWorkersMatchBinariesInAnyCaseOrder) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "tests/testdata/edge_cases");
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/policies");
  // A DSSE envelope, shared by cases that verify its signature and cases that do not.
  sandbox.Write("signed/envelope.json",
                MakeEnvelopeWithInvalidSignature(ReadFile(sandbox / "evidence/build.json")));
  sandbox.Write("signed/.ptests.yaml", R"(
shared: &shared {policy: ../inputs/builder.json, attestations: [envelope.json]}
tests:
  - {name: before, <<: *shared, expect: PASS}
  - {name: needs-a-key, <<: *shared, signers: ["key::ed25519::none"], expect: FAIL}
  - {name: after, <<: *shared, expect: PASS}
  - {name: badly-signed-policy, <<: *shared, policy: policy.json, expect: PASS})");
  sandbox.Write("signed/policy.json",
                MakeEnvelopeWithInvalidSignature(R"({"_type": "https://in-toto.io/Statement/v1",
      "predicateType": "https://carabiner.dev/ampel/policy/v0.0.1",
      "predicate": {"tenets": [{"code": "true"}]}})"));
  sandbox.Write("lockstep.yaml", "pass-env: [LOCKSTEP_KEEP_NOTHING]");
  RunSuites(kRunners, {{"LOCKSTEP_KEEP_NOTHING", "1"}});
  const auto statuses = ReadCellField("status");
  const auto results = ReadCellField("actual");
  EXPECT_THAT(ReadCellField("reason").at("signed/badly-signed-policy head"),
              HasSubstr("signature verification failed"));
  for (unsigned seed = 0; seed < 3; ++seed) {
    ShuffleCases(seed);
    // A warning would mean that a binary contradicted its warm worker.
    EXPECT_THAT(RunSuites(kRunners, {{"LOCKSTEP_WARM", "1"}, {"LOCKSTEP_JOBS", "1"}}).err,
                Not(HasSubstr("warning")));
    EXPECT_EQ(ReadCellField("status"), statuses);
    EXPECT_EQ(ReadCellField("actual"), results);
  }
  const auto origins = ReadCellField("origin");
  EXPECT_EQ(origins.at("context/list-value v1.3.0"), "warm");
  EXPECT_EQ(origins.at("verdicts/softfail-is-not-pass v1.3.1"), "fresh");
  // This cell is ok, but differs from the cell on v1.3.1.
  EXPECT_EQ(origins.at("verdicts/unenforced-group v1.3.0"), "fresh");
}

TEST_F(WarmAndReuseTest, RerunsOnlyCasesOfEditedPolicyAndVolatileCases) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/policies");
  const fs::path release_suite = sandbox / "release/.ptests.yaml";
  WriteFile(release_suite, ReplaceAll(ReadFile(release_suite), "attestations: [../evidence/coverage.json]",
                                      "collectors: ['fs:../evidence']"));
  const Environment reuse = {{"LOCKSTEP_REUSE", "1"}};
  RunSuites("", reuse);
  EXPECT_THAT(RunSuites("", reuse).out, HasSubstr("25 ok, 2 skipped; 16 reused"));
  // Cases with a collector are volatile.
  EXPECT_THAT(ListExecutedSuites(), ElementsAre("release"));
  const fs::path policy = sandbox / "provenance/provenance.hjson";
  WriteFile(policy, ReplaceAll(ReadFile(policy), "heads/main", "heads/mane"));
  EXPECT_EQ(RunSuites("", reuse).exit_code, 1);
  EXPECT_THAT(ListExecutedSuites(), ElementsAre("provenance", "release"));
  RunSuites("");
  EXPECT_THAT(ListExecutedSuites(), ElementsAre("provenance", "release", "vulnerabilities"));
}

TEST_F(WarmAndReuseTest, DoesNotReuseWorkerOutcomeForBinary) {
  WriteSingleCaseSuite("{ tenets: [{ code: 'true' }] }", "expect: PASS");
  const Environment warm_and_reuse = {{"LOCKSTEP_REUSE", "1"}, {"LOCKSTEP_WARM", "1"}};
  RunSuites("v1.3.3", warm_and_reuse);
  EXPECT_THAT(RunSuites("v1.3.3", warm_and_reuse).out, HasSubstr("1 ok; 1 reused-warm"));
  EXPECT_THAT(RunSuites("v1.3.3", {{"LOCKSTEP_REUSE", "1"}}).out, HasSubstr("1 ok ("));
}

TEST_F(WarmAndReuseTest, DoesNotReuseOutcomesOfRunnerWithArguments) {
  WriteSingleCaseSuite("{ tenets: [{ code: 'true' }] }", "expect: PASS");
  sandbox.Write("lockstep.yaml", "runners: [{name: custom, spec: v1.3.3, args: [--log-level=error]}]");
  RunSuites("custom", {{"LOCKSTEP_REUSE", "1"}});
  EXPECT_THAT(RunSuites("custom", {{"LOCKSTEP_REUSE", "1"}}).out, HasSubstr("1 ok ("));
}

TEST_F(WarmAndReuseTest, DoesNotReuseTimeoutsOrClockDependentOutcomes) {
  const Environment reuse = {{"LOCKSTEP_REUSE", "1"}};
  WriteSingleCaseSuite(MakeLongRunningPolicy(), "expect: PASS, timeout: 200ms");
  RunSuites("v1.3.3", reuse);
  EXPECT_THAT(RunSuites("v1.3.3", reuse).out, HasSubstr("1 error ("));
  WriteSingleCaseSuite("{ meta: { expiration: '2999-01-01T00:00:00Z' }, tenets: [{ code: 'true' }] }",
                       "expect: PASS");
  RunSuites("v1.3.3", reuse);
  EXPECT_THAT(RunSuites("v1.3.3", reuse).out, HasSubstr("1 ok ("));
  // v1.3.3 has no ampel.started(), but its engine error would be reused like any other.
  WriteSingleCaseSuite("{ tenets: [{ code: 'ampel.started() != null' }] }",
                       "expect: ERROR, reason: undeclared");
  RunSuites("v1.3.3", reuse);
  EXPECT_THAT(RunSuites("v1.3.3", reuse).out, HasSubstr("1 ok ("));
}

}  // namespace
}  // namespace lockstep
