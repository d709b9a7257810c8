// No token or password reaches a child, a log or a report. servers_test.cpp checks the same under each
// injected fault.
#include "base/process/environment.h"
#include "base/text/text.h"
#include "fetch/testing/server.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using test::Server;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSecret = "s3cret";

class SecretsTest : public test::FakeEngineTest {
 protected:
  SecretsTest() {
    for (const char* name : kTokenVariables)
      environment_variables[name] = std::string("ghp_s3cret_in_") + name;
    environment_variables["GITHUB_API_URL"] = ReplaceAll(github.url(), "://", "://me:s3cret@");
  }

  // Runs verbosely, checks the exit code, and returns the output and the reports, concatenated.
  std::string RunAndCollectOutput(int expected_exit_code, const Environment& environment = {}) const {
    const CommandResult run = Run({"-v", "--report", "html=report.html"}, environment);
    EXPECT_EQ(run.exit_code, expected_exit_code) << run;
    return run.combined_output() + ToJson(ReadReport()) + ReadFile(sandbox / "report.html");
  }
};

TEST_F(SecretsTest, NoChildProcessInheritsToken) {
  // Saves its environment to a file named after $1, and executes its remaining arguments.
  sandbox.WriteScript("spy", "env > " + (sandbox / "environment-of-$1").string() + "; shift; exec \"$@\"");
  sandbox.WriteScript("engine", "exec " + (sandbox / "spy").string() + " engine " +
                                    (sandbox / "bin/2.0").string() + " \"$@\"");
  sandbox.WriteScript("tools/git", "exec " + (sandbox / "spy").string() + " git false");
  sandbox.WriteScript("tools/go", "exec " + (sandbox / "spy").string() + " go false");
  sandbox.WriteScript("tools/micromamba", "exec " + (sandbox / "spy").string() + " micromamba false");
  sandbox.Write("fake.yaml",
                ReadFile(sandbox / "fake.yaml") + "head: {build: [./spy, head, 'true'], path: engine}\n");
  WriteConfig(R"yaml(runners: [head, stable, {name: worker, worker: [./spy, worker, 'false']}]
sources:
  - {go: example.invalid/fake}
  - {conda: fake}
  - list: [./spy, list, echo, '2.0']
    install: [./spy, install, cp, engine, '{dir}/fake']
    checksum: [./spy, checksum, echo, sum]
    build: [./spy, build, 'true'])yaml");
  environment_variables["XDG_DATA_HOME"] = sandbox / "no-tools";
  environment_variables["PATH"] = (sandbox / "tools:").string() + GetEnv("PATH").value_or("");
  EXPECT_THAT(RunAndCollectOutput(3), Not(HasSubstr(kSecret)));
  // `stable` does not fall back after a source fails, but an exact version does.
  Run({"--runner", "v2.0"});
  Run({"--changed", "HEAD"});
  WriteConfig("runners: [stable]\nsources: [{list: [./spy, list, echo, '2.0'], install: ['false']}]");
  Run();
  for (const std::string child :
       {"engine", "worker", "head", "list", "install", "checksum", "build", "go", "micromamba", "git"}) {
    EXPECT_THAT(ReadFile(sandbox / ("environment-of-" + child)),
                AllOf(HasSubstr("PATH="), Not(HasSubstr(kSecret))))
        << child;
  }
}

TEST_F(SecretsTest, RedactsPassedTokenInEngineOutput) {
  sandbox.WriteScript("print-token", "echo \"bad token $GITHUB_TOKEN\" >&2; echo FAIL");
  WriteConfig("runners: [./print-token]\npass-env: [GITHUB_TOKEN]");
  EXPECT_THAT(RunAndCollectOutput(1), AllOf(HasSubstr("bad token ***"), Not(HasSubstr(kSecret))));
}

TEST_F(SecretsTest, RedactsPassedSecretInEveryOutputPosition) {
  sandbox.WriteScript("in-result", "echo $OTHER_KEY");
  sandbox.WriteScript(
      "at-truncation-boundaries",
      R"(for size in 2010 30700 99000; do printf "%${size}s$OTHER_KEY" . >&2; done; kill -ABRT $$)");
  sandbox.WriteScript("before-handshake", "echo $OTHER_KEY >&2");
  WriteConfig(
      "runners: [./in-result, ./at-truncation-boundaries, {name: w, worker: "
      "[./before-handshake]}]\npass-env: "
      "[OTHER_KEY]");
  const std::string secret = Join(std::vector<std::string>(6, kSecret), "-");
  EXPECT_THAT(RunAndCollectOutput(3, {{"OTHER_KEY", secret}}),
              AllOf(HasSubstr("***"), Not(HasSubstr(kSecret))));
}

// An engine whose result is the JSON that the case's shell script prints.
class SecretValueTest : public SecretsTest {
 protected:
  SecretValueTest() {
    sandbox.Write("fake.yaml",
                  "name: fake\nfields: {script: text}\ncall: ['{script}']\n"
                  "outcome: [{exit: 0, value: stdout}]\n");
    sandbox.WriteScript("engine", "eval \"$1\"");
  }
};

