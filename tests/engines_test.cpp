#include <gmock/gmock.h>

#include "base/data/yaml.h"
#include "base/testing/paths.h"
#include "base/text/text.h"
#include "harness/testing/programs.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::HasSubstr;

class EnginesTest : public testing::Test {
 protected:
  CommandResult RunLockstep(std::vector<std::string> argv) const {
    argv.insert(argv.begin(), "lockstep");
    return test::RunInDirectory(sandbox.path(), argv);
  }

  // Locks, checks and runs a copy of `example` offline. Returns the stdout of the run.
  std::string RunLockedExample(const std::string& example) const {
    sandbox.CopyFrom(test::GetSourceDirectory() / "examples" / example);
    const CommandResult lock = RunLockstep({"lock"});
    EXPECT_EQ(lock.exit_code, 0) << lock;
    const CommandResult check = RunLockstep({"check-runner", "--offline"});
    EXPECT_EQ(check.exit_code, 0) << check;
    const CommandResult run = RunLockstep({"run", "--offline"});
    EXPECT_EQ(run.exit_code, 0) << run;
    return run.out;
  }

  static Value ReadYamlFile(const fs::path& file) {
    Diagnostics diagnostics;
    return YamlDocument(file, diagnostics).root().ToValue();
  }

  test::Sandbox sandbox;
};

TEST_F(EnginesTest, ReportsDifferencesBetweenJqReleases) {
  EXPECT_THAT(RunLockedExample("jq"),
              AllOf(HasSubstr("now errors: 1.7.1 -> 1.8.1"), HasSubstr("20 ok, 2 skipped, 2 known")));
}

TEST_F(EnginesTest, RecordsJqNumbersOutsideDoubleRange) {
  sandbox.Write("lockstep.yaml", "engine: jq\nrunners: [1.8.1, 1.6]\n");
  sandbox.Write(".ptests.yaml", R"(tests:
  - {name: preserved, filter: ., input: 1E+1000, expect: {value: 10E+999}, requires: ">=1.7"}
  - {name: clamped, filter: 1e1000, expect: {value: 1.7976931348623157e+308}})");
  EXPECT_THAT(RunLockstep({"run"}).out,
              AllOf(HasSubstr("got 1E+1000"), HasSubstr("2 ok, 1 mismatch, 1 skipped")));
  RunLockstep({"record", "--reason", "literals are preserved"});
  EXPECT_THAT(RunLockstep({"run"}).out, HasSubstr("2 ok, 1 skipped, 1 known"));
}

TEST_F(EnginesTest, RejectsKnownDifferenceWithMalformedOutcome) {
  sandbox.Write(".ptests.yaml", "tests: [{name: a, filter: '2', expect: {value: 1}}]");
  sandbox.Write("lockstep.yaml", R"(engine: jq
runners: [1.8.1]
known-differences: [{case: a, versions: ">1", outcome: {value: 3, values: [2]}, reason: r}])");
  const CommandResult run = RunLockstep({"run"});
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("lockstep.yaml:3: \"outcome\" cannot be {"));
}

TEST_F(EnginesTest, ReportsDifferencesBetweenOpaReleases) {
  EXPECT_THAT(RunLockedExample("opa"),
              AllOf(HasSubstr("now errors: v0.70.0 -> v1.17.0"), HasSubstr("8 ok, 1 skipped, 1 known")));
}

