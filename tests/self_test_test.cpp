#include <format>

#include <gmock/gmock.h>

#include "base/text/regex.h"
#include "base/text/text.h"
#include "engines/built_in_engines.h"
#include "tests/testing/ampel_fixture.h"
#include "tests/testing/test_project.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Prints the file in its last argument, and appends its arguments' base names to $LOG. The content "unknown"
// is unsupported.
constexpr const char* kCatEngine = R"sh(
[ "$1" = --version ] && { cat "${0%/*}/version"; exit; }
for argument; do names="$names ${argument##*/}"; done
echo $names >> "$LOG"
[ "$(cat "$argument")" = unknown ] && { echo "no such feature" >&2; exit 9; }
echo "read by cat" >&2
cat "$argument")sh";

constexpr const char* kPassingCase =
    "{name: passes, inline-files: {known.txt: PASS}, file: known.txt, expect: PASS}";
constexpr const char* kUnsupportedCase =
    "{name: new-feature, inline-files: {new.txt: unknown}, file: new.txt, expect: PASS}";

class SelfTestTest : public test::ProjectTest {
 protected:
  SelfTestTest() {
    environment_variables["LOCKSTEP_CACHE_DIR"] = sandbox / "cache";
    sandbox.WriteScript("engine", kCatEngine);
    sandbox.Write("version", "1.0");
    sandbox.Write("user.txt", "PASS");
    sandbox.Write(".ptests.yaml", "tests: [{name: user, file: user.txt, expect: PASS}]");
    WriteRunner("{name: cat, spec: ./engine}");
  }

  void WriteRunner(const std::string& runner) const {
    sandbox.Write("lockstep.yaml", std::format("engine: cat.yaml\nrunners: [{}]\n", runner));
  }

  void WriteProfile(const std::vector<std::string>& self_test_cases,
                    const std::string& extra_keys = "") const {
    sandbox.Write("cat.yaml",
                  std::format(R"(name: cat
fields: {{file: file}}
verdicts: [PASS, FAIL]
version: {{args: [--version], pattern: '(\S+)'}}
capabilities: {{modern: {{versions: ">=2"}}}}
call: ["{{args}}", "{{file}}"]
env: {{LOG: {}}}
outcome: [{{exit: 0, verdict: stdout}}, {{exit: 9, unsupported: true}}]
self-test: [{}]
{})",
                              ToJson((sandbox / "log").string()), Join(self_test_cases, ", "), extra_keys));
  }

  // Runs lockstep, expects `exit_code`, and returns the arguments of each invocation of the engine.
  std::vector<std::string> RunAndListInvocations(int exit_code = 0) const {
    sandbox.Write("log", "");
    const CommandResult run = Run();
    EXPECT_EQ(run.exit_code, exit_code) << run;
    const std::string log(Trim(ReadFile(sandbox / "log")));
    return log.empty() ? std::vector<std::string>{} : Split(log, '\n');
  }
};

TEST_F(SelfTestTest, RunsOnceUntilProgramVersionProfileOrEnvironmentChanges) {
  const auto expect_one_self_test = [&](const char* change) {
    EXPECT_THAT(RunAndListInvocations(), ElementsAre("known.txt", "user.txt")) << change;
    EXPECT_THAT(RunAndListInvocations(), ElementsAre("user.txt")) << change;
  };
  WriteProfile({kPassingCase});
  expect_one_self_test("first run");
  sandbox.WriteScript("engine", std::string(kCatEngine) + "\n# rebuilt");
  expect_one_self_test("program");
  sandbox.Write("version", "1.1");
  expect_one_self_test("version");
  WriteProfile({kPassingCase}, "tag-prefix: cat-");
  expect_one_self_test("profile");
  WriteRunner("{name: cat, spec: ./engine, env: {MODE: strict}}");
  expect_one_self_test("environment");

  fs::copy_file(sandbox / "engine", sandbox / "copy");
  WriteRunner("{name: copy, spec: ./copy, env: {MODE: strict}}");
  EXPECT_THAT(RunAndListInvocations(), ElementsAre("user.txt"));
}

