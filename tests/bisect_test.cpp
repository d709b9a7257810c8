#include <gmock/gmock.h>

#include "base/process/git.h"
#include "base/testing/paths.h"
#include "base/text/text.h"
#include "tests/testing/ampel_fixture.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class BisectTest : public test::FakeEngineTest {
 protected:
  BisectTest() {
    WriteSuite(
        {"name: a, action: PASS, expect: PASS", "name: b, action: new, expect: PASS, requires: [modern]"});
  }

  CommandResult RunBisect(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"lockstep", "bisect", "--report", "json=report.json"});
    return RunProgram(std::move(flags));
  }

  std::string RunGitInCheckout(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"-c", "user.name=t", "-c", "user.email=t@example.com"});
    return std::string(Trim(RunGit(checkout.path(), std::move(arguments))));
  }

  // Creates a commit whose engine prints `verdict`, or fails to build if that is empty. Returns its id.
  std::string CreateCommit(const std::string& subject, const std::string& verdict) const {
    if (!IsDirectory(checkout / ".git")) {
      RunGitInCheckout({"init", "-q", "-b", "main"});
      sandbox.Write("fake.yaml",
                    ReadFile(sandbox / "fake.yaml") + "head: {build: [cp, source.sh, built], path: built}\n");
    }
    fs::remove(checkout / "source.sh");
    if (!verdict.empty()) checkout.WriteScript("source.sh", "echo " + verdict);
    RunGitInCheckout({"add", "-A"});
    RunGitInCheckout({"commit", "-q", "--allow-empty", "-m", subject});
    return RunGitInCheckout({"rev-parse", "HEAD"});
  }

  std::vector<std::string> ReadSuspectIds() const {
    return ReadReport()["changes"].list().at(0)["commits"].list().back()["suspects"].texts();
  }

  test::Sandbox checkout;
};

