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
using testing::HasSubstr;

constexpr const char* kModuleReturningOne = "(module (func (export \"one\") (result i32) (i32.const 1)))\n";

std::string MakeAssertReturn(int number) {
  return "(assert_return (invoke \"one\") (i32.const " + std::to_string(number) + "))";
}

class WasmTest : public test::ProjectTest {
 protected:
  WasmTest() { WriteConfig("{}"); }

  void WriteConfig(const std::string& settings, const std::string& node_version = "v26.10.0") const {
    sandbox.Write("lockstep.yaml",
                  std::format("engine: wabt\nrunners: [{{name: wabt, spec: 1.0.40}}, "
                              "{{name: node, engine: node-wasm, spec: {}}}]\nformats: {{wasm: {}}}",
                              node_version, settings));
  }

  // Returns the space-separated statuses of `cases` in a.wast, and asserts that both runners agree.
  std::string GetCommonStatuses(const std::vector<std::string>& cases) const {
    test::Statuses cells = ReadReportStatuses();
    std::vector<std::string> found;
    for (const std::string& name : cases) {
      found.push_back(cells["a.wast/" + name + " wabt"]);
      EXPECT_EQ(cells["a.wast/" + name + " node"], found.back()) << name;
    }
    return Join(found, " ");
  }

  std::string RunAndGetSuiteError() const {
    const CommandResult run = Run();
    EXPECT_EQ(run.exit_code, 2) << run;
    return run.err;
  }

  const fs::path example_directory = test::GetSourceDirectory() / "examples/wasm";
};

TEST_F(WasmTest, ExampleReportsDifferencesAndLocatesCrashingCommand) {
  sandbox.CopyFrom(example_directory);
  const CommandResult run = Run({"--report", "html=page.html"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("now rejects: 1.0.32 -> 1.0.39"),
                             HasSubstr("28 cases on 4 runners: 107 ok, 1 skipped, 3 known, 1 blocked")));
  const test::Statuses cells = ReadReportStatuses();
  EXPECT_EQ(cells.at("tail-call/countdown.wast/10-assert_return 1.0.32"), "ok");
  EXPECT_EQ(cells.at("tail-call/countdown.wast/12-assert_return 1.0.32"), "blocked");
  EXPECT_THAT(ReadFile(sandbox / "page.html"), HasSubstr("accepts a call through a table of externref"));
}

TEST_F(WasmTest, LibwabtRunsAsHead) {
  const CommandResult run = test::RunInDirectory(example_directory, {"example_libwabt"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("[       OK ] numbers_wast.17_assert_return/head"),
                             HasSubstr("28 cases on 2 runners: 53 ok, 2 known, 1 blocked")));
}

TEST_F(WasmTest, SelectedCommandReplaysPrecedingCommands) {
  sandbox.Write("a.wast", ReadFile(example_directory / "state.wast"));
  EXPECT_EQ(Run({"--filter", "a.wast/16-"}).exit_code, 0);
  EXPECT_EQ(GetCommonStatuses({"16-assert_return", "17-assert_exhaustion"}), "ok ");
}

TEST_F(WasmTest, CommandsOnSameLineAreSeparateCases) {
  sandbox.Write("a.wast",
                ReplaceAll(kModuleReturningOne, "\n", "\r\n") + MakeAssertReturn(2) + MakeAssertReturn(1));
  const CommandResult run = Run();
  EXPECT_EQ(GetCommonStatuses({"2-assert_return", "2-assert_return-2"}), "mismatch ok");
  EXPECT_THAT(run.out, AllOf(HasSubstr("a.wast:2"), HasSubstr("expected i32:2, got i32:1"),
                             HasSubstr("expected (i32:2), got (i32:1)")));
}

TEST_F(WasmTest, ReportsFailuresWhenExitStatusWrapsToZero) {
  sandbox.Write("a.wast", kModuleReturningOne + Join(std::vector(256, MakeAssertReturn(2)), "\n"));
  EXPECT_THAT(Run().out, HasSubstr("2 ok, 512 mismatch"));
}

