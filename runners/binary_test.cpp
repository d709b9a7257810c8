#include "base/process/process.h"
#include "runners/testing/runner_fixture.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = Outcome::Kind;

class BinaryRunnerTest : public test::RunnerTest {
 protected:
  // Prepares an engine that runs its only field as a shell script, with the outcome rules `outcome`.
  void PrepareShell(const std::string& outcome) {
    PrepareInstance(
        "{name: sh, fields: {script: text}, verdicts: [PASS], call: [-c, '{script}', '{output}'], outcome: " +
            outcome + "}",
        "/bin/sh");
  }

  Outcome RunScript(const std::string& script) { return RunInput(ToJson(Value::Map{{"script", script}})); }
};

TEST_F(BinaryRunnerTest, PassesFieldsAsArgumentsWithoutShellExpansion) {
  sandbox.WriteScript("engine", R"sh(printf '[%s]' "$@" "$(cat)" "$EXTRA")sh");
  RunnerSpec spec = "./engine";
  spec.args = {"--own"};
  spec.env = {{"EXTRA", "a b"}};
  PrepareInstance(R"(
name: engine
fields: {token: text, names: "texts?", data: "value?"}
call: ["{token}", [-n, "{names:csv}"], {if: data, then: [--stdin], else: [--none]}]
stdin: "{data:json}"
outcome: [{exit: 0, text: stdout}])",
                  spec);
  EXPECT_THAT(RunInput(R"({"token": "x"})").values, ElementsAre("[x][--none][--own][][a b]"));
  const Outcome outcome =
      RunInput(R"x({"token": "$(id) {names} '", "names": ["a", "b,\"c"], "data": {"k": [1]}})x");
  const std::string expected = R"x([$(id) {names} '][-n][a][-n]["b,""c"][--stdin][--own][{"k":[1]}][a b])x";
  EXPECT_THAT(outcome.values, ElementsAre(expected));
  EXPECT_EQ(RunProcess({{"sh", "-c", outcome.command}, MakeEngineEnvironment()}, 20s).out, expected);
}

TEST_F(BinaryRunnerTest, AppliesFirstMatchingOutcomeRule) {
  PrepareShell(R"([{exit: 0, value: "stdout#/results/*/v"},
                   {exit: [1, 2], match: {stderr: 'invalid: (.*)'}, error: parse},
                   {exit: 2, match: {"stdout#/code": ^unsupported}, unsupported: true, reason: "stdout#/message"}])");
  EXPECT_THAT(RunScript(R"(echo '{"results": [{"v": 1}, {"v": "x"}]}')").values, ElementsAre(1, "x"));
  const Outcome engine_error = RunScript("echo 'invalid: bad input' >&2; exit 2");
  EXPECT_EQ(engine_error.phase + ": " + engine_error.reason, "parse: bad input");
  const Outcome unsupported = RunScript(R"(echo '{"code": "unsupported", "message": "no regex"}'; exit 2)");
  EXPECT_EQ(unsupported.kind, Kind::kUnsupported);
  EXPECT_EQ(unsupported.reason, "no regex");
}

TEST_F(BinaryRunnerTest, ReportsCrashIfNoOutcomeRuleMatches) {
  PrepareShell(
      R"([{exit: 0, verdict: "stdout#/status"}, {exit: [1, 6], match: {stderr: invalid}, error: parse}])");
  for (const char* script : {"true", "echo '{\"status\": '", R"(echo '{"status": "MAYBE"}')",
                             "echo 'unknown flag' >&2; exit 1", "echo invalid >&2; kill -ABRT $$"}) {
    EXPECT_EQ(RunScript(script).kind, Kind::kCrash) << script;
  }
  EXPECT_EQ(RunScript(R"(echo '{"status": "pass"}')").verdict, "PASS");
}

TEST_F(BinaryRunnerTest, DeletesOutputFileAfterEachCase) {
  PrepareShell("[{exit: 0, value: output}]");
  EXPECT_THAT(RunScript("echo 1 > $0").values, ElementsAre(1));
  EXPECT_EQ(RunScript("true").kind, Kind::kCrash);
}

TEST_F(BinaryRunnerTest, ReportsEngineErrorAsCrashIfInputFileIsMissing) {
  PrepareShell("[{exit: 1, error: load}]");
  const Input input{Value::Map{{"script", "exit 1"}}, sandbox.path(), {sandbox / "deleted"}};
  EXPECT_THAT(instance->Run(input, std::chrono::steady_clock::now() + 20s).reason,
              HasSubstr("became unreadable"));
}

TEST_F(BinaryRunnerTest, ProbesVersionAndCapabilitiesAndSelectsInvocation) {
  sandbox.WriteScript(
      "engine",
      R"(case $1 in -V) echo "engine 1.5";; -h) echo "--fast";; old) echo "\"$2\"";; *) exit 9;; esac)");
  PrepareInstance(R"(
name: engine
fields: {token: text, mode: "text?"}
version: {args: [-V], pattern: 'engine (\S+)'}
capabilities:
  fast: {help: [-h], shows: --fast, implies: [quick]}
  slow: {help: [-h], shows: --slow}
  early: {versions: "<2"}
  late: {versions: ">=2"}
  echoes: {trial: {token: a, expect: {value: a}}}
  upper-cases: {trial: {token: a, expect: {value: A}}}
call: [new, "{token}", "{mode}"]
outcome: [{exit: 0, value: stdout}]
overrides: [{versions: "<2", call: [old, "{token}"]}])",
                  "./engine");
  EXPECT_EQ(info.version, "1.5");
  EXPECT_THAT(info.capabilities, ElementsAre("fast", "quick", "early", "echoes"));
  EXPECT_EQ(RunInput(R"({"token": "x", "mode": "would be dropped"})").kind, Kind::kUnsupported);
}

