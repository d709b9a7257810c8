#include <format>

#include "base/testing/paths.h"
#include "base/text/text.h"
#include "fetch/cache.h"
#include "fetch/lock_file.h"
#include "fetch/testing/github_server.h"
#include "tests/testing/ampel_fixture.h"

namespace lockstep {
namespace {

using test::AmpelTest;
using test::CommandResult;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kPassingPolicy = "{ tenets: [{ code: 'true' }] }";

TEST_F(AmpelTest, ExamplePassesInCliAndGoogleTest) {
  for (const std::vector<std::string>& argv :
       {std::vector<std::string>{"lockstep", "run"}, {"example_policies"}}) {
    const CommandResult run = test::RunInDirectory(test::GetSourceDirectory() / "examples/policies", argv);
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(run.out, HasSubstr("PASSED  9 cases on 3 runners: 25 ok, 2 skipped ("));
  }
}

TEST_F(AmpelTest, DownloadsDefaultRunnersOnce) {
  Environment environment = MakeOfflineGoEnvironment();
  test::GitHubServer github;
  for (const ProgramCache::EntryInfo& entry : Cache(Cache::GetDefaultDirectory()).programs.ListEntries()) {
    for (const fs::path& directory : ListDirectory(entry.directory)) {
      if (IsFile(directory / "ampel"))
        github.Publish(
            {entry.version,
             {{"ampel-" + entry.version + "-" + GetHostPlatform(), ReadFile(directory / "ampel")}}});
    }
  }
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/policies");
  fs::remove(sandbox / "lockstep.yaml");
  const test::Sandbox cache;
  environment.insert(
      {{"GITHUB_API_URL", github.url()}, {"LOCKSTEP_CACHE_DIR", cache.path()}, {"CI", "true"}});
  for (int run_index = 0; run_index < 2; ++run_index) {
    const CommandResult run = RunSuites("", environment);
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(run.err, HasSubstr("warning: head falls back to v1.3.3"));
    EXPECT_THAT(run.out,
                AllOf(HasSubstr("stable  v1.3.3  downloaded from GitHub\neol     v1.3.1  downloaded"),
                      HasSubstr("25 ok, 2 skipped")));
    EXPECT_EQ(github.storage().GetRequests().size(), 2U);
  }
}

TEST_F(AmpelTest, HeadUsesGoModOrUpstreamMain) {
  WriteSingleCaseSuite(kPassingPolicy, "expect: PASS");
  Environment environment = MakeOfflineGoEnvironment();
  sandbox.Write("proxy/github.com/carabiner-dev/ampel/@v/main.info", R"({"Version": "v1.3.3"})");
  environment["GOPROXY"] = "file://" + (sandbox / "proxy,").string() + environment["GOPROXY"];
  EXPECT_THAT(RunSuites("head", environment).out, HasSubstr("head  v1.3.3  library, upstream's main"));
  sandbox.Write("go.mod", "module example.com/policies\nrequire github.com/carabiner-dev/ampel v1.3.1\n");
  EXPECT_THAT(RunSuites("head", environment).out,
              AllOf(HasSubstr("head  v1.3.1  library, selected by go.mod"), HasSubstr("PASSED")));
}

TEST_F(AmpelTest, RebuildsHeadAfterCheckoutIsEdited) {
  const test::Sandbox checkout;
  checkout.CopyFrom(GetModuleDirectory("v1.3.3"));
  WriteSingleCaseSuite("{ tenets: [{ predicates: { types: ['other'] }, code: 'true' }] }",
                       "expect: FAIL, reason: attestations missing");
  const std::string head = "head@" + checkout.path().string();
  EXPECT_EQ(RunSuites(head).exit_code, 0);
  EXPECT_THAT(RunSuites(head).err, Not(HasSubstr("building")));
  const fs::path source = checkout / "pkg/verifier/ampel.go";
  WriteFile(source, ReplaceAll(ReadFile(source), "required attestations missing", "no evidence"));
  EXPECT_THAT(RunSuites(head).out,
              AllOf(HasSubstr("mismatch on head"), HasSubstr("no evidence to verify subject")));

  // A checkout that does not compile fails the run, although head is only a default runner here.
  WriteFile(source, "not Go");
  sandbox.Write("go.mod", "module example.com/policies\nreplace github.com/carabiner-dev/ampel => " +
                              checkout.path().string());
  EXPECT_EQ(RunSuites("", MakeOfflineGoEnvironment()).exit_code, 3);
}

TEST_F(AmpelTest, UnknownPluginTransformerOrCollectorIsErrorOnHead) {
  // The engine ignores a tenet's specifier.
  WriteSingleCaseSuite("{ tenets: [{ runtime: 'cel@v1?plugin:ovs=v1', code: 'true' }] }", "expect: PASS");
  EXPECT_EQ(RunSuites().exit_code, 1);
  EXPECT_EQ(ReadCellStatuses(), "error skipped skipped skipped");
  WriteSingleCaseSuite(kPassingPolicy, "expect: PASS, requires: ['plugin:osv']");
  RunSuites();
  EXPECT_EQ(ReadCellStatuses(), "ok ok skipped skipped");
  WriteSingleCaseSuite(kPassingPolicy, "expect: PASS, requires: ['transformer:vex@v0']");
  RunSuites();
  EXPECT_EQ(ReadCellStatuses(), "ok ok skipped skipped");
  WriteSingleCaseSuite(kPassingPolicy, "expect: PASS, requires: ['transformer:vxe@v0']");
  RunSuites();
  EXPECT_EQ(ReadCellStatuses(), "error skipped skipped skipped");
  WriteSingleCaseSuite(kPassingPolicy, "expect: ERROR, collectors: ['nonexistent:x']");
  RunSuites();
  EXPECT_EQ(ReadCellStatuses(), "error skipped skipped skipped");
}

TEST_F(AmpelTest, FindsRequirementsOfRemotePolicyByCompilingIt) {
  ASSERT_EQ(test::RunInDirectory(sandbox.path(),
                                 {"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                                  "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=loopback", "-addext",
                                  "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "cert.pem"})
                .exit_code,
            0);
  const test::Server server(
      [](const test::Server::Request& request) {
        const std::string plugin = request.path.substr(1);
        return test::Server::Response{200, R"({"id": "p", "meta": {"runtime": "cel@v1?plugin:)" + plugin +
                                               R"(=v1"}, "tenets": [{"code": "true"}]})"};
      },
      sandbox / "cert.pem", sandbox / "key.pem");
  const auto require_plugin = [&](const std::string& plugin) {
    WriteSingleCaseSuite(
        "{ id: 's', policies: [{ source: { location: { uri: '" + server.url() + "/" + plugin + "' } } }] }",
        "expect: PASS");
  };
  const Environment certificate_environment = {{"SSL_CERT_FILE", sandbox / "cert.pem"}};
  MakeOfflineGoEnvironment();
  require_plugin("osv");
  RunSuites(kRunners, certificate_environment);
  EXPECT_EQ(ReadCellStatuses(), "ok ok skipped skipped");
  // Without a head runner to compile the policy, the release reports the missing plugin.
  require_plugin("ovs");
  EXPECT_THAT(RunSuites("v1.3.3", certificate_environment).out,
              HasSubstr("no runner can run this case: check the spelling"));
}

TEST_F(AmpelTest, IgnoreKeysAppliesToKeysOfContextItems) {
  WriteSingleCaseSuite(kPassingPolicy, "expect: PASS, context: [{name: x, value: 1, type: s}]");
  EXPECT_THAT(RunSuites("v1.3.3").err,
              testing::AllOf(HasSubstr("unknown key \"type\""), HasSubstr("ignore-keys")));
  sandbox.Write("lockstep.yaml", "ignore-keys: [type]");
  const test::CommandResult run = RunSuites("v1.3.3");
  EXPECT_EQ(run.exit_code, 0) << run;
}

TEST_F(AmpelTest, PassesSameContextToAllRunners) {
  sandbox.Write("big.json", ToJson(Value::Map{{"big", std::string(300000, 'x')},
                                              {"special", "\u2028 \"\U0001F600\", \\ # \n"},
                                              {"n", 1000000}}));
  WriteSingleCaseSuite(R"({ context: { big: {}, special: {}, n: { type: "string" } }
               tenets: [{ code: "size(context.big) == 300000 && size(context.special) == 12 && context.n == '1e+06'" }] })",
                       "expect: PASS, context-files: [{path: big.json}]");
  const CommandResult run = RunSuites();
  EXPECT_EQ(ReadCellStatuses(), "ok ok ok ok") << run;
}