TEST_F(WasmTest, NonzeroExitWithoutReportedFailureIsError) {
  sandbox.Write("a.wast", kModuleReturningOne);
  sandbox.Write("profile.yaml", test::ReadProfileWithoutSelfTest("wabt"));
  sandbox.Write("lockstep.yaml", "engine: profile.yaml");
  sandbox.WriteScript("leaks", "echo '1/1 tests passed.'; exit 23");
  EXPECT_THAT(Run({"--runner", "./leaks"}).out, AllOf(HasSubstr("status 23"), HasSubstr("1 error")));
}

TEST_F(WasmTest, CommandAfterFailedModuleDoesNotUsePreviousModule) {
  sandbox.Write("a.wast",
                kModuleReturningOne +
                    ReplaceAll(kModuleReturningOne, "(module", R"((module (import "no" "f" (func)))") +
                    MakeAssertReturn(1));
  EXPECT_EQ(Run().exit_code, 1);
  EXPECT_EQ(GetCommonStatuses({"1-module", "2-module", "3-assert_return"}), "ok mismatch mismatch");
}

TEST_F(WasmTest, ExportNamesMayContainAnyCharacter) {
  sandbox.Write("a.wast", ReplaceAll(kModuleReturningOne + MakeAssertReturn(1), "one",
                                     R"(\00\n\"\\\c2\85\e2\80\a8\ef\bb\bf)"));
  EXPECT_EQ(Run().exit_code, 0);
  EXPECT_EQ(GetCommonStatuses({"2-assert_return"}), "ok");
}

TEST_F(WasmTest, TimeoutDoesNotSatisfyAssertExhaustion) {
  sandbox.Write("a.wast",
                "(module (func (export \"f\") (loop (br 0))))\n(assert_exhaustion (invoke \"f\") \"\")");
  EXPECT_THAT(Run({"--timeout", "2s"}).out, HasSubstr("1 ok, 2 error, 1 blocked"));
}

TEST_F(WasmTest, InfersProposalsAndAddsConfiguredOnes) {
  // This version does not support multi-memory, and supports memory64 only with a flag.
  const std::string old_node = "v20.20.2";
  sandbox.Write("two/a.WAST", "(module (memory 1) (memory 1))");
  sandbox.Write("wide.wast", "(module (memory i64 1))");
  sandbox.Write("tail.wast", "(module (func (return_call 0)))");
  sandbox.Write("two/b.wast", "(module (memory 1) (memory 1))\n(module)");
  sandbox.Write("proposals/wide-arithmetic/a.wast", "(module)");
  WriteConfig("{}", old_node);
  EXPECT_THAT(Run().out, AllOf(HasSubstr("needs multi-memory"), HasSubstr("needs wide-arithmetic"),
                               HasSubstr("8 ok, 4 skipped")));
  WriteConfig("{proposals: {'w*.wast': multi-memory}, ignore: [two, proposals, tail.wast]}", old_node);
  EXPECT_THAT(Run().out, HasSubstr("1 case on 2 runners: 1 ok, 1 skipped"));
}

TEST_F(WasmTest, DoesNotEnableProposalThatFileAssertsToBeInvalid) {
  sandbox.Write("a.wast",
                "(module (func (return_call 0)))\n(assert_invalid (module (memory 1) (memory 1)) \"\")");
  Run();
  EXPECT_EQ(ReadReportStatuses().at("a.wast/2-assert_invalid wabt"), "ok");
}

TEST_F(WasmTest, TypedReferenceIsNotConvertedToUntypedReference) {
  sandbox.Write(
      "a.wast",
      "(module (tag))\n(assert_invalid (module (func (local (ref extern)) (drop (local.get 0)))) \"\")");
  EXPECT_EQ(Run().exit_code, 0);
  EXPECT_EQ(GetCommonStatuses({"2-assert_invalid"}), "ok");
}