TEST_F(SelfTestTest, RunsAgainUnderAnotherBuildOfLockstep) {
  WriteProfile({kPassingCase});
  RunAndListInvocations();
  fs::copy_file(MakeCommand({"lockstep"}).argv.front(), sandbox / "rebuilt");
  sandbox.Write("log", "");
  EXPECT_EQ(RunProgram({sandbox / "rebuilt", "runners"}).exit_code, 0);
  EXPECT_EQ(ReadFile(sandbox / "log"), "known.txt\n");
}

TEST_F(SelfTestTest, RunsAgainWhenInputFileInProfileDirectoryChanges) {
  WriteProfile({"{name: passes, file: known.txt, expect: PASS}"});
  sandbox.Write("known.txt", "PASS");
  EXPECT_THAT(RunAndListInvocations(), ElementsAre("known.txt", "user.txt"));
  EXPECT_THAT(RunAndListInvocations(), ElementsAre("user.txt"));
  sandbox.Write("known.txt", "FAIL\n");
  EXPECT_THAT(RunAndListInvocations(3), ElementsAre("known.txt"));
}

TEST_F(SelfTestTest, IncorrectResultMakesRunnerIncompatibleAndIsNotCached) {
  WriteProfile({kPassingCase, "{name: rejects, inline-files: {bad.txt: PASS}, file: bad.txt, expect: FAIL}"});
  const CommandResult run = Run();
  EXPECT_THAT(run.combined_output(), AllOf(HasSubstr("runner cat is incompatible"),
                                           HasSubstr("self-test case \"rejects\" expects FAIL, got PASS"),
                                           HasSubstr("reason: read by cat"), HasSubstr("/bad.txt")));
  EXPECT_NE(ReadReportCell("user cat")["status"], "ok");
  EXPECT_THAT(RunAndListInvocations(3), ElementsAre("known.txt", "bad.txt"));
  for (const char* command : {"runners", "check-runner"}) {
    const CommandResult result = RunProgram({"lockstep", command});
    EXPECT_EQ(result.exit_code, 3) << result;
    EXPECT_THAT(result.combined_output(), HasSubstr("self-test case \"rejects\""));
  }
}

TEST_F(SelfTestTest, IncompatibleDefaultRunnerFailsRunOutsideCi) {
  sandbox.Write("lockstep.yaml", "engine: cat.yaml");
  for (const char* version : {"1.0", "1.1"}) {
    sandbox.WriteScript(std::format("releases/{}", version),
                        version == std::string_view("1.1") ? "echo PASS" : "echo FAIL");
  }
  const std::string sources =
      std::format("sources: [{{versions: ['1.0', '1.1'], install: [cp, {}, '{{dir}}/cat']}}]",
                  ToJson((sandbox / "releases/{version}").string()));
  WriteProfile({kPassingCase}, sources);
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(run.combined_output(), HasSubstr("runner eol is incompatible"));
  EXPECT_EQ(ReadReportCell("user stable")["status"], "ok");
}

TEST_F(SelfTestTest, ComparesReason) {
  WriteProfile({"{name: a, inline-files: {a: FAIL}, file: a, expect: FAIL, reason: other text}"});
  EXPECT_THAT(Run().combined_output(), HasSubstr("expects FAIL with reason \"other text\", got FAIL"));
}

TEST_F(SelfTestTest, OmitsBinaryArgumentsAndIgnoresShortTimeout) {
  sandbox.WriteScript("engine", std::string("case $1 in *known.txt) sleep 0.3;; esac") + kCatEngine);
  WriteRunner("{name: cat, spec: ./engine, args: [--strict]}");
  WriteProfile({kPassingCase});
  const CommandResult runners = RunProgram({"lockstep", "runners"}, {{"LOCKSTEP_TIMEOUT", "50ms"}});
  EXPECT_EQ(runners.exit_code, 0) << runners;
  EXPECT_EQ(ReadFile(sandbox / "log"), "known.txt\n");
  EXPECT_THAT(RunAndListInvocations(), ElementsAre("--strict user.txt"));
}

