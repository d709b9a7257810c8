#include "base/testing/paths.h"

#include <unistd.h>

#include "base/text/text.h"
#include "tests/testing/ampel_fixture.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using SpecialCharactersTest = AmpelTest;

TEST_F(SpecialCharactersTest, PathsWorkOnLibraryAndBinaryFromCliAndGoogleTest) {
  const std::vector<std::string> names = {"two words", "a,b",      "it's",       "say \"x\"",  "-dash",
                                          "--help",    "größe 数", "$HOME;`id`", "{policy}",   "a=b@c",
                                          "50%20#1?",  "[*]",      "a:b",        "back\\slash"};
  const std::string evidence =
      ReadFile(GetSourceDirectory() / "tests/testdata/edge_cases/evidence/build.json");
  for (const std::string& name : names) {
    const fs::path directory = name;
    sandbox.Write(
        directory / (name + ".hjson"),
        "{context: {v: {required: true}}, tenets: [{predicates: {types: ['https://example.com/build/v1']}, "
        "code: 'predicate.data.coverage == context.v'}]}");
    sandbox.Write(directory / (name + ".yaml"), "v: 81");
    sandbox.Write(directory / name / (name + ".json"), evidence);
    Value attestation_case = Value::Map{
        {"name", name}, {"policy", name + ".hjson"}, {"context-files", name + ".yaml"}, {"expect", "PASS"}};
    Value collector_case = attestation_case;
    attestation_case.Set("attestations", (directory / (name + ".json")).string());
    collector_case.Set("name", name + name);
    collector_case.Set("collectors", "fs:" + name);
    collector_case.Set("subject", "sha256:" + ParseJson(evidence).At("/subject/0/digest/sha256")->text());
    sandbox.Write(directory / ".ptests.yaml",
                  ToJson(Value::Map{{"tests", Value::List{attestation_case, collector_case}}}));
  }
  const std::string runners = "head@v1.3.3,v1.3.3";
  const CommandResult run = RunSuites(runners);
  EXPECT_EQ(ReadCellStatuses(), Join(std::vector<std::string>(4 * names.size(), "ok"), " ")) << run;
  for (const std::string& name : names)
    EXPECT_EQ(ReadCell(sandbox / "report.json", fs::path(name) / (name + " head"))["actual"], "PASS") << name;

  const CommandResult gtest =
      RunInDirectory(sandbox.path(), {"example_policies"}, {{"LOCKSTEP_RUNNERS", runners}});
  EXPECT_THAT(gtest.out, HasSubstr("[  PASSED  ] " + FormatCount(4 * names.size(), "test"))) << gtest;
  EXPECT_EQ(gtest.exit_code, 0);
}

using PathsTest = FakeEngineTest;

TEST_F(PathsTest, SymlinkLoopTerminatesAndIsNotTreatedAsAbsentFile) {
  WriteSuite({"name: b, action: PASS, expect: PASS"}, "sub");
  fs::create_symlink("..", sandbox / "sub/up");
  fs::create_symlink("self", sandbox / "self");
  EXPECT_EQ(Run().exit_code, 0);
  EXPECT_EQ(ReadReportStatuses().size(), 4U);

  WriteSuite({"name: b, action: PASS, expect: PASS, file: ../self"}, "sub");
  EXPECT_THAT(Run().err, HasSubstr("cannot read \"../self\": Too many levels of symbolic links"));
  for (const std::string name : {".ptests.yaml", "lockstep.lock", "lockstep.yaml"}) {
    for (const std::string& target : {name, std::string("absent")}) {
      fs::remove(sandbox / name);
      fs::create_symlink(target, sandbox / name);
      const CommandResult run = Run();
      EXPECT_EQ(run.exit_code, 2);
      EXPECT_THAT(run.err, HasSubstr(name + ": cannot read the file"));
    }
    fs::remove(sandbox / name);
  }
}

TEST_F(PathsTest, UnreadablePathIsError) {
  WriteSuite({"name: b, action: PASS, expect: PASS"}, "unreadable");
  WriteSuite({"name: b, action: PASS, expect: PASS"}, "private");
  WriteSuite({"name: b, action: PASS, expect: PASS, file: data"}, "open");
  const std::vector<fs::path> unreadable_paths = {sandbox / "unreadable", sandbox / "private/.ptests.yaml",
                                                  sandbox.Write("open/data", "")};
  for (const fs::path& path : unreadable_paths) fs::permissions(path, fs::perms::none);
  // Root bypasses permission checks, so in that case a copy of the program runs as the user nobody.
  fs::copy_file(GetBuildDirectory() / "bin/lockstep", sandbox / "bin/lockstep");
  fs::permissions(sandbox.path(), fs::perms::all);
  fs::permissions(cache.path(), fs::perms::all);
  std::vector<std::string> argv = {sandbox / "bin/lockstep", "run"};
  if (geteuid() == 0)
    argv.insert(argv.begin(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
  const CommandResult run = RunProgram(argv);
  for (const fs::path& path : unreadable_paths) fs::permissions(path, fs::perms::owner_all);
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, AllOf(HasSubstr("unreadable: cannot list the directory: Permission denied"),
                             HasSubstr("private/.ptests.yaml: cannot read the file: Permission denied"),
                             HasSubstr("open/.ptests.yaml:2: cannot read \"data\": Permission denied")));
}

TEST_F(PathsTest, SkipsGeneratedDirectoryUnlessSpecified) {
  for (const char* directory : {".git/x", "out/copy", "target", "build"})
    WriteSuite({"name: b, action: PASS, expect: PASS"}, directory);
  sandbox.Write("out/CMakeCache.txt", "");
  sandbox.Write("out/.ptests.yml", "");
  sandbox.Write("target/CACHEDIR.TAG", "");
  EXPECT_EQ(Run({"-r", "./bin/2.0"}).exit_code, 0);
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"a 2.0", "ok"}, {"build/b 2.0", "ok"}}));
  EXPECT_EQ(Run({"target", "-r", "./bin/2.0"}).exit_code, 0);
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"b 2.0", "ok"}}));
}

TEST_F(PathsTest, MisspelledFileNameIsError) {
  WriteConfig("runners: [./bin/2.0]\nformats: {contracts: {}}");
  for (const char* name :
       {"lockstep.yml", "Lockstep.yaml", "lockstep.yaml.txt", "a.contract.yml", "a.Contract.YAML"}) {
    const fs::path file = sandbox.Write(name, "");
    const CommandResult run = Run();
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, AllOf(HasSubstr(name), HasSubstr("rename it to")));
    fs::remove(file);
  }
}

}  // namespace
}  // namespace lockstep::test