TEST_F(EnginesTest, RejectsFilesThatOpaIgnoresOrCannotDecode) {
  sandbox.Write("lockstep.yaml", "engine: opa\nrunners: [v1.17.0]");
  sandbox.Write(".ptests.yaml",
                "tests: [{name: a, modules: rules, query: data.p.deny, expect: {values: []}}]");
  sandbox.Write("shared/deny.REGO", "package p\ndeny := true\n");
  sandbox.Write("rules/README.MD", "");
  fs::create_directory_symlink("../shared", sandbox / "rules/inner");
  const CommandResult run = RunLockstep({"run"});
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, AllOf(HasSubstr("the engine ignores rules/inner/deny.REGO"),
                             HasSubstr("change the extension to .rego")));
  fs::rename(sandbox / "rules/inner/deny.REGO", sandbox / "rules/inner/deny.rego");
  EXPECT_THAT(RunLockstep({"run"}).out, HasSubstr("1 mismatch"));

  sandbox.Write("shared/deny.rego", std::string("\xFF\xFEp\0", 4));
  sandbox.Write(".ptests.yaml", "tests: [{name: a, modules: rules, query: data.p.deny, expect: ERROR}]");
  EXPECT_THAT(RunLockstep({"run"}).err, HasSubstr("deny.rego is in UTF-16"));
  sandbox.Write("shared/deny.rego", "package p # caf\xE9\n");
  EXPECT_THAT(RunLockstep({"run"}).err, HasSubstr("deny.rego is not valid UTF-8"));
}

TEST_F(EnginesTest, RunsConftestFromProfileFile) {
  EXPECT_THAT(RunLockedExample("conftest"), HasSubstr("2 cases on 2 runners: 4 ok"));
  sandbox.Write("pods.rego", "package other");
  EXPECT_EQ(RunLockstep({"run", "--filter", "safe-pod"}).exit_code, 1) << "no rule ran";
}

TEST_F(EnginesTest, RunsPythonWorker) {
  EXPECT_THAT(RunLockedExample("worker"), HasSubstr("PASSED  3 cases"));
}

TEST_F(EnginesTest, RunsLibjqAsHeadWithTwoBinaries) {
  const CommandResult run =
      test::RunInDirectory(test::GetSourceDirectory() / "examples/jq", {"example_libjq"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("linked library"), HasSubstr("[       OK ] root.total_price/head"),
                             HasSubstr("8 cases on 3 runners")));
}

TEST_F(EnginesTest, InitWritesPassingSuiteAndPreservesExistingFiles) {
  for (const auto& [engine, version] : {std::pair{"ampel", "v1.3.3"}, {"jq", "1.8.1"}, {"opa", "v1.17.0"}}) {
    ASSERT_EQ(RunLockstep({"init", engine, "--engine", engine}).exit_code, 0);
    const CommandResult run = RunLockstep({"run", engine, "--runner", version});
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_TRUE(test::MatchesSchema(ReadYamlFile(sandbox / engine / ".ptests.yaml"),
                                    sandbox / engine / ".lockstep/suite.schema.json"))
        << engine;
  }
  sandbox.Write("ampel/.ptests.yaml", "user content");
  EXPECT_THAT(RunLockstep({"init", "ampel"}).out, HasSubstr("kept  ampel/.ptests.yaml"));
  EXPECT_EQ(ReadFile(sandbox / "ampel/.ptests.yaml"), "user content");
}

TEST_F(EnginesTest, CheckRunnerReportsOverlyBroadOutcomeRules) {
  sandbox.Write("lockstep.yaml", "engine: grep.yaml\nrunners: [/bin/grep]");
  sandbox.Write("grep.yaml",
                "{name: grep, fields: {pattern: text, in: file}, call: [-e, '{pattern}', '{in}'], "
                "outcome: [{exit: 0, verdict: PASS}, {exit: [1, 2], verdict: FAIL}]}");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, pattern: grep, in: grep.yaml, expect: PASS}]");
  const CommandResult check = RunLockstep({"check-runner"});
  EXPECT_EQ(check.exit_code, 1);
  EXPECT_THAT(check.out, AllOf(HasSubstr("FAILED  an unknown flag is not classified"),
                               HasSubstr("FAILED  a missing file is not classified")));
}