TEST_F(BisectTest, DownloadsOnlyTestedReleasesAndIgnoresRequirements) {
  for (int minor = 1; minor < 16; ++minor) {
    PublishRelease("1." + std::to_string(minor));
    PublishRelease("2." + std::to_string(minor));
  }
  const CommandResult run = RunBisect({"b"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(
      run.out,
      HasSubstr(
          "b changes between v1.15 and v2.0: now accepts\n  v1.15: FAIL\n      too old\n  v2.0: PASS\n"));
  EXPECT_EQ(github.storage().GetRequests().size(), ReadReport()["tried"].list().size());
  EXPECT_LE(github.storage().GetRequests().size(), 7U);
}

TEST_F(BisectTest, SkipsUnavailableCrashingAndFlakyReleases) {
  github.Publish({"v1.1"});
  github.Publish({"v1.2", {{"fake", "#!/bin/sh\nkill -SEGV $$"}}});
  github.Publish(
      {"v1.3",
       {{"fake",
         "#!/bin/sh\nif rmdir flipped 2>/dev/null; then echo PASS; else mkdir flipped; echo FAIL; fi"}}});
  const CommandResult run = RunBisect({"b"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("between v1.0 and v2.0"), HasSubstr("v1.1 (skipped): missing: "),
                             HasSubstr("v1.2 (skipped): CRASH"),
                             HasSubstr("v1.3 (skipped): the attempts returned FAIL, then PASS")));
}

TEST_F(BisectTest, SortsNamedRunnersByVersion) {
  EXPECT_THAT(RunBisect({"b", "-r", "new=./bin/2.0", "-r", "old=./bin/1.0"}).out,
              HasSubstr("between old and new"));
}

TEST_F(BisectTest, ExitCodeAndMessageExplainWhyNoChangeWasFound) {
  const CommandResult same = RunBisect({"a"});
  EXPECT_EQ(same.exit_code, 1);
  EXPECT_THAT(same.out, HasSubstr("a has the same outcome on v1.0 and v2.0"));
  EXPECT_EQ(RunBisect({"b", "-r", "v2.0", "-r", "v7.0"}).exit_code, 3);
  EXPECT_EQ(RunProgram({"lockstep", "bisect", "b"}, {{"GITHUB_API_URL", "http://127.0.0.1:9"}}).exit_code, 3);
  EXPECT_EQ(RunBisect({"a", "-r", "v1.0", "-r", "v2.0", "-r", "v7.0"}).exit_code, 3);
  EXPECT_EQ(RunBisect({"b", "-r", "v2.0"}).exit_code, 2);
  EXPECT_THAT(RunBisect({"*"}).err, HasSubstr("matches 2 cases"));
  EXPECT_EQ(RunBisect({"nothing"}).exit_code, 2);
  EXPECT_THAT(ReadReport()["error"].text(), HasSubstr("no case matches \"nothing\""));
}

TEST_F(BisectTest, FindsCommitInMergedBranchWithoutModifyingCheckout) {
  CreateCommit("start", "FAIL");
  RunGitInCheckout({"tag", "v1.0"});
  RunGitInCheckout({"checkout", "-q", "-b", "topic"});
  CreateCommit("prepare", "FAIL");
  const std::string causing_commit = CreateCommit("let it pass", "PASS");
  CreateCommit("polish", "PASS");
  RunGitInCheckout({"checkout", "-q", "main"});
  CreateCommit("unrelated", "FAIL");
  RunGitInCheckout({"merge", "-q", "--no-ff", "-m", "merge topic", "topic"});
  CreateCommit("release", "PASS");
  RunGitInCheckout({"tag", "v2.0"});
  checkout.WriteScript("source.sh", "echo unsaved work");

  const CommandResult run = RunBisect({"b", "--checkout", checkout.path()});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("the commit is " + causing_commit.substr(0, 7) + " let it pass\n"));
  EXPECT_THAT(ReadSuspectIds(), ElementsAre(causing_commit));
  EXPECT_EQ(RunGitInCheckout({"status", "--short", "--branch"}), "## main\n M source.sh");
}

TEST_F(BisectTest, SearchesUpToHeadAndListsUnbuildableCommitsAsSuspects) {
  CreateCommit("release", "PASS");
  RunGitInCheckout({"tag", "v2.0"});
  const std::string broken = CreateCommit("break the build", "");
  const std::string fixed = CreateCommit("fix the build", "FAIL");
  CreateCommit("later change", "FAIL");
  const CommandResult run = RunBisect({"a", "-r", "head@" + checkout.path().string()});
  EXPECT_THAT(run.out, HasSubstr("a changes between v2.0 and head: now rejects"));
  EXPECT_THAT(ReadSuspectIds(), ElementsAre(broken, fixed));
}

TEST_F(BisectTest, ReportsCheckoutThatDoesNotReproduceTheChange) {
  CreateCommit("start", "FAIL");
  RunGitInCheckout({"tag", "v1.0"});
  CreateCommit("release", "FAIL");
  const CommandResult untagged = RunBisect({"b", "--checkout", checkout.path()});
  EXPECT_EQ(untagged.exit_code, 1);
  EXPECT_THAT(untagged.out,
              AllOf(HasSubstr("between v1.0 and v2.0"), HasSubstr("has no tag or commit \"v2.0\"")));
  RunGitInCheckout({"tag", "v2.0"});
  EXPECT_THAT(RunBisect({"b", "--checkout", checkout.path()}).out,
              HasSubstr("release do not reproduce this change"));
}

TEST_F(BisectTest, FindsCausingCommitAfterRevertedChange) {
  sandbox.Write("fake.yaml",
                ReplaceAll(ReadFile(sandbox / "fake.yaml"), "[PASS, FAIL]", "[PASS, FAIL, ODD]"));
  CreateCommit("start", "FAIL");
  RunGitInCheckout({"tag", "v1.0"});
  CreateCommit("regression", "ODD");
  CreateCommit("revert", "FAIL");
  const std::string causing_commit = CreateCommit("let it pass", "PASS");
  RunGitInCheckout({"tag", "v2.0"});
  EXPECT_EQ(RunBisect({"b", "--checkout", checkout.path()}).exit_code, 0);
  EXPECT_THAT(ReadSuspectIds(), ElementsAre(causing_commit));
}

TEST_F(BisectTest, ListsUnbuildableBranchCommitsWithTheMerge) {
  CreateCommit("start", "FAIL");
  RunGitInCheckout({"tag", "v1.0"});
  RunGitInCheckout({"checkout", "-q", "-b", "topic"});
  const std::string unbuildable = CreateCommit("work in progress", "");
  RunGitInCheckout({"checkout", "-q", "main"});
  RunGitInCheckout({"merge", "-q", "--no-ff", "--no-commit", "topic"});
  const std::string merge = CreateCommit("merge", "PASS");
  RunGitInCheckout({"tag", "v2.0"});
  EXPECT_EQ(RunBisect({"b", "--checkout", checkout.path()}).exit_code, 0);
  EXPECT_THAT(ReadSuspectIds(), ElementsAre(unbuildable, merge));
}

TEST_F(BisectTest, DigestMismatchFailsEvenIfChangeIsFound) {
  github.Publish(
      {.tag = "v1.5", .assets = {{"fake", "#!/bin/sh"}}, .digest = "sha256:" + std::string(64, '0')});
  const CommandResult run = RunBisect({"b"});
  EXPECT_EQ(run.exit_code, 3);
  EXPECT_THAT(run.out, AllOf(HasSubstr("between v1.0 and v2.0"), HasSubstr("digest mismatch (1):\n  v1.5")));
}

TEST_F(BisectTest, SkipsReleaseThatFailsSelfTest) {
  sandbox.Write("fake.yaml",
                ReadFile(sandbox / "fake.yaml") + "self-test: [{name: fails, action: FAIL, expect: FAIL}]\n");
  github.Publish({"v1.5", {{"fake", "#!/bin/sh\necho PASS"}}});
  const CommandResult run = RunBisect({"b"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(
      run.out,
      AllOf(HasSubstr("between v1.0 and v2.0"),
            HasSubstr("v1.5 (skipped): incompatible: self-test case \"fails\" expects FAIL, got PASS")));
}

using AmpelBisectTest = test::AmpelTest;

TEST_F(AmpelBisectTest, UnavailableReleaseWidensTheRange) {
  test::GitHubServer github;
  for (const char* tag : {"v1.3.0", "v1.3.1", "v1.3.2", "v1.3.3"}) github.Publish({tag});
  Environment environment = MakeOfflineGoEnvironment();
  environment["GITHUB_API_URL"] = github.url();
  const CommandResult run =
      test::RunInDirectory(test::GetSourceDirectory() / "tests/testdata/edge_cases",
                           {"lockstep", "bisect", "new-syntax-undeclared"}, environment);
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("between v1.3.1 and v1.3.3"), HasSubstr("unsupported syntax '.?'"),
                             HasSubstr("v1.3.2 (skipped)")));
}

}  // namespace
}  // namespace lockstep