TEST_F(WasmTest, PassesNoEnableFlagForDefaultProposal) {
  // Like wabt 1.0.42, these wrappers enable tail-call by default and reject --enable-tail-call.
  for (const std::string tool : {"wast2json", "spectest-interp"}) {
    sandbox.WriteScript(tool, ReplaceAll(R"(flag=--enable-tail-call
for argument; do
  shift
  case $argument in
    --help) TOOL --help | sed s/--enable-tail-call/--disable-tail-call/; exit;;
    --enable-tail-call) echo "unknown option '$argument'" >&2; exit 1;;
    --disable-tail-call) flag=;;
    *) set -- "$@" "$argument";;
  esac
done
exec TOOL $flag "$@")",
                                         "TOOL", tool));
  }
  sandbox.Write("a.wast", "(module (func (return_call 0)))");
  for (const std::string settings : {"{}", "{proposals: {a.wast: tail-call}}"}) {
    sandbox.Write("lockstep.yaml",
                  "engine: wabt\nrunners: [./spectest-interp, 1.0.40]\ntools: {wast2json: "
                  "./wast2json}\nformats: {wasm: " +
                      settings + "}");
    const CommandResult run = Run();
    EXPECT_THAT(run.out, HasSubstr("1 case on 2 runners: 2 ok")) << run;
  }
}

TEST_F(WasmTest, SkipsFileWithProposalSyntaxThatConverterCannotRead) {
  sandbox.Write("a.wast", "(module)\n(module (; ) ;) (data \")\")\n(rec (type (struct))))");
  sandbox.Write("b.wast", "(module)");
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_EQ(GetCommonStatuses({"conversion"}), "skipped");
  EXPECT_THAT(run.out, HasSubstr("needs a wast2json that reads gc: line 3: unexpected token"));
}

TEST_F(WasmTest, TypoIsSuiteErrorEvenNearProposalSyntax) {
  const std::vector<std::string> scripts = {
      "(module (func i32.ad)) ;; (rec)", "(module (func $rec (export \"rec\") (call $missing)))",
      "(module (func i32.ad))\n(module (rec))", "(module (rec)", "(module (func (i32.subb)))"};
  for (size_t i = 0; i < scripts.size(); ++i) sandbox.Write(std::format("{}.wast", i), scripts[i]);
  const std::string errors = RunAndGetSuiteError();
  for (size_t i = 0; i < scripts.size(); ++i)
    EXPECT_THAT(errors, HasSubstr(std::format("{}.wast:1: wast2json cannot convert", i)));
}

TEST_F(WasmTest, DefinitionIsValidatedAndEachInstanceHasItsOwnState) {
  sandbox.Write("a.txt", R"((module (global $g (mut i32) (i32.const 0))
      (func (export "next") (result i32) (global.set $g (i32.add (global.get $g) (i32.const 1))) (global.get $g)))
    (module (func unreachable) (start 0))
    (assert_invalid (module (func (result i32))) ""))");
  ASSERT_EQ(test::RunInDirectory(sandbox.path(), {"wast2json", "a.txt", "-o", "a.json"}).exit_code, 0);
  // The output format of wast2json 1.0.42.
  sandbox.Write("a.json", R"({"source_filename": "a.txt", "commands": [
    {"type": "module", "definition": "true", "line": 1, "name": "$M", "filename": "a.0.wasm"},
    {"type": "instance", "line": 2, "instance": "$A", "definition": "$M"},
    {"type": "assert_return", "line": 3, "action": {"type": "invoke", "field": "next", "args": []},
     "expected": [{"type": "i32", "value": "1"}]},
    {"type": "instance", "line": 4, "instance": "$B", "definition": "$M"},
    {"type": "module", "definition": "true", "line": 5, "name": "$Trap", "filename": "a.1.wasm"},
    {"type": "assert_return", "line": 6, "action": {"type": "invoke", "field": "next", "args": []},
     "expected": [{"type": "i32", "value": "1"}]},
    {"type": "instance", "line": 7, "instance": "$C", "definition": "$Trap"},
    {"type": "assert_return", "line": 8, "action": {"type": "invoke", "module": "$A", "field": "next", "args": []},
     "expected": [{"type": "i32", "value": "2"}]},
    {"type": "module", "definition": "true", "line": 9, "filename": "a.2.wasm"}]})");
  const CommandResult run = Run();
  EXPECT_THAT(run.out, HasSubstr("14 ok, 4 mismatch")) << run;
  const test::Statuses cells = ReadReportStatuses();
  for (const char* cell : {"7-instance wabt", "7-instance node", "9-module wabt", "9-module node"})
    EXPECT_EQ(cells.at(std::string("a.json/") + cell), "mismatch");
}

