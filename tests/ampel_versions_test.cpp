// Tests the support for AMPEL versions after v1.3.3. Each of their changes is reproduced by a shell script
// that wraps the real v1.3.3 binary, or by a patched copy of its module.

#include <format>

#include "base/testing/paths.h"
#include "base/text/text.h"
#include "tests/testing/ampel_fixture.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kCoveragePolicy = R"({ tenets: [{
  predicates: { types: ["https://example.com/build/v1"] }
  code: predicates.exists(p, p.data.coverage > 90.0)
  error: { message: "coverage is too low" } }] })";
constexpr const char* kConditionalPolicy = "{ when: { expression: 'false' }, tenets: [{ code: 'true' }] }";

// Shell code that converts the keys of the result document to camelCase.
constexpr const char* kConvertToCamelCase =
    R"(sed -i -E ':again; s/("[a-zA-Z]+)_([a-z])([a-z_]*":)/\1\u\2\3/; t again' "$results")";

// Shell code that makes the engine admit no evidence, and that rewords its result as v1.3.9 does. A policy
// that demands an identity itself retains the original message, as on v1.3.9.
constexpr const char* kRequireSigner = R"(set -- "$@" --signer=sigstore::https://example.com::nobody)";
constexpr const char* kRewordAsUnverified =
    "grep -q ::nobody \"$results\" && "
    "sed -i 's/attestation identity validation failed/no verified attestations available to evaluate the "
    "policy/' \"$results\"";

class AmpelVersionsTest : public test::AmpelTest {
 protected:
  // Shell code for a wrapper. It can use the path of the result document, `$results`.
  struct Wrapper {
    std::string version = "v1.5.0";
    // Runs once for each `$argument`, and can change it or `continue` to remove it.
    std::string for_each_argument;
    std::string before_engine;
    // Runs if the engine has written a result document.
    std::string after_engine;
  };

  // Writes the wrapper script, and returns its runner spec.
  std::string WriteWrapper(const Wrapper& wrapper) const {
    static const std::string binary = GetReleaseBinary("v1.3.3");
    return sandbox.WriteScript("ampel",
                               std::format(R"sh(
[ "$1" = version ] && echo "GitVersion: {}" && exit
for argument; do
  shift
  case $argument in --results-path=*) results=${{argument#*=}} ;; esac
  {}
  set -- "$@" "$argument"
done
{}
{} "$@"
status=$?
[ -f "$results" ] || exit $status
{}
exit $status)sh",
                                           wrapper.version, wrapper.for_each_argument, wrapper.before_engine,
                                           QuoteArgument(binary), wrapper.after_engine));
  }

  // Writes a suite of `cases`, YAML list items that can merge the anchor `shared`.
  void WriteSuite(const std::string& policy, const std::string& shared_keys, const std::string& cases) const {
    WriteSingleCaseSuite(policy, "");
    sandbox.Write(".ptests.yaml",
                  std::format("shared: &shared {{policy: policy.hjson, {}}}\ntests:{}", shared_keys, cases));
  }
};

TEST_F(AmpelVersionsTest, ExamplePassesWithCamelCaseResultsAndRenamedModule) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/policies");
  const std::string wrapper = WriteWrapper(
      {.after_engine = std::string(kConvertToCamelCase) + R"(; cp "$results" last-result.json)"});
  const test::CommandResult run = RunSuites("head@" + GetRenamedModuleDirectory().string() + "," + wrapper);
  EXPECT_THAT(run.out, HasSubstr("PASSED  9 cases on 2 runners: 18 ok")) << run;
  EXPECT_THAT(ReadFile(sandbox / "last-result.json"), HasSubstr("\"evalResults\""));
}

TEST_F(AmpelVersionsTest, SelfTestDetectsRenamedResultKeysAndMessages) {
  WriteSingleCaseSuite(kCoveragePolicy, "expect: FAIL");
  const std::map<std::string, std::string> failing_case_by_word = {
      {"eval_results", "pass-has-its-assessment"},
      {"policy_set", "set-of-two-fails-with-its-second-policy"},
      {"groups", "set-fails-with-its-group"},
      {"validation", "identity-mismatch-is-vacuous"}};
  for (const auto& [word, failing_case] : failing_case_by_word) {
    const test::CommandResult run =
        RunSuites(WriteWrapper({.after_engine = "sed -i s/" + word + "/renamed/ \"$results\""}));
    EXPECT_EQ(run.exit_code, 3) << run;
    EXPECT_THAT(run.combined_output(), AllOf(HasSubstr("incompatible"), HasSubstr(failing_case)));
  }
}