TEST_F(SelfTestTest, SkipsCaseWithUnmetExplicitRequirement) {
  WriteProfile({kPassingCase, "{name: a, inline-files: {a: PASS}, file: a, expect: FAIL, requires: modern}",
                "{name: b, inline-files: {b: PASS}, file: b, expect: FAIL, requires: '>=2'}"});
  EXPECT_THAT(RunAndListInvocations(), ElementsAre("known.txt", "user.txt"));
  sandbox.Write("version", "2.0");
  EXPECT_THAT(RunAndListInvocations(3), ElementsAre("known.txt", "a"));
}

TEST_F(SelfTestTest, SkipsUnsupportedCaseButFailsIfAllCasesAreUnsupported) {
  const std::string expects_unsupported =
      "{name: a, inline-files: {a: unknown}, file: a, expect: UNSUPPORTED, reason: no such feature}";
  WriteProfile({kUnsupportedCase, expects_unsupported, kPassingCase});
  EXPECT_THAT(RunAndListInvocations(), ElementsAre("new.txt", "a", "known.txt", "user.txt"));

  WriteProfile({kUnsupportedCase, expects_unsupported});
  EXPECT_THAT(Run().combined_output(),
              HasSubstr("no self-test case is supported: self-test case \"new-feature\""));
  WriteProfile({"{name: a, inline-files: {a: PASS}, file: a, expect: UNSUPPORTED}"});
  EXPECT_THAT(Run().combined_output(), HasSubstr("expects UNSUPPORTED, got PASS"));
}

TEST_F(SelfTestTest, ReportsAllErrorsInCases) {
  WriteProfile({"{name: a, inline-files: {../a: PASS}, file: absent, expect: SAME, reqires: modern}",
                "{name: b, suite-file: b.json, suite-format: wasm}"});
  EXPECT_THAT(RunAndListInvocations(3), IsEmpty());
  EXPECT_THAT(Run().combined_output(),
              AllOf(HasSubstr(R"(cat.yaml:9: "inline-files" cannot create "../a")"),
                    HasSubstr("file \"absent\" does not exist"), HasSubstr("cannot expect SAME"),
                    HasSubstr("unknown key \"reqires\""), HasSubstr(R"("suite-format" is "wasm")")));
}

