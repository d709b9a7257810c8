#include <unistd.h>

#include <format>

#include "base/text/text.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The runner is a release whose profile declares that its inputs are complete.
class SelectionTest : public test::FakeEngineTest {
 protected:
  SelectionTest() {
    sandbox.Write("fake.yaml", ReadFile(sandbox / "fake.yaml") + "volatile: {}\n");
    WriteConfig("runners: [r=2.0]");
    sandbox.Write("one", "");
    sandbox.Write("directory/two", "");
    WriteSuite({"name: a, action: PASS, file: one, expect: PASS",
                "name: b, action: PASS, file: directory, expect: PASS"});
    WriteSuite({"name: c, action: PASS, expect: PASS"}, "sub");
  }

  void RunShell(const std::string& script) const {
    const auto result = RunProgram({"sh", "-ec", script});
    ASSERT_EQ(result.exit_code, 0) << result;
  }

  void CommitAll() const {
    RunShell("git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm test");
  }

  // Returns the ids of the cases in report.json, separated by spaces.
  std::string ReadCaseIds() const {
    std::vector<std::string> ids;
    for (const auto& entry : ReadReportStatuses()) ids.emplace_back(SplitOnce(entry.first, ' ').first);
    return Join(ids, " ");
  }

  std::string RunAndReadCaseIds(const std::vector<std::string>& flags = {}) const {
    const auto result = Run(flags);
    EXPECT_EQ(result.exit_code, 0) << result;
    return ReadCaseIds();
  }

  Command MakeWatchCommand() const {
    return MakeCommand({"lockstep", "watch", "--report", "json=report.json"});
  }

  // Waits for report.json, removes it, and returns the ids of its cases.
  std::string WaitForCaseIds() const {
    if (!test::WaitUntil([&] { return IsFile(sandbox / "report.json"); })) return "no report";
    std::string ids = ReadCaseIds();
    fs::remove(sandbox / "report.json");
    return ids;
  }

  // Runs shard `index` of 2, with its report inside an input directory.
  void RunShard(int index, const std::string& flags = "") const {
    RunShell(std::format("{} run --shard {}/2 --report json=directory/out/{}.json {}",
                         QuoteArgument(MakeCommand({"lockstep"}).argv.front()), index, index, flags));
  }

  auto MergeShards() const {
    return RunProgram({"lockstep", "merge", "directory/out/1.json", "directory/out/2.json"});
  }
};

TEST_F(SelectionTest, ChangedSelectsCasesByInputsSuitesAndProfile) {
  CommitAll();
  sandbox.Write("README.md", "");
  EXPECT_EQ(RunAndReadCaseIds({"--changed", "HEAD"}), "");
  sandbox.Write("directory/new", "");
  EXPECT_EQ(RunAndReadCaseIds({"--changed", "HEAD"}), "b");
  WriteSuite({"name: c, action: FAIL, expect: FAIL"}, "sub");
  EXPECT_EQ(RunAndReadCaseIds({"--changed", "HEAD"}), "b sub/c");
  sandbox.Write("fake.yaml", ReadFile(sandbox / "fake.yaml") + "# edited\n");
  EXPECT_EQ(RunAndReadCaseIds({"--changed", "HEAD"}), "a b sub/c");
  EXPECT_THAT(Run({"--changed", "no-such-ref"}).err,
              HasSubstr("--changed no-such-ref: the ref does not exist"));
}

TEST_F(SelectionTest, ChangedExitsWith0IfNoCaseIsAffected) {
  CommitAll();
  EXPECT_EQ(RunProgram({"lockstep", "list", "--changed", "HEAD"}).exit_code, 0);
  EXPECT_EQ(RunProgram({"example_policies"}, {{"LOCKSTEP_CHANGED", "HEAD"}}).exit_code, 0);
  for (const std::string index : {"1", "2"}) {
    EXPECT_EQ(RunProgram({"lockstep", "run", "--changed", "HEAD", "--shard", index + "/2", "--report",
                          std::format("json={}.json", index)})
                  .exit_code,
              0);
  }
  EXPECT_EQ(RunProgram({"lockstep", "merge", "1.json", "2.json"}).exit_code, 0);
  EXPECT_EQ(Run({"--changed", "HEAD", "--filter", "absent"}).exit_code, 4);
}

