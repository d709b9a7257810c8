// Checks that a runner is the release that its label names, and stays installed while it runs.
#include <format>

#include "base/text/text.h"
#include "fetch/cache.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::ElementsAre;
using testing::HasSubstr;

class ReleaseTest : public test::FakeEngineTest {
 protected:
  // Publishes release v2.0 with a program that prints `reported_version`.
  void PublishReporting(const std::string& reported_version) {
    github.Publish({"v2.0",
                    {{"fake", std::format("#!/bin/sh\n[ $1 = version ] && echo fake {} || echo PASS\n",
                                          reported_version)}}});
  }

  // Adds a second source, which lists only 1.0 and installs any version from bin/.
  void ConfigureLaterSource() const {
    WriteConfig(
        "sources: [{github: acme/fake, asset: fake}, {versions: [1.0], install: [cp, 'bin/{version}', "
        "'{dir}/fake']}]");
  }

  // Writes a profile whose releases are copies of the script `body`.
  void WriteScriptProfile(const std::string& invocation, const std::string& body) const {
    sandbox.WriteScript("script", body);
    sandbox.Write("fake.yaml",
                  "name: fake\nfields: {action: text, file: 'file?'}\nverdicts: [PASS]\n"
                  "sources: [{install: [cp, script, '{dir}/fake']}]\n" +
                      invocation);
  }
};

TEST_F(ReleaseTest, BinaryThatReportsAnotherVersionIsIncompatibleUntilReplaced) {
  WriteConfig("");
  for (const char* version : {"1.0", "2.0.1", "2.0-rc1", "2.0-3-gabc1234"}) {
    PublishReporting(version);
    const CommandResult run = Run({"--allow-missing-runners"});
    EXPECT_EQ(run.exit_code, 3) << run;
    EXPECT_THAT(run.combined_output(), HasSubstr(std::string("reports version ") + version));
    EXPECT_EQ(ReadReportStatuses(), (test::Statuses{{"a eol", "ok"}}));
  }
  PublishRelease("2.0");
  EXPECT_EQ(Run({"-r", "stable"}).exit_code, 0);
}

TEST_F(ReleaseTest, AcceptsEquivalentUnknownOrDeclaredVersion) {
  sandbox.Write("fake.yaml", ReplaceAll(ReadFile(sandbox / "fake.yaml"), "{args: [version],",
                                        "{misreported: {'2.0': '1.9'}, args: [version],"));
  for (const char* version : {"v2.0.0", "2.0-dirty", "devel", "1.9"}) {
    fs::remove_all(cache / "engines");
    PublishReporting(version);
    EXPECT_EQ(Run({"-r", "v2.0"}).exit_code, 0) << version;
  }
}

TEST_F(ReleaseTest, WorkerThatAnnouncesAnotherVersionIsIncompatible) {
  WriteScriptProfile("worker: ['{program}']", R"sh(echo '{"protocol": 1, "version": "1.0"}'
exec sed -u -E 's/.*"id": *([0-9]+).*/{"id": \1, "verdict": "PASS"}/')sh");
  const CommandResult run = Run({"-r", "1.0", "-r", "2.0"});
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(run.combined_output(), HasSubstr("release v2.0 (installed with cp) reports version 1.0"));
  EXPECT_EQ(ReadReportStatuses(), (test::Statuses{{"a 1.0", "ok"}}));
}

TEST_F(ReleaseTest, RestartedWorkerMustAnnounceSameVersion) {
  sandbox.WriteScript("worker", R"sh(if mkdir started 2>/dev/null; then
  echo '{"protocol": 1, "version": "1.0"}'; read request; exit 1
fi
echo '{"protocol": 1, "version": "2.0"}'
exec sed -u -E 's/.*"id": *([0-9]+).*/{"id": \1, "verdict": "PASS"}/')sh");
  WriteConfig("runners: [{name: w, worker: [./worker]}]");
  WriteSuite({"name: a, action: PASS, expect: PASS", "name: b, action: PASS, expect: PASS"});
  EXPECT_THAT(Run({"-j1"}).combined_output(), HasSubstr("announced version 1.0, but now announces 2.0"));
}

