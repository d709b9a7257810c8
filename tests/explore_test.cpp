#include <gmock/gmock.h>

#include "base/io/digest.h"
#include "base/process/git.h"
#include "base/testing/paths.h"
#include "base/text/text.h"
#include "tests/testing/ampel_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class ExploreTest : public test::AmpelTest {
 protected:
  // Runs lockstep with `argv`, and checks that it modifies no file in the sandbox.
  CommandResult RunLockstep(std::vector<std::string> argv) const {
    argv.insert(argv.begin(), "lockstep");
    argv.insert(argv.end(),
                {"--out", output / "reproducers", "--report", "json=" + (output / "report.json").string()});
    const std::string initial_digest = FileDigestCache().GetDigest(sandbox.path());
    CommandResult run = test::RunInDirectory(sandbox.path(), argv);
    EXPECT_EQ(FileDigestCache().GetDigest(sandbox.path()), initial_digest);
    return run;
  }

  Value ReadDifferences() const { return ParseJson(ReadFile(output / "report.json"))["differences"]; }

  void WriteJqProject() const {
    sandbox.Write("lockstep.yaml", "engine: jq\nrunners: [1.6, 1.8.1]");
    sandbox.Write(".ptests.yaml", R"(tests:
  - {name: first, filter: '[limit(.n; .list[])]', input: {n: 2, list: [1, 2, 3], unused: text}, expect: {value: [1, 2]}}
)");
  }

  // Writes a project with one case, whose `input` is 7, and the runners "old" and "new". Their scripts
  // receive the input as JSON in $1.
  void WriteScriptProject(const std::string& old_script, const std::string& new_script) const {
    sandbox.Write(
        "e.yaml",
        "{name: e, fields: {input: value}, call: ['{input:json}'], outcome: [{exit: 0, text: stdout}]}");
    sandbox.WriteScript("old", old_script);
    sandbox.WriteScript("new", new_script);
    sandbox.Write("lockstep.yaml", "engine: e.yaml\nrunners: [./old, ./new]\npass-env: [PIN_KEY]");
    sandbox.Write(".ptests.yaml", "tests: [{name: a, input: 7, expect: SAME}]");
  }

  // Calls RunLockstep with a budget of 500 ms, and checks that it ends within a few seconds.
  CommandResult RunWithShortBudget(std::vector<std::string> argv) const {
    argv.insert(argv.end(), {"--budget", "500ms", "-j", "2"});
    const auto start = std::chrono::steady_clock::now();
    CommandResult run = RunLockstep(std::move(argv));
    EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(12));
    return run;
  }

  test::Sandbox output;
};

TEST_F(ExploreTest, FindsAndShrinksDifferenceBetweenJqReleases) {
  WriteJqProject();
  ASSERT_EQ(test::RunInDirectory(sandbox.path(), {"lockstep", "run"}).exit_code, 0);
  const CommandResult run = RunLockstep({"explore", "--seed", "1", "--variants", "150"});
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("  input: {\"list\": []}\n  1.6 returns []\n  1.8.1 returns ERROR (run)"),
                    HasSubstr("\n      limit doesn't support negative count")));

  const Value differences = ReadDifferences();
  for (const Value& difference : differences.list()) {
    const fs::path directory = difference["folder"].text();
    EXPECT_TRUE(difference["minimal"].is_true());
    EXPECT_THAT(ToJson(difference["input"]), Not(HasSubstr("unused")));
    const CommandResult rerun = test::RunInDirectory(directory, {"lockstep", "run"});
    EXPECT_EQ(rerun.exit_code, 1) << rerun;
    EXPECT_THAT(rerun.out, HasSubstr(difference["kind"].text() + ": 1.6 -> 1.8.1"));
    const CommandResult script = test::RunInDirectory("/", {"sh", directory / "reproduce.sh"});
    EXPECT_THAT(script.out, HasSubstr("== jq 1.6\n" + difference["older"]["actual"].text() + "\n"));
  }

  // The same seed produces the same differences with any job count, and no reproducer is overwritten.
  RunLockstep({"explore", "--seed", "1", "--variants", "150", "-j", "1"});
  const Value repeated = ReadDifferences();
  ASSERT_EQ(repeated.list().size(), differences.list().size());
  for (size_t i = 0; i < differences.list().size(); ++i)
    EXPECT_EQ(repeated.list()[i]["change"], differences.list()[i]["change"]);
  EXPECT_EQ(ListDirectory(output / "reproducers").size(), 2 * differences.list().size());
}