TEST_F(AmpelVersionsTest, SelfTestDetectsThatUnsignedAttestationsAreNotAdmitted) {
  WriteSingleCaseSuite(kCoveragePolicy, "expect: FAIL");
  const test::CommandResult run =
      RunSuites(WriteWrapper({.before_engine = kRequireSigner, .after_engine = kRewordAsUnverified}));
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(run.combined_output(),
              AllOf(HasSubstr("unsigned-evidence-passes"), HasSubstr("no verified attestations")));
}

TEST_F(AmpelVersionsTest, RecordsVacuousVerdictOnlyIfAnotherRunnerIsOk) {
  WriteSingleCaseSuite("{ tenets: [{ code: 'true' }] }", "expect: PASS");
  const std::string wrapper = WriteWrapper(
      {.for_each_argument = std::format("case $argument in *policy.hjson) {} ;; esac", kRequireSigner)});
  const auto run_record = [&](const std::string& runners) {
    return test::RunInDirectory(sandbox.path(), {"lockstep", "record", "--reason", "accepted"},
                                {{"LOCKSTEP_RUNNERS", runners}});
  };
  const test::CommandResult refused = run_record(wrapper);
  EXPECT_EQ(refused.exit_code, 1) << refused;
  EXPECT_THAT(refused.err, HasSubstr("the verdict is vacuous"));
  EXPECT_FALSE(IsFile(sandbox / "lockstep.yaml"));

  const test::CommandResult recorded = run_record("v1.3.3," + wrapper);
  EXPECT_EQ(recorded.exit_code, 0) << recorded;
  RunSuites("v1.3.3," + wrapper);
  EXPECT_EQ(ReadCellStatuses(), "ok known");
}

TEST_F(AmpelVersionsTest, WorkerSetsOptionsOfCommandLine) {
  const test::Sandbox checkout;
  checkout.CopyFrom(GetModuleDirectory("v1.3.3"));
  const auto insert_after = [&](const std::string& file, const std::string& line, const std::string& code) {
    const std::string source = ReadFile(checkout / file);
    ASSERT_THAT(source, HasSubstr(line));
    checkout.Write(file, ReplaceAll(source, line, line + "\n" + code));
  };
  insert_after("pkg/verifier/options.go", "type VerificationOptions struct {",
               "AdmitUnverified, AllowSkip bool");
  insert_after("pkg/verifier/verifier.go", "subject attestation.Subject,\n) (*papi.Result, error) {", R"(
    if !opts.AdmitUnverified || !opts.AllowSkip {
      return failPolicyWithError(policy, nil, subject, errors.New("an option is not set")), nil
    })");
  WriteSingleCaseSuite(kCoveragePolicy, "expect: FAIL, reason: too low, requires: [allow-skip]");
  const test::CommandResult run = RunSuites("head@" + checkout.path().string());
  EXPECT_EQ(ReadCellStatuses(), "ok") << run;
}

TEST_F(AmpelVersionsTest, SkipIsVerdictAndAllowSkipIsProbed) {
  WriteSuite(kConditionalPolicy, "attestations: [build.json]", R"(
    - {name: a, <<: *shared, expect: SKIP, reason: is false}
    - {name: b, <<: *shared, expect: FAIL})");
  const fs::path skip_result = sandbox.Write("skip.json", R"({"predicate": {"status": "SKIP", "results": [
    {"status": "SKIP", "policy": {"id": "p"}, "eval_results": [
      {"id": "when", "status": "SKIP", "assessment": {"message": "Skipped: condition \"false\" is false"}}]}]}})");
  const test::CommandResult run =
      RunSuites(WriteWrapper({.for_each_argument = R"(case $argument in
        --help) echo --allow-skip ;; --allow-skip) allow_skip=1; continue ;; *policy.hjson) conditional=1 ;; esac)",
                              .before_engine = R"([ "$conditional$allow_skip" = 11 ] && exec cp )" +
                                               skip_result.string() + " \"$results\""}));
  EXPECT_EQ(ReadCellStatuses(), "ok mismatch") << run;
  EXPECT_THAT(run.out, HasSubstr("expected FAIL, got SKIP"));
}