TEST_F(BinaryRunnerTest, AssumesCapabilityIfProbeCrashes) {
  sandbox.WriteScript("engine", "kill -SEGV $$");
  PrepareInstance(
      "{name: e, fields: {w: text}, capabilities: {x: {help: [-h], shows: x}}, call: ['{w}'], outcome: "
      "[{exit: 0, text: stdout}]}",
      "./engine");
  EXPECT_THAT(info.capabilities, ElementsAre("x"));
  EXPECT_EQ(RunInput(R"({"w": "a"})").reason, "the engine was killed by SIGSEGV");
}

TEST_F(BinaryRunnerTest, AssumesCapabilityIfWrappedProgramIsMissing) {
  sandbox.WriteScript("engine", "exec /no/such/engine");
  PrepareInstance(
      "{name: e, fields: {w: text}, capabilities: {x: {help: [-h], shows: x}}, call: ['{w}'], outcome: "
      "[{exit: 0, text: stdout}]}",
      "./engine");
  EXPECT_THAT(info.capabilities, ElementsAre("x"));
}

TEST_F(BinaryRunnerTest, TreatsFalseConditionFieldAsAbsent) {
  PrepareInstance(
      "{name: e, fields: {strict: value}, call: [{if: strict, then: [strict], else: [lax]}], outcome: "
      "[{exit: 0, text: stdout}]}",
      "/bin/echo");
  EXPECT_THAT(RunInput(R"({"strict": false})").values, ElementsAre("lax"));
  EXPECT_THAT(RunInput(R"({"strict": true})").values, ElementsAre("strict"));
}

TEST_F(BinaryRunnerTest, ReportsFieldAsUnsupportedIfMissingCapabilityOmitsIt) {
  PrepareInstance(
      "{name: e, fields: {mode: 'text?'}, capabilities: {modes: false}, call: [{if: modes, then: "
      "['{mode}']}], "
      "outcome: [{exit: 0, text: stdout}]}",
      "/bin/echo");
  EXPECT_EQ(RunInput("{}").kind, Kind::kValues);
  EXPECT_EQ(RunInput(R"({"mode": "fast"})").reason, R"(needs the field "mode")");
}

TEST_F(BinaryRunnerTest, BuildsHeadInCheckout) {
  sandbox.WriteScript("source.sh", "echo 7");
  PrepareInstance(
      "{name: e, fields: {w: text}, head: {build: [cp, source.sh, built], path: built}, call: ['{w}'], "
      "outcome: [{exit: 0, value: stdout}]}",
      "head");
  EXPECT_TRUE(runner->is_head());
  EXPECT_THAT(RunInput(R"({"w": "a"})").values, ElementsAre(7));
}

TEST_F(BinaryRunnerTest, ReportsAllProfileErrors) {
  const std::string profile = R"(name: e
fields: {policy: flie, unused: text}
call: ["{polcy}", {policy}]
outcome:
  - {exit: 0, verdict: PASS, error: x}
  - {exit: 1, match: {stdot: "("}, value: stdout}
sorces: []
capabilities: {c: {trial: {policy: p, unused: u, expect: {values: 1}}}})";
  EXPECT_THAT(test::GetThrownMessage([&] { PrepareInstance(profile, "/bin/sh"); }),
              testing::AllOf(HasSubstr(":2: unknown field type \"flie\""),
                             HasSubstr(":2: field \"unused\" is never passed to the engine"),
                             HasSubstr(":3: unknown placeholder {polcy}"),
                             HasSubstr(":3: YAML parses this argument as a map"),
                             HasSubstr(":5: an outcome rule needs exactly one result key, but has 2"),
                             HasSubstr(":6: "), HasSubstr(":8: \"expect\" cannot be"),
                             HasSubstr("did you mean \"sources\"?")));
}

}  // namespace
}  // namespace lockstep