TEST_F(ExploreTest, FindsNoDifferenceBetweenIdenticalRunners) {
  WriteJqProject();
  const CommandResult run =
      RunLockstep({"explore", "-r", "a=1.8.1", "-r", "b=1.8.1", "--variants", "300", "--reasons"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("no difference in 300 variants of 1 case"));
  EXPECT_THAT(ListDirectory(output / "reproducers"), IsEmpty());
}

TEST_F(ExploreTest, IgnoresNondeterministicDifference) {
  sandbox.Write(
      "random.yaml",
      "{name: random, fields: {input: value}, call: ['{input:json}'], outcome: [{exit: 0, value: stdout}]}");
  sandbox.WriteScript("random", R"([ "$1" = 1 ] && echo 1 || echo $$)");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, input: 1, expect: SAME}]");
  const CommandResult run = RunLockstep(
      {"explore", "--engine", "random.yaml", "-r", "a=./random", "-r", "b=./random", "--variants", "20"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("ignored 1 nondeterministic difference"), HasSubstr("no difference in 20")));
}

TEST_F(ExploreTest, ReportsDifferenceWithoutReproducerIfCaseReadsUndeclaredFile) {
  WriteJqProject();
  sandbox.Write("lib.jq", R"(def trim: ltrimstr("v");)");
  sandbox.Write(
      ".ptests.yaml",
      R"(tests: [{name: a, filter: 'include "lib" {search: "./"}; trim', input: v1, expect: SAME}])");
  const CommandResult run = RunLockstep({"explore", "--seed", "1", "--variants", "20"});
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out, HasSubstr("no reproducer written"));
  EXPECT_THAT(ListDirectory(output / "reproducers"), IsEmpty());
}

TEST_F(ExploreTest, ReproducerPreservesSettingsAndOmitsSecrets) {
  sandbox.Write(
      "e.yaml",
      "{name: e, fields: {input: value}, call: ['{input:json}'], outcome: [{exit: 0, text: stdout}]}");
  sandbox.WriteScript("1.0/e", "echo $PASSED $API_KEY $MODE");
  sandbox.WriteScript("2.0/e", "echo other");
  sandbox.Write("lockstep.yaml",
                "engine: e.yaml\ntimeout: 7s\npass-env: [PASSED]\nsources: [{url: 'file://" +
                    sandbox.path().string() +
                    "/{version}/e'}]\n"
                    "runners: [{spec: '1.0', env: {API_KEY: secret-key, MODE: strict}}, '2.0']");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, input: 0, expect: SAME}]");
  const Environment variables = {{"PASSED", "secret-value"}, {"LOCKSTEP_CACHE_DIR", output / "cache"}};
  ASSERT_EQ(
      test::RunInDirectory(sandbox.path(), {"lockstep", "shrink", "a", "--out", output.path()}, variables)
          .exit_code,
      0);
  for (const fs::path& file : ListDirectory(output / "a-1"))
    EXPECT_THAT(ReadFile(file), Not(HasSubstr("secret-")));
  EXPECT_THAT(test::RunInDirectory(output / "a-1", {"lockstep", "run"}, variables).out,
              HasSubstr("secret-value strict"));
  EXPECT_THAT(ReadFile(output / "a-1/lockstep.yaml"), HasSubstr("timeout: 7000ms"));
}