TEST_F(AmpelTest, UnreadableEvidenceIsNamedAndDoesNotSatisfyExpectFail) {
  WriteSingleCaseSuite("{ tenets: [{ predicates: { types: ['other'] }, code: 'true' }] }", "expect: PASS");
  const std::string evidence = ReadFile(sandbox / "build.json");
  const std::string subject = "sha256:" + ParseJson(evidence)["subject"].list()[0]["digest"]["sha256"].text();
  sandbox.Write("deep/2026/build.json", evidence);
  sandbox.Write("named/build.ndjson", evidence);
  sandbox.Write("latin/build.json", ReplaceAll(evidence, "app", "caf\xE9"));
  sandbox.Write("late/build.json", "\xEF\xBB\xBF" + std::string(2000, ' ') + evidence);
  sandbox.Write("large.jsonl", std::string(size_t{8} << 20U, '\n'));
  sandbox.Write("lfs/build.json", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 1\n");
  sandbox.Write("empty/build.json", "\n");
  sandbox.Write("truncated/build.json", evidence);
  sandbox.Write("truncated/scan.json", evidence.substr(0, 12));
  sandbox.Write("merged/build.json", "{\n<<<<<<< HEAD\n" + evidence);
  CreateDirectories(sandbox / "linked");
  fs::create_directory_symlink(sandbox / "deep", sandbox / "linked/link");
  const std::vector<std::pair<std::string, std::string>> notes_by_source = {
      {"attestations: [deep]", "deep/2026"},
      {"collectors: ['jsonl:large.jsonl']", "large.jsonl"},
      {"collectors: ['fs:named']", "named/build.ndjson"},
      {"collectors: ['fs:linked']", "linked/link"},
      {"collectors: ['fs:latin']", "latin/build.json"},
      {"collectors: ['fs:lfs']", "git lfs pull"},
      {"collectors: ['jsonl:lfs/build.json']", "git lfs pull"},
      {"collectors: ['fs:empty']", "empty/build.json"},
      {"collectors: ['fs:truncated']", "truncated/scan.json"},
      {"collectors: ['fs:merged']", "merged/build.json"},
      {"collectors: ['fs:late']", "byte order mark"}};
  std::string suite = "tests:\n";
  for (const auto& [source, note] : notes_by_source) {
    suite += std::format(
        R"(- {{name: "{0}", policy: policy.hjson, subject: '{1}', expect: FAIL, reason: missing, {0}}})"
        "\n",
        source, subject);
  }
  sandbox.Write(".ptests.yaml", suite);
  EXPECT_EQ(RunSuites("head@v1.3.3").exit_code, 1);
  for (const auto& [source, note] : notes_by_source)
    EXPECT_THAT(ReadReportCell(source + " head")["note"].text(),
                testing::AllOf(HasSubstr("did not load"), HasSubstr(note)))
        << source;
}

TEST_F(AmpelTest, WrongSourceKindOrMistypedSubjectIsSuiteError) {
  WriteSingleCaseSuite(kPassingPolicy, "expect: PASS");
  sandbox.Write("merged/build.json", "{\n<<<<<<< HEAD\n{}");
  const auto get_suite_errors = [&](const std::string& keys) {
    sandbox.Write(".ptests.yaml", "tests: [{name: a, policy: policy.hjson, expect: FAIL, " + keys + "}]");
    return RunProgram({"lockstep", "list"}).err;
  };
  EXPECT_THAT(get_suite_errors("collectors: ['jsonl:merged'], subject: 'sha256:ab'"),
              HasSubstr("requires a file"));
  EXPECT_THAT(get_suite_errors("collectors: ['fs:build.json'], subject: 'sha256:ab'"),
              HasSubstr("requires a directory"));
  for (const std::string& digest :
       {std::string(63, 'a'), "sha256:" + std::string(64, 'a'), std::string("TODO")})
    EXPECT_THAT(get_suite_errors("attestations: [build.json], subject: 'sha256:" + digest + "'"),
                HasSubstr("is not a sha256 digest"));
  EXPECT_THAT(get_suite_errors("attestations: [merged/build.json]"),
              HasSubstr("merged/build.json:2: a merge conflict"));
  EXPECT_EQ(get_suite_errors("collectors: ['fs:merged'], subject: 'sha256:abc123'"), "");
}

TEST_F(AmpelTest, UnknownFlagDoesNotSatisfyExpectError) {
  WriteSingleCaseSuite(kPassingPolicy, "expect: ERROR");
  sandbox.Write("lockstep.yaml", "runners: [{spec: v1.3.3, args: [--no-such-flag]}]");
  EXPECT_THAT(RunSuites("").out, HasSubstr("unknown flag: --no-such-flag"));
  EXPECT_EQ(ReadCellStatuses(), "error");
}

TEST_F(AmpelTest, NetworkFailureDoesNotSatisfyExpectError) {
  WriteSingleCaseSuite("{ tenets: [{ predicates: { types: ['other'] }, code: 'true' }] }",
                       "expect: ERROR, collectors: ['" + test::GetUnreachableUrl() + "/x']");
  RunSuites("head@v1.3.3,v1.3.3");
  EXPECT_EQ(ReadCellStatuses(), "error error");
}

TEST_F(AmpelTest, WorkerTimeoutAffectsOnlyOneCell) {
  WriteSingleCaseSuite(MakeLongRunningPolicy(), "expect: FAIL, timeout: 500ms");
  sandbox.Write("next/policy.hjson", kPassingPolicy);
  sandbox.Write("next/.ptests.yaml",
                "tests: [{name: b, policy: policy.hjson, attestations: [../build.json], expect: PASS}]");
  RunSuites("head@v1.3.3", {{"LOCKSTEP_JOBS", "1"}});
  EXPECT_EQ(ReadCellStatuses(), "error ok");
}

TEST_F(AmpelTest, ReproductionCommandProducesSameResult) {
  WriteSingleCaseSuite(
      "{ context: { n: {} }, tenets: [{ code: 'false', error: { message: 'below {{ .Context.n }}' } }] }",
      "expect: PASS, context: [{name: n, value: \"it's 5\"}]");
  RunSuites("head@v1.3.3,v1.3.1");
  const Value json = ReadReport();
  ASSERT_EQ(json["cells"].list().size(), 2U);
  for (const Value& cell : json["cells"].list()) {
    EXPECT_THAT(test::RunInDirectory("/", {"sh", "-c", cell["command"].text()}).out,
                HasSubstr("below it's 5"));
  }
}

}  // namespace
}  // namespace lockstep