TEST_F(ReleaseTest, RateLimitMakesStableMissingButNotExactVersion) {
  ConfigureLaterSource();
  github.InjectFault([](const test::Server::Request&) {
    return test::Server::Response{403, "", {{"X-RateLimit-Remaining", "0"}}};
  });
  for (const char* spec : {"stable", "last:1", "minors:1", ">=1"})
    EXPECT_EQ(Run({"-r", spec}).exit_code, 3) << spec;
  EXPECT_EQ(Run({}, {{"CI", "true"}}).exit_code, 3);
  EXPECT_EQ(Run({"-r", "v2.0"}).exit_code, 0);
  EXPECT_EQ(RunProgram({"lockstep", "lock", "-r", "v2.0"}).exit_code, 3);
}

TEST_F(ReleaseTest, UnreachableFirstSourceMakesStableMissingButNotRange) {
  ConfigureLaterSource();
  environment_variables["GITHUB_API_URL"] = test::GetUnreachableUrl();
  EXPECT_EQ(Run({"-r", ">=1"}).exit_code, 0);
  EXPECT_THAT(ReadReportRunners(), ElementsAre("v1.0=v1.0"));
  EXPECT_EQ(Run({"-r", "stable"}).exit_code, 3);
}

TEST_F(ReleaseTest, DownloadThatCannotStartIsReplacedByLaterSource) {
  ConfigureLaterSource();
  const std::string profile = ReadFile(sandbox / "fake.yaml");
  const auto expect_later_source = [&](const std::string& program) {
    fs::remove_all(cache / "engines");
    github.Publish({"v2.0", {{"fake", program}}});
    const CommandResult run = Run({"-r", "v2.0"});
    EXPECT_EQ(run.exit_code, 0) << run;
    const auto entries = Cache(cache.path()).programs.ListEntries();
    ASSERT_EQ(entries.size(), 1U);
    EXPECT_EQ(entries.front().origin, "installed with cp");
  };
  expect_later_source(
      "#!/bin/sh\necho \"libc.so.6: version GLIBC_9 not found (required by $0)\" >&2; exit 1\n");
  // Without a version command, the check runs no code of the program.
  for (const char* key : {"version:", "# version:"}) {
    sandbox.Write("fake.yaml", ReplaceAll(profile, "\nversion:", std::string("\n") + key));
    expect_later_source("\177ELF of another architecture");
    expect_later_source("#!/missing/interpreter\n");
  }
}

TEST_F(ReleaseTest, PruneRetainsProgramAndGeneratedFilesOfRunningProcess) {
  // The self-test's inline file is in a generated directory, which the case reads after the prune.
  WriteScriptProfile(
      "call: ['{action}', '{file}']\noutcome: [{exit: 0, verdict: stdout}]\n"
      "self-test: [{name: a, action: record, inline-files: {a: PASS}, file: a, expect: PASS}]",
      std::format(R"sh(cd '{}'
[ $1 = record ] && echo "$2" > generated-path
[ $1 = wait ] && touch waiting && until [ -e pruned ]; do sleep 0.01; done
cat "$(cat generated-path)")sh",
                  sandbox.path().string()));
  ASSERT_EQ(Run({"-r", "1.0"}).exit_code, 0);
  fs::remove_all(cache / "notes");
  WriteSuite({"name: a, action: wait, expect: PASS", "name: b, action: wait, expect: PASS"});
  Process run(Spawn(MakeCommand({"lockstep", "run", "-j1", "-r", "2.0"})));
  ASSERT_TRUE(test::WaitUntil([&] { return IsFile(sandbox / "waiting"); }));
  EXPECT_THAT(RunProgram({"lockstep", "cache", "prune", "--all"}).out, HasSubstr("removed 1 program "));
  sandbox.Write("pruned", "");
  EXPECT_EQ(test::WaitForResult(run).exit_code, 0);

  EXPECT_THAT(RunProgram({"lockstep", "cache", "prune", "--all"}).out, HasSubstr("removed 1 program "));
  EXPECT_FALSE(IsFile(Trim(ReadFile(sandbox / "generated-path"))));
}

}  // namespace
}  // namespace lockstep