TEST_F(EnginesTest, CheckRunnerReportsProtocolViolations) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/worker");
  const auto check_modified_worker = [&](const std::string& from, const std::string& to) {
    sandbox.Write("faulty.py", ReplaceAll(ReadFile(sandbox / "worker.py"), from, to));
    const CommandResult result =
        RunLockstep({"check-runner", "--timeout", "2s", "--", "python3", "faulty.py"});
    EXPECT_EQ(result.exit_code, 1) << result;
    return result.out;
  };
  EXPECT_THAT(check_modified_worker("\"protocol\": 1", "\"protocol\": 0"), HasSubstr("uses protocol 0"));
  EXPECT_THAT(check_modified_worker("request[\"id\"]", "1"), HasSubstr("has the id 1"));
  EXPECT_THAT(check_modified_worker("flush=True", "flush='id' not in message"), HasSubstr("flush stdout"));
  EXPECT_THAT(check_modified_worker("    request = ", "    print('debugging')\n    request = "),
              HasSubstr("not a JSON object: debugging"));
}

TEST_F(EnginesTest, JsonSchemasAcceptSameDocumentsAsParsers) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/policies/provenance");
  const std::string case_prefix =
      "tests: [{name: a, policy: provenance.hjson, subject: 'sha1:ab', attestations: [provenance.hjson], ";
  const std::vector<std::tuple<std::string, std::string, bool>> samples = {
      {"suite",
       case_prefix +
           "expect: softFail, timeout: 2s, tags: x, requires: ['>=1'], context: [{name: n, value: [1]}], "
           "x-owner: me}]",
       true},
      {"suite", case_prefix + "expect: MAYBE}]", false},
      {"suite", case_prefix + "expect: PASS, signer: x}]", false},
      {"suite", case_prefix + "expect: PASS, timeout: soon}]", false},
      {"suite", case_prefix + "expect: PASS, context: {n: 1}}]", false},
      {"suite", "tests: [{name: a, policy: provenance.hjson, expect: PASS}]", false},
      {"suite", "tests: []", false},
      {"config",
       "{runners: [1.3, {name: n, spec: eol, env: {A: 1}, args: [-x]}], jobs: 2, sources: [{url: "
       "'https://example.com/{tag}'}]}",
       true},
      {"config", "known-differences: [{case: a, versions: '<1', outcome: {value: 1}, reason: r}]", true},
      {"config", "known-differences: [{case: a, outcome: FAIL, reason: r}]", false},
      {"config", "runners: [{name: n}]", false},
      {"config", "runner: [head]", false},
      {"config", "jobs: 0", false}};
  for (const auto& [kind, text, is_valid] : samples) {
    sandbox.Write(".ptests.yaml", case_prefix + "expect: PASS}]");
    sandbox.Write("lockstep.yaml", "");
    const fs::path file = sandbox.Write(kind == "suite" ? ".ptests.yaml" : "lockstep.yaml", text);
    EXPECT_EQ(RunLockstep({"list"}).exit_code, is_valid ? 0 : 2) << text;
    EXPECT_EQ(test::MatchesSchema(ReadYamlFile(file),
                                  test::GetSourceDirectory() / "schemas" / (kind + ".schema.json")),
              is_valid)
        << text;
  }
}

TEST_F(EnginesTest, BashCompletesCommandsFlagsAndRunners) {
  sandbox.Write("completion.sh", RunLockstep({"completion", "bash"}).out);
  const auto get_completions = [&](const std::string& words) {
    const std::string script = ". ./completion.sh; COMP_WORDS=(lockstep " + words +
                               "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _lockstep; echo ${COMPREPLY[*]}";
    return test::RunInDirectory(sandbox.path(), {"bash", "-c", script}).combined_output();
  };
  EXPECT_EQ(get_completions("ru"), "run runners\n");
  EXPECT_EQ(get_completions("run --fa"), "--fail-fast\n");
  EXPECT_EQ(get_completions("run --runner st"), "stable\n");
}

}  // namespace
}  // namespace lockstep