TEST_F(ExploreTest, ReproducerOmitsShortSecretAndIsNotWrittenIfInputContainsOne) {
  WriteScriptProject(R"([ "$1" = '"keep"' ] || [ "$1" = '"zq7"' ] && echo "is $PIN_KEY" || echo same)",
                     "echo same");
  sandbox.Write(".ptests.yaml",
                "tests: [{name: a, input: keep, expect: SAME}, {name: b, input: zq7, expect: SAME}]");
  const auto run_shrink = [&](const std::string& name) {
    return test::RunInDirectory(sandbox.path(), {"lockstep", "shrink", name, "--out", output.path()},
                                {{"PIN_KEY", "zq7"}});
  };
  EXPECT_THAT(run_shrink("a").out, AllOf(HasSubstr("is ***"), Not(HasSubstr("zq7"))));
  ASSERT_EQ(ListDirectory(output / "a-1").size(), 3U);
  for (const fs::path& file : ListDirectory(output / "a-1"))
    EXPECT_THAT(ReadFile(file), Not(HasSubstr("zq7")));
  EXPECT_THAT(run_shrink("b").out, AllOf(HasSubstr("the input contains a secret"), Not(HasSubstr("zq7"))));
  EXPECT_FALSE(fs::exists(output / "b-1"));
}

// The engines block for 100 s, and the timeout of a cell is 60 s.
TEST_F(ExploreTest, BudgetStopsSearchAndConfirmationOfNonterminatingVariant) {
  WriteScriptProject("echo same", R"([ "$1" = 7 ] && echo same || sleep 100)");
  const CommandResult run = RunWithShortBudget({"explore", "--seed", "1"});
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("Differences not confirmed in time"),
                             HasSubstr("no confirmed difference"), Not(HasSubstr("nondeterministic"))));
  EXPECT_THAT(ListDirectory(output / "reproducers"), IsEmpty());
}

TEST_F(ExploreTest, BudgetStopsNonterminatingOriginalCase) {
  WriteScriptProject("echo same", "sleep 100");
  const CommandResult explore = RunWithShortBudget({"explore"});
  EXPECT_EQ(explore.exit_code, 4) << explore;
  EXPECT_THAT(explore.out, HasSubstr("did not finish within --budget (1):\n  a"));
  EXPECT_THAT(RunWithShortBudget({"shrink", "a"}).out,
              AllOf(HasSubstr("it is unknown whether"), HasSubstr("new: did not finish within --budget")));
}

TEST_F(ExploreTest, BudgetStopsNonterminatingReductionAndWritesReproducer) {
  WriteScriptProject("echo old", "case $1 in *7*8*) echo new ;; *) sleep 100 ;; esac");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, input: [7, 8], expect: SAME}]");
  const CommandResult run = RunWithShortBudget({"shrink", "a"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("not fully shrunk"), HasSubstr("written to")));
}

TEST_F(ExploreTest, LockCommandInWarningPinsWarmWorkers) {
  WriteSingleCaseSuite("{ tenets: [{code: 'true'}] }", "expect: PASS");
  sandbox.Write("lockstep.yaml", "runners: [v1.3.3, v1.3.1]");
  ASSERT_EQ(test::RunInDirectory(sandbox.path(), {"lockstep", "lock"}).exit_code, 0);
  EXPECT_THAT(RunLockstep({"explore", "--variants", "1"}).err, HasSubstr("run `lockstep lock --warm`"));
  ASSERT_EQ(test::RunInDirectory(sandbox.path(), {"lockstep", "lock", "--warm"}).exit_code, 0);
  EXPECT_THAT(RunLockstep({"explore", "--variants", "1"}).err, Not(HasSubstr("does not pin")));
}