TEST_F(WasmTest, RegisterOfFailedModuleExportsNothing) {
  sandbox.Write("a.wast", std::string(kModuleReturningOne) + R"((module $m (import "no" "f" (func)))
    (register "named" $m) (register "current")
    (module)
    (module (import "current" "one" (func (result i32)))))");
  EXPECT_EQ(Run().exit_code, 1);
  EXPECT_EQ(GetCommonStatuses({"1-module", "2-module", "4-module", "5-module"}), "ok mismatch ok mismatch");
}

TEST_F(WasmTest, ReportsReasonOfWabtForInvalidModule) {
  sandbox.Write("a.txt", "(module (func (result i32)))");
  ASSERT_EQ(
      test::RunInDirectory(sandbox.path(), {"wast2json", "--no-check", "a.txt", "-o", "a.json"}).exit_code,
      0);
  EXPECT_THAT(Run().out, HasSubstr("error reading module: type mismatch in implicit return"));
}

TEST_F(WasmTest, PassesVectorsAndProvidesTable64) {
  sandbox.Write("a.wast", R"((module (import "spectest" "table64" (table i64 10 funcref))
      (global (export "g") v128 (v128.const i64x2 -1 2))
      (func (export "f") (param v128 f32 v128) (result v128 f32 v128) (local.get 2) (local.get 1) (local.get 0)))
    (assert_return (get "g") (v128.const i64x2 -1 2))
    (assert_return (get "g") (v128.const i64x2 2 -1))
    (assert_return (invoke "f" (v128.const i32x4 1 2 3 -4) (f32.const nan:0x1) (v128.const f64x2 nan:0x1 -0))
      (v128.const f64x2 nan:0x1 -0) (f32.const nan:0x1) (v128.const i32x4 1 2 3 -4)))");
  EXPECT_EQ(Run().exit_code, 1);
  EXPECT_EQ(GetCommonStatuses({"1-module", "4-assert_return", "5-assert_return", "6-assert_return"}),
            "ok ok mismatch ok");
}

TEST_F(WasmTest, RunsWast2jsonOutputAsSuite) {
  sandbox.Write("a.txt", kModuleReturningOne + MakeAssertReturn(2) +
                             "\n(assert_invalid (module (func (result i32))) \"\")");
  ASSERT_EQ(test::RunInDirectory(sandbox.path(), {"wast2json", "a.txt", "-o", "a.json"}).exit_code, 0);
  sandbox.Write("other.json", "{}");
  EXPECT_THAT(Run().out, AllOf(HasSubstr("a.txt:2"), HasSubstr("4 ok, 2 mismatch")));
  fs::remove(sandbox / "a.1.wasm");
  EXPECT_THAT(RunAndGetSuiteError(), HasSubstr("a.json: module file \"a.1.wasm\" does not exist"));
}

TEST_F(WasmTest, ReportsInvalidFilesAndSettings) {
  sandbox.Write("a.wast", "\xEF\xBB\xBF(module)");
  sandbox.Write("b.wast", "(module)\n(assert_retrun)");
  EXPECT_THAT(RunAndGetSuiteError(), AllOf(HasSubstr("a.wast:1: the file starts with a byte order mark"),
                                           HasSubstr("b.wast:2: wast2json cannot convert")));
  WriteConfig("{proposals: {a.wast: [Tail-Call]}}");
  EXPECT_THAT(RunAndGetSuiteError(),
              AllOf(HasSubstr("lockstep.yaml:3"), HasSubstr("did you mean \"tail-call\"?")));
  WriteConfig("{proposals: {A.wast: [tail-call]}}");
  EXPECT_THAT(RunAndGetSuiteError(), HasSubstr("did you mean \"a.wast\"?"));
}

}  // namespace
}  // namespace lockstep