TEST_F(SelectionTest, ChangedInShallowCloneExplainsHowToDeepenIt) {
  CommitAll();
  RunShell("git branch base && echo 2 > one");
  CommitAll();
  RunShell("git clone -q --depth=1 --no-single-branch \"file://$PWD\" clone");
  const auto result = Run({"clone", "--changed", "origin/base"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("shallow clone"), HasSubstr("git fetch --unshallow")));
}

TEST_F(SelectionTest, WatchRerunsAffectedAndStillFailingCases) {
  WriteSuite({"name: c, action: FAIL, expect: PASS"}, "sub");
  const test::Sandbox outside;
  fs::create_symlink(outside.Write("target", "1"), sandbox / "directory/link");
  const Process watch(Spawn(MakeWatchCommand()));
  EXPECT_EQ(WaitForCaseIds(), "a b sub/c");
  sandbox.Write("one", "edited");
  EXPECT_EQ(WaitForCaseIds(), "a sub/c");
  outside.Write("target", "2");
  EXPECT_EQ(WaitForCaseIds(), "b sub/c");
  sandbox.Write("new/.ptests.yaml", "tests: [");
  usleep(300000);
  WriteSuite({"name: d, action: PASS, expect: PASS"}, "new");
  EXPECT_EQ(WaitForCaseIds(), "new/d sub/c");
}

TEST_F(SelectionTest, WatchRebuildsHeadAfterSourceEditWithoutLoopingOnBuildOutput) {
  sandbox.Write("fake.yaml", ReadFile(sandbox / "fake.yaml") +
                                 "head: {build: [[sh, -c, 'cp bin/2.0 out; echo >> builds']], path: out}\n");
  WriteConfig("runners: [head]");
  const Process watch(Spawn(MakeWatchCommand()));
  // The first change of a build output is indistinguishable from an edit, so one more run follows.
  ASSERT_TRUE(test::WaitUntil([&] { return ReadFilePrefix(sandbox / "builds", 10).size() == 2; }));
  WaitForCaseIds();
  usleep(600000);
  EXPECT_EQ(ReadFile(sandbox / "builds").size(), 2U);
  fs::remove(sandbox / "report.json");
  sandbox.Write("bin/2.0", ReadFile(sandbox / "bin/2.0") + "\n# edited\n");
  EXPECT_EQ(WaitForCaseIds(), "a b sub/c");
}

TEST_F(SelectionTest, WatchLimitsFollowUpRunsAfterBuildOutputIsEdited) {
  sandbox.Write("fake.yaml", ReadFile(sandbox / "fake.yaml") +
                                 "head: {build: [[sh, -c, 'cp bin/2.0 out; echo >> builds']], path: out}\n");
  WriteConfig("runners: [head]");
  const Process watch(Spawn(MakeWatchCommand()));
  const auto count_builds = [&] { return ReadFilePrefix(sandbox / "builds", 100).size(); };
  ASSERT_TRUE(test::WaitUntil([&] { return count_builds() == 2; }));
  usleep(600000);
  fs::remove(sandbox / "builds");
  ASSERT_TRUE(test::WaitUntil([&] { return count_builds() >= 2; }));
  usleep(1500000);
  EXPECT_LE(count_builds(), 5U);
}

TEST_F(SelectionTest, WatchRerunsAfterFailingSuiteIsDeleted) {
  WriteSuite({"name: c, action: FAIL, expect: PASS"}, "sub");
  const Process watch(Spawn(MakeWatchCommand()));
  EXPECT_EQ(WaitForCaseIds(), "a b sub/c");
  fs::remove(sandbox / "sub/.ptests.yaml");
  EXPECT_EQ(WaitForCaseIds(), "a b");
}

