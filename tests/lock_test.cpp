#include "base/io/digest.h"
#include "base/testing/paths.h"
#include "base/text/text.h"
#include "fetch/lock_file.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

class LockTest : public test::FakeEngineTest {
 protected:
  LockTest() { WriteConfig(""); }
};

TEST_F(LockTest, PinsRunnersUntilUpdatedOrIgnored) {
  ASSERT_EQ(RunProgram({"lockstep", "lock"}).exit_code, 0);
  const std::string locked = ReadFile(sandbox / "lockstep.lock");
  PublishRelease("3.0");
  const size_t request_count = github.api().GetRequests().size();
  fs::remove_all(cache / "notes");
  Run();
  EXPECT_THAT(ReadReportRunners(), ElementsAre("stable=v2.0", "eol=v1.0"));
  EXPECT_THAT(github.api().GetRequests(), SizeIs(request_count));

  EXPECT_THAT(RunProgram({"lockstep", "lock"}).out, HasSubstr("is up to date"));
  Run({"--ignore-lock"});
  EXPECT_THAT(ReadReportRunners(), ElementsAre("stable=v3.0", "eol=v2.0"));
  EXPECT_EQ(ReadFile(sandbox / "lockstep.lock"), locked);

  RunProgram({"lockstep", "lock", "--update"});
  Run({"--offline"});
  EXPECT_THAT(ReadReportRunners(), ElementsAre("stable=v3.0", "eol=v2.0"));
  EXPECT_THAT(ReadFile(sandbox / "lockstep.lock"), testing::Not(HasSubstr("v1.0")));
}

TEST_F(LockTest, ChangedDownloadIsRejectedAndNeverExecuted) {
  RunProgram({"lockstep", "lock"});
  EXPECT_THAT(RunProgram({"lockstep", "cache"}).out, HasSubstr("2 programs"));
  EXPECT_THAT(RunProgram({"lockstep", "cache", "prune"}).out, HasSubstr("removed 0 programs"));
  EXPECT_THAT(RunProgram({"lockstep", "cache", "prune", "--all"}).out, HasSubstr("removed 2 programs"));
  github.Publish({"v2.0", {{"fake", "#!/bin/sh\ntouch " + (sandbox / "executed").string()}}});
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 3);
  EXPECT_THAT(run.err, HasSubstr("digest mismatch"));
  EXPECT_FALSE(IsFile(sandbox / "executed"));
}

TEST_F(LockTest, DigestMismatchFailsEveryCommandEvenForDefaultRunner) {
  github.Publish(
      {.tag = "v1.0", .assets = {{"fake", "changed"}}, .digest = "sha256:" + ComputeSha256("published")});
  const CommandResult run = Run({"--allow-missing-runners"});
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(run.err, HasSubstr("error: runner eol is missing: digest mismatch"));
  EXPECT_EQ(ReadReportStatuses(), (test::Statuses{{"a stable", "ok"}}));
  EXPECT_EQ(RunProgram({"lockstep", "merge", "report.json"}).exit_code, 3);
  EXPECT_EQ(RunProgram({"lockstep", "runners"}).exit_code, 3);
  EXPECT_EQ(RunProgram({"lockstep", "lock"}).exit_code, 3);
  EXPECT_FALSE(IsFile(sandbox / "lockstep.lock"));
}

TEST_F(LockTest, MissingRunnerLeavesLockFileUnchanged) {
  RunProgram({"lockstep", "lock"});
  const std::string locked = ReadFile(sandbox / "lockstep.lock");
  EXPECT_EQ(
      RunProgram({"lockstep", "lock", "--update"}, {{"GITHUB_API_URL", test::GetUnreachableUrl()}}).exit_code,
      3);
  EXPECT_EQ(ReadFile(sandbox / "lockstep.lock"), locked);
}

TEST_F(LockTest, LockFileOfFormatVersion1RoundTrips) {
  const fs::path stored = test::GetSourceDirectory() / "tests/testdata/format-1.lock";
  EXPECT_EQ(FormatLockFile(ReadLockFile(stored)), ReadFile(stored));
}

TEST_F(LockTest, ConcurrentRunsDownloadEachFileOnce) {
  std::vector<std::unique_ptr<Process>> runs(8);
  for (auto& run : runs)
    run = std::make_unique<Process>(Spawn(MakeCommand({"lockstep", "run", "-r", "stable", "-r", "eol"})));
  for (const auto& run : runs) EXPECT_EQ(test::WaitForResult(*run).exit_code, 0);
  EXPECT_THAT(github.storage().GetRequests(), SizeIs(2));
}

TEST_F(LockTest, InterruptedInstallIsNeverExecuted) {
  sandbox.WriteScript(
      "install",
      "echo 'exit 9' > $1/fake; chmod +x $1/fake\nif mkdir once; then sleep 2; else cp bin/2.0 $1/fake; fi");
  WriteConfig("runners: [v2.0]\nsources: [{install: [./install, '{dir}']}]");
  {
    const Process killed(Spawn(MakeCommand({"lockstep", "run"})));
    ASSERT_TRUE(test::WaitUntil([&] { return IsDirectory(sandbox / "once"); }));
  }
  EXPECT_THAT(RunProgram({"lockstep", "cache"}).out, HasSubstr("incomplete"));
  EXPECT_EQ(Run({"--offline"}).exit_code, 3);
  EXPECT_EQ(Run().exit_code, 0);
}

}  // namespace
}  // namespace lockstep