TEST_F(SelfTestTest, TestsWorkerAgainWhenFileInItsCommandChanges) {
  const auto write_worker = [&](const std::string& verdict) {
    sandbox.Write("worker.sh", R"(echo '{"protocol": 1, "version": "1"}'
while read -r line; do
  id=${line#*:}; file=${line##*/}
  echo "${file%%\"*}" >> "$LOG"
  echo "{\"id\": ${id%%,*}, \"verdict\": \")" +
                                   verdict + "\\\"}\"\ndone");
  };
  WriteRunner("{name: cat, worker: [sh, worker.sh]}");
  WriteProfile({kPassingCase});
  write_worker("PASS");
  EXPECT_THAT(RunAndListInvocations(), ElementsAre("known.txt", "user.txt"));
  EXPECT_THAT(RunAndListInvocations(), ElementsAre("user.txt"));
  write_worker("FAIL");
  EXPECT_THAT(RunAndListInvocations(3), ElementsAre("known.txt"));
  EXPECT_EQ(RunProgram({"lockstep", "check-runner"}).exit_code, 3);
}

TEST_F(SelfTestTest, TestsLinkedLibrary) {
  sandbox.Write("lockstep.yaml", "engine: faulty.yaml\nrunners: [head]");
  sandbox.Write(".ptests.yaml", "tests: [{name: user, do: reply, expect: FAIL}]");
  for (const auto& [action, exit_code] : {std::pair{"reply", 0}, {"exit", 3}}) {
    sandbox.Write("faulty.yaml", std::format("{{name: faulty, fields: {{do: text}}, verdicts: [PASS, FAIL], "
                                             "self-test: [{{name: a, do: {}, expect: FAIL}}]}}",
                                             action));
    const CommandResult run = RunProgram({"faulty_library"});
    EXPECT_EQ(run.exit_code, exit_code) << run;
  }
}

TEST_F(SelfTestTest, ProfileCanExemptLinkedLibraries) {
  sandbox.Write("lockstep.yaml", "engine: faulty.yaml\nrunners: [head]");
  sandbox.Write(".ptests.yaml", "tests: [{name: user, do: reply, expect: FAIL}]");
  sandbox.Write("faulty.yaml",
                "{name: faulty, fields: {do: text}, verdicts: [PASS, FAIL], self-test-libraries: false, "
                "self-test: [{name: a, do: exit, expect: FAIL}]}");
  const CommandResult run = RunProgram({"faulty_library"});
  EXPECT_EQ(run.exit_code, 0) << run;
}

// Tests the built-in profiles against real releases, behind wrappers that simulate a change in the engine.
class BuiltInSelfTestTest : public test::ProjectTest {
 protected:
  // Returns the output of `lockstep runners` for a script in which "$ENGINE" is the release `version`, found
  // in the reproduction command of the project's case `case_name`.
  std::string CheckWrapper(const std::string& engine, const std::string& version,
                           const std::string& case_name, const std::string& script) const {
    sandbox.Write("lockstep.yaml", "engine: " + engine);
    Run({"--runner", "real=" + version});
    const std::string command = ReadReportCell(case_name + " real")["command"].text();
    const std::string program = Regex(R"([^\s']+/engines/[^\s']+)").Find(command).value_or("");
    EXPECT_THAT(program, Not(IsEmpty())) << command;
    sandbox.WriteScript("wrapper", std::format("ENGINE={}\n{}", QuoteArgument(program), script));
    const CommandResult result = RunProgram({"lockstep", "runners", "--runner", "./wrapper"});
    EXPECT_EQ(result.exit_code, 3) << result;
    return result.combined_output();
  }
};

TEST_F(BuiltInSelfTestTest, DetectsJqThatExitsWithZeroAfterError) {
  sandbox.Write(".ptests.yaml", "tests: [{name: a, filter: '1', expect: {value: 2}}]");
  EXPECT_THAT(CheckWrapper("jq", "1.8.1", "a", R"("$ENGINE" "$@"; exit 0)"),
              HasSubstr("\"compile-error\" expects ERROR, got no value"));
}

TEST_F(BuiltInSelfTestTest, DetectsOpaWithRenamedResultKey) {
  sandbox.Write(".ptests.yaml", "tests: [{name: a, query: '1', expect: {value: 2}}]");
  EXPECT_THAT(CheckWrapper("opa", "v1.17.0", "a", R"("$ENGINE" "$@" | sed 's/"result"/"results"/')"),
              HasSubstr("\"reads-modules-data-and-input\" expects 42, got no value"));
}

TEST_F(BuiltInSelfTestTest, DetectsWabtThatPassesIncorrectAssertion) {
  sandbox.Write("a.wast",
                "(module (func (export \"f\") (result i32) (i32.const 1)))\n"
                "(assert_return (invoke \"f\") (i32.const 2))\n");
  EXPECT_THAT(CheckWrapper("wabt", "1.0.40", "a.wast/2-assert_return",
                           R"("$ENGINE" "$@" | sed -e /mismatch/d -e 's|^1/2|2/2|')"),
              HasSubstr("\"incorrect-assertion/2-assert_return\" expects FAIL, got PASS"));
}

using WarmSelfTestTest = test::AmpelTest;

TEST_F(WarmSelfTestTest, TestsLibraryWorkerOfRelease) {
  // Only the library worker advertises compile-only, so only it runs the added, incorrect case.
  const std::string profile = ReplaceAll(std::string(GetBuiltInEngines().GetFile("ampel/profile.yaml")),
                                         "\ncapabilities:\n", "\ncapabilities:\n  compile-only: false\n");
  sandbox.Write(
      "ampel.yaml",
      profile + "  - {<<: *unsigned-evidence, name: worker-only, requires: compile-only, expect: FAIL}\n");
  sandbox.Write("lockstep.yaml", "engine: ampel.yaml");
  WriteSingleCaseSuite(R"({"id": "p", "tenets": [{"code": "true"}]})", "expect: PASS");
  EXPECT_EQ(RunSuites("v1.3.3").exit_code, 0);
  const CommandResult warm = RunSuites("v1.3.3", {{"LOCKSTEP_WARM", "1"}});
  EXPECT_EQ(warm.exit_code, 3) << warm;
  EXPECT_THAT(warm.combined_output(), HasSubstr("self-test case \"worker-only\" expects FAIL, got PASS"));
}

}  // namespace
}  // namespace lockstep