TEST_F(SelectionTest, ReportNamedLikeConfigurationOrSuiteIsError) {
  for (const std::string file : {"lockstep.lock", "directory/.ptests.yaml"}) {
    EXPECT_THAT(Run({"--report", "markdown=" + file}).err, HasSubstr("would read this file"));
    EXPECT_FALSE(IsFile(sandbox / file));
  }
}

TEST_F(SelectionTest, SuiteBehindSymlinksRunsOnceWithPathsRelativeToItsTarget) {
  const test::Sandbox outside;
  outside.Write("shared", "");
  outside.Write("suite/.ptests.yaml", "tests: [{name: d, action: PASS, file: ../shared, expect: PASS}]");
  for (const char* link : {"link", "other-link"}) fs::create_symlink(outside / "suite", sandbox / link);
  fs::create_symlink("sub", sandbox / "alias");
  fs::create_symlink(sandbox.path(), outside / "suite/cycle");
  EXPECT_EQ(RunAndReadCaseIds(), "a b link/d sub/c");
  outside.Write("lockstep.yaml", "");
  EXPECT_THAT(Run().err, HasSubstr("the directory link has its own configuration"));
}

TEST_F(SelectionTest, MountedConfigMapRunsOnceUnderVisibleNames) {
  RunShell(
      "mkdir ..2027 && mv .ptests.yaml lockstep.yaml one sub ..2027 && ln -s ..2027 ..data &&"
      "ln -s ..data/.ptests.yaml ..data/lockstep.yaml ..data/one ..data/sub .");
  EXPECT_EQ(RunAndReadCaseIds(), "a b sub/c");
}

TEST_F(SelectionTest, NestedConfigurationIsErrorUnlessExcluded) {
  for (const char* file : {"sub/lockstep.yaml", "sub/lockstep.lock"}) {
    sandbox.Write(file, "");
    const auto result = Run();
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, AllOf(HasSubstr(file), HasSubstr("`exclude:`"), HasSubstr("`lockstep run sub`")));
    WriteConfig("runners: [r=2.0]\nexclude: ['sub/**']");
    EXPECT_EQ(RunAndReadCaseIds(), "a b");
    WriteConfig("runners: [r=2.0]");
    fs::remove(sandbox / file);
  }
}

TEST_F(SelectionTest, ExplicitSubdirectoryUsesConfigOfWorkingDirectoryDespiteExclude) {
  WriteConfig("runners: [r=2.0]\nexclude: ['sub/**']");
  EXPECT_EQ(RunAndReadCaseIds({"sub"}), "c");
  const auto result = test::RunInDirectory(sandbox / "sub", {"lockstep", "list"});
  EXPECT_THAT(result.err, HasSubstr("(engine: ampel)"));
}

TEST_F(SelectionTest, MergeComparesInputDirectoriesWithoutReports) {
  RunShard(1);
  RunShard(2);
  EXPECT_EQ(MergeShards().exit_code, 0);
  fs::rename(sandbox / "directory/two", sandbox / "directory/renamed");
  RunShard(2);
  EXPECT_THAT(MergeShards().err, HasSubstr("different cases or input files"));
}

TEST_F(SelectionTest, MergeComparesRunnerFilesAndTrackedFiles) {
  sandbox.Write("library", "1");
  CommitAll();
  RunShard(1, "-r r=./bin/2.0");
  sandbox.Write("library", "2");
  sandbox.WriteScript("bin/2.0", ReadFile(sandbox / "bin/2.0"));
  RunShard(2, "-r r=./bin/2.0");
  const auto result = MergeShards();
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("files tracked by git differ"), HasSubstr("files of runner r differ")));
}

}  // namespace
}  // namespace lockstep