TEST_F(SecretValueTest, RedactsEveryKindOfSecretInReports) {
  WriteConfig(
      "runners: [{name: a, spec: ./engine, env: {RUNNER_TOKEN: s3cret-in-env}}]\n"
      "pass-env: [SIGNING_KEY, DB_PASSWORD, DATABASE_URL]");
  sandbox.Write(".ptests.yaml",
                "tests: [{name: a, script: 'env >&2; jq -n \"env, (env | tojson)\" | jq -s', "
                "expect: {value: 1}}]");
  const std::string output = RunAndCollectOutput(1, {{"SIGNING_KEY", "s3cret-one\ns3cret-two\n"},
                                                     {"DB_PASSWORD", "/s3cret\"'<\\"},
                                                     {"DATABASE_URL", "postgres://me:s3cret-db@127.0.0.1"},
                                                     {"ALL_PROXY", "me:s3cret-proxy@127.0.0.1:9"}});
  EXPECT_THAT(output, AllOf(HasSubstr("ALL_PROXY=***@127.0.0.1:9"), HasSubstr("RUNNER_TOKEN=***"),
                            Not(HasSubstr(kSecret))));
  EXPECT_EQ(ReadReportStatuses().at("a a"), "mismatch");
}

TEST_F(SecretValueTest, JudgesBeforeRedactingAndMergeKeepsStatuses) {
  WriteConfig(
      "runners: [{name: a, spec: ./engine, env: {TOKEN: s3cret-a}},\n"
      "          {name: b, spec: ./engine, env: {TOKEN: s3cret-b}}]");
  const std::string script = R"(script: 'echo \"$TOKEN\"')";
  WriteSuite({"name: mask, expect: {value: '***'}, " + script, "name: same, expect: SAME, " + script,
              "name: literal, expect: {value: s3cret-a}, " + script});
  const test::Statuses expected = {{"mask a", "mismatch"}, {"mask b", "mismatch"}, {"same a", "ok"},
                                   {"same b", "mismatch"}, {"literal a", "ok"},    {"literal b", "mismatch"}};
  EXPECT_THAT(RunAndCollectOutput(1), Not(HasSubstr(kSecret)));
  EXPECT_EQ(ReadReportStatuses(), expected);
  EXPECT_EQ(RunProgram({"lockstep", "merge", "report.json", "--report", "json=merged.json"}).exit_code, 1);
  EXPECT_EQ(test::ReadStatuses(sandbox / "merged.json"), expected);
}

TEST_F(SecretValueTest, OneCharacterSecretPreservesReportSyntaxAndStatuses) {
  WriteConfig("runners: [a=./engine]\npass-env: [TOKEN]");
  WriteSuite({R"(name: a, expect: {value: x}, script: 'echo \"to$TOKEN\"')"});
  EXPECT_EQ(Run({}, {{"TOKEN", "s"}}).exit_code, 1);
  EXPECT_EQ(ReadReportCell("a a")["status"], "mismatch");
  EXPECT_EQ(ReadReportCell("a a")["values"], ParseJson(R"(["to***"])"));
}

TEST_F(SecretsTest, OutcomeCacheStoresNoSecret) {
  sandbox.Write("fake.yaml", ReadFile(sandbox / "fake.yaml") + "volatile: {action: hang}\n");
  sandbox.Write("token.txt", kSecret);
  WriteConfig("runners: [v2.0]\npass-env: [TOKEN]");
  WriteSuite({"name: a, action: PASS, expect: PASS", "name: b, action: PASS, file: token.txt, expect: PASS"});
  for (int run = 0; run < 2; ++run) ASSERT_EQ(Run({"--reuse"}, {{"TOKEN", kSecret}}).exit_code, 0);
  EXPECT_EQ(ReadReportCell("a v2.0")["origin"], "reused");
  EXPECT_EQ(RunProgram({"grep", "-r", kSecret, cache.path()}).exit_code, 1);
}

TEST_F(SecretsTest, RedactsUrlCredentialsInEveryMessage) {
  const std::string url = environment_variables["GITHUB_API_URL"];
  sandbox.WriteScript("get", "echo \"cannot get '$1'\" >&2; exit 1");
  WriteConfig("runners: [v9.0]\nsources:\n- {github: acme/fake, asset: fake}\n- install: [./get, '" + url +
              "/a?key=s3cret']\n- url: '" + url + "?key=s3cret'\n- url: 'http://me:s3cret/@127.0.0.1/{tag}'");
  github.InjectFault([](const Server::Request&) { return Server::Response{404}; });
  EXPECT_THAT(RunAndCollectOutput(3),
              AllOf(HasSubstr("cannot get '" + github.url() + "/a'"), Not(HasSubstr(kSecret))));
  WriteConfig("sources: [{url: '" + url + "/{verison}?key=s3cret'}]");
  EXPECT_THAT(Run().err, AllOf(HasSubstr("unknown placeholder {verison}"), Not(HasSubstr(kSecret))));
}

TEST_F(SecretsTest, SendsNoTokenToProxyAndRedactsProxyPassword) {
  const Server proxy([](const Server::Request&) { return Server::Response{407}; });
  WriteConfig("runners: [stable]");
  // A .localhost subdomain resolves to loopback, but lockstep does not bypass the proxy for it.
  EXPECT_THAT(RunAndCollectOutput(3, {{"GITHUB_API_URL",
                                       ReplaceAll(github.url(), "http://127.0.0.1", "https://api.localhost")},
                                      {"https_proxy", ReplaceAll(proxy.url(), "://", "://me:s3cret@")},
                                      {"no_proxy", ""},
                                      {"NO_PROXY", ""}}),
              AllOf(HasSubstr("the proxy returned HTTP 407"), Not(HasSubstr(kSecret))));
  const auto headers = proxy.GetRequests().at(0).headers;
  EXPECT_TRUE(headers.contains("proxy-authorization"));
  EXPECT_FALSE(headers.contains("authorization"));
}

}  // namespace
}  // namespace lockstep