TEST_F(ExploreTest, InterruptReportsUnconfirmedDifferences) {
  sandbox.Write(
      "e.yaml",
      "{name: e, fields: {input: value}, call: ['{input:json}'], outcome: [{exit: 0, value: stdout}]}");
  sandbox.WriteScript("old", "echo 1");
  sandbox.WriteScript(
      "new",
      R"(echo >> calls; [ $(wc -l < calls) -lt 50 ] || kill -INT $PPID; [ "$1" = 1 ] && echo 1 || echo 2)");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, input: 1, expect: SAME}]");
  const CommandResult run = test::RunInDirectory(
      sandbox.path(),
      {"lockstep", "explore", "--engine", "e.yaml", "-r", "./old", "-r", "./new", "--seed", "7", "-j", "2"});
  EXPECT_EQ(run.exit_code, 130);
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("old -> new: a with input"), HasSubstr("INTERRUPTED; to repeat: --seed 7")));
}

TEST_F(ExploreTest, ExitsNonzeroIfNothingCanBeMutatedOrCompared) {
  WriteJqProject();
  EXPECT_EQ(RunLockstep({"explore", "-r", "1.8.1"}).exit_code, 2);
  EXPECT_EQ(RunLockstep({"explore", "-r", "1.8.1", "-r", "./absent"}).exit_code, 3);
  EXPECT_EQ(RunLockstep({"shrink", "first"}).exit_code, 1);
  sandbox.Write(".ptests.yaml", "tests: [{name: a, filter: '1', expect: SAME}]");
  EXPECT_EQ(RunLockstep({"explore"}).exit_code, 4);
  sandbox.Write(".ptests.yaml", "tests: [{name: a, filter: sortt, input: [1], expect: SAME}]");
  const CommandResult engine_errors = RunLockstep({"explore", "--variants", "10"});
  EXPECT_EQ(engine_errors.exit_code, 4);
  EXPECT_THAT(engine_errors.out, HasSubstr("engine error in every variant on every runner (1):\n  a: sortt"));
}

TEST_F(ExploreTest, ReproducerContainsOnlyRequiredFilesOfInputDirectory) {
  sandbox.Write("lockstep.yaml", "engine: opa\nrunners: [v0.70.0, v1.17.0]");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, modules: ., query: data.old.allow, expect: SAME}]");
  sandbox.Write("rules/old.rego", "package old\nallow { true }\n");
  sandbox.Write("rules/unused.rego", "package unused\n");
  for (const char* file : {".env", ".git/config", "docs/notes.txt", "keys.json"}) sandbox.Write(file, "{}");
  EXPECT_THAT(test::RunInDirectory(sandbox.path(), {"lockstep", "shrink", "a", "--out", "reproducers"}).err,
              HasSubstr("which is an input of case a"));
  const CommandResult run = RunLockstep({"shrink", "a"});
  ASSERT_EQ(run.exit_code, 0) << run;
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(output / "reproducers")) {
    if (entry.is_regular_file()) names.push_back(entry.path().filename());
  }
  EXPECT_THAT(names,
              testing::UnorderedElementsAre(".ptests.yaml", "lockstep.yaml", "reproduce.sh", "old.rego"));
  EXPECT_THAT(test::RunInDirectory(output / "reproducers/a-1", {"lockstep", "run"}).out,
              HasSubstr("now errors: v0.70.0 -> v1.17.0"));
}

TEST_F(ExploreTest, ShrinkingPreservesDifferenceKind) {
  sandbox.Write("lockstep.yaml", "engine: jq\nrunners: [1.6, 1.8.1]");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, filter: '(1 | abs) == .n', input: {n: 1}, expect: SAME}]");
  EXPECT_THAT(RunLockstep({"shrink", "a"}).out, testing::StartsWith("now accepts"));
}