TEST_F(AmpelVersionsTest, SubjectSupportIsProbed) {
  WriteSuite("{ tenets: [{ code: 'true' }] }", "attestations: [build.json], expect: PASS",
             std::format(R"(
    - {{name: a, <<: *shared, subject: 'gitCommit:{}'}}
    - {{name: b, <<: *shared, subject: 'sha256:{}'}}
    - {{name: c, <<: *shared, subject: 'sha256:abc123'}})",
                         std::string(40, 'a'), std::string(64, 'A')));
  // From v1.4.2, any algorithm and upper-case hex are accepted, and the digest length is validated.
  const std::string wrapper = WriteWrapper({.for_each_argument = R"sh(case $argument in
    --subject-hash=sha256:??????) echo 'Error: resolving subject string: invalid subject hash' >&2; exit 1 ;;
    --subject-hash=*) argument=$(echo "$argument" | sed s/gitCommit/sha1/ | tr A-F a-f) ;; esac)sh"});
  const test::CommandResult run = RunSuites("head@v1.3.3,v1.3.3," + wrapper);
  EXPECT_EQ(ReadCellStatuses(), "ok skipped ok ok skipped ok ok ok skipped") << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("needs subject:gitCommit"), HasSubstr("needs subject:any-length")));
}

TEST_F(AmpelVersionsTest, DroppedCollectorEvidenceDoesNotSatisfyExpectFail) {
  WriteSuite(kCoveragePolicy,
             "collectors: ['fs:collected'], expect: FAIL, subject: "
             "'sha256:b3e2087f587654ac1c93325104785b14b1b4033f66016a8d56b67abcc62e0b3d'",
             R"(
    - {name: all-dropped, <<: *shared}
    - {name: some-dropped, <<: *shared, attestations: [build.json], reason: too low}
    - {name: asserts-drop, <<: *shared, reason: no verified attestations}
    - {name: drop-reported-by-engine, <<: *shared, collectors: ['fs:empty']})");
  sandbox.Write("collected/build.json", ReadFile(sandbox / "build.json"));
  CreateDirectories(sandbox / "empty");
  // In the last case, as with a remote collector, only the engine's result shows that evidence was dropped.
  const std::string wrapper =
      WriteWrapper({.for_each_argument = R"(case $argument in
      --attestation=*) explicit=1 ;; --collector=*) [ "$explicit" ] && continue ;; esac)",
                    .before_engine = std::string(R"([ "$explicit" ] || )") + kRequireSigner,
                    .after_engine = kRewordAsUnverified});
  const test::CommandResult run = RunSuites(wrapper);
  EXPECT_EQ(ReadCellStatuses(), "skipped skipped ok mismatch") << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("needs unsigned-evidence:fs"), HasSubstr("no evidence admitted")));
  RunSuites("head@v1.3.3,v1.3.0");
  EXPECT_EQ(ReadCellStatuses(), "ok ok ok ok mismatch mismatch mismatch mismatch");
}

TEST_F(AmpelVersionsTest, DeclaredFloorsSkipOlderVersions) {
  WriteSuite("{ tenets: [{ code: 'true' }] }", "attestations: [build.json], expect: PASS", R"(
    - {name: a, <<: *shared, ampel-version: v1.5.1-0}
    - {name: b, <<: *shared, policy: later.hjson, expect: ERROR, reason: unable to parse})");
  sandbox.Write("later.hjson", "{ meta: { min_ampel_version: 'v1.6' }, tenets: [{ code: 'true' }] }");
  const std::map<std::string, std::string> statuses_by_version = {
      {"v1.5.0", "skipped skipped"},
      {"v1.5.1", "ok skipped"},
      {"v1.5.1-0.20261225000000-0123456789ab", "ok ok"},
      {"devel", "ok ok"}};
  for (const auto& [version, expected] : statuses_by_version) {
    const test::CommandResult run = RunSuites(WriteWrapper({.version = version}));
    EXPECT_EQ(ReadCellStatuses(), expected) << run;
  }
  RunSuites("head@v1.3.3");
  EXPECT_EQ(ReadCellStatuses(), "skipped skipped");
}

TEST_F(AmpelVersionsTest, NewerSyntaxWithoutFloorIsErrorThatNamesFieldAndFloor) {
  const std::map<std::string, std::string> message_by_policy = {
      {kConditionalPolicy, "`when`, which requires AMPEL v1.4.0"},
      {"{ tenets: [{ code: 'ampel.development' }] }", "`ampel-version: v1.4.2`"},
      {"{ id: 's', policies: [{ source: { location: { uri: '$/p.json' } } }] }",
       "`$/`, which requires AMPEL v1.5.1-0"}};
  for (const auto& [policy, message] : message_by_policy) {
    WriteSuite(policy, "attestations: [build.json]", R"(
      - {name: a, <<: *shared, expect: PASS}
      - {name: b, <<: *shared, expect: ERROR})");
    EXPECT_THAT(RunSuites("head@v1.3.3,v1.3.0").out, HasSubstr(message));
    EXPECT_EQ(ReadCellStatuses(), "error error skipped skipped") << policy;
  }
}

}  // namespace
}  // namespace lockstep