// The two releases differ on a failing group that is not enforced. The group fails only after its evidence
// has been mutated.
TEST_F(ExploreTest, MutatesPredicateOfSignedAmpelEvidence) {
  WriteSingleCaseSuite(
      R"({ id: 'g', meta: {enforce: 'OFF', description: 'unused'}, blocks: [{policies: [{tenets: [
    {code: 'predicate.data.coverage > 80', predicates: {types: ['https://example.com/build/v1']}}]}]}] })",
      "expect: PASS");
  sandbox.Write("build.json",
                ToJson(Value::Map{{"payloadType", "application/vnd.in-toto+json"},
                                  {"payload", EncodeBase64(ReadFile(sandbox / "build.json"))},
                                  {"signatures", Value::List(1, Value::Map{{"sig", "AAAA"}})}}));
  const CommandResult run =
      RunLockstep({"explore", "-r", "v1.3.0", "-r", "v1.3.1", "--seed", "1", "--variants", "20"});
  EXPECT_EQ(run.exit_code, 1) << run;
  const Value first = ReadDifferences().list().at(0);
  EXPECT_EQ(first["newer"]["actual"], "SOFTFAIL");
  EXPECT_THAT(first["change"].text(), HasSubstr("build.json: predicate"));
  const fs::path directory = first["folder"].text();
  EXPECT_THAT(ReadFile(directory / "policy.hjson"), Not(HasSubstr("unused")));
  EXPECT_EQ(ParseJson(ReadFile(directory / "build.json"))["predicateType"], "https://example.com/build/v1");
}

// v1.3.3 cannot resolve "$/". The wrapper emulates a release that can: it evaluates the file referenced in
// parts/, relative to the git working tree that contains the policy.
TEST_F(ExploreTest, ReproducerContainsFilesThatPolicyReferences) {
  WriteSingleCaseSuite(R"({"id": "s", "policies": [{"source": {"location": {"uri": "$/unused/p.hjson"}}},
                                                   {"source": {"location": {"uri": "$/parts/p.hjson"}}}]})",
                       "expect: SAME");
  for (const char* file : {"unused/p.hjson", "parts/p.hjson"})
    sandbox.Write(file, "{ tenets: [{code: 'true'}] }");
  RunGit(sandbox.path(), {"init", "--quiet"});
  const fs::path wrapper = output.WriteScript("ampel", R"sh(
for argument; do
  shift
  case $argument in --policy=*)
    policy=${argument#*=}
    if reference=$(grep -o '[$]/parts/[a-z.]*' "$policy"); then
      argument=--policy=$(git -C "$(dirname "$policy")" rev-parse --show-toplevel)${reference#?}
    fi
  esac
  set -- "$@" "$argument"
done
exec )sh" + QuoteArgument(GetReleaseBinary("v1.3.3").native()) +
                                                           R"( "$@")");
  const CommandResult run = RunLockstep({"shrink", "a", "-r", "v1.3.3", "-r", "new=" + wrapper.string()});
  ASSERT_EQ(run.exit_code, 0) << run;
  const fs::path directory = output / "reproducers/a-1";
  EXPECT_TRUE(IsFile(directory / "parts/p.hjson")) << run;
  EXPECT_FALSE(fs::exists(directory / "unused")) << run;
  EXPECT_THAT(test::RunInDirectory(directory, {"lockstep", "run"}).out,
              HasSubstr("now accepts: v1.3.3 -> new"));
}

TEST_F(ExploreTest, ReproducerWorksAfterItsDirectoryIsMoved) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "tests/testdata/edge_cases");
  const CommandResult run = RunLockstep({"shrink", "new-syntax-undeclared", "-r", "v1.3.3", "-r", "v1.3.1"});
  EXPECT_EQ(run.exit_code, 0) << run;
  const fs::path moved = output / "it's elsewhere";
  fs::rename(ReadDifferences().list().at(0)["folder"].text(), moved);
  EXPECT_EQ(ParseJson(ReadFile(moved / "build.json"))["predicate"], Value::Map{});
  EXPECT_THAT(test::RunInDirectory(moved, {"lockstep", "run"}).out,
              HasSubstr("now accepts: v1.3.1 -> v1.3.3"));
  EXPECT_THAT(test::RunInDirectory("/", {"sh", moved / "reproduce.sh"}).combined_output(),
              AllOf(HasSubstr("unsupported syntax '.?'"), HasSubstr("PASS")));
  EXPECT_THAT(test::RunInDirectory("/bin", {"sh", moved / "reproduce.sh", "./echo"}).out,
              HasSubstr("--policy=./undeclared.json"));
}

}  // namespace
}  // namespace lockstep
