// Injects each kind of server failure into each kind of request that the command line makes.
#include <format>
#include <future>
#include <list>

#include <gmock/gmock.h>

#include "base/io/digest.h"
#include "base/text/text.h"
#include "fetch/testing/archives.h"
#include "fetch/testing/github_server.h"
#include "tests/testing/test_project.h"

namespace lockstep {
namespace {

using test::CommandResult;
using test::Server;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Delivery = Server::Delivery;

constexpr const char* kPassingEngineScript = "#!/bin/sh\necho PASS\n";

// One kind of request, and the source configuration that triggers it.
struct RequestScenario {
  std::string name;
  // Identifies the request. For a download, the fault is injected at the storage server, after the redirect.
  std::vector<std::string> path_suffixes;
  const char* source;
  // The expected error for a response with status 200 and incorrect content.
  const char* bad_content_error;
  bool has_digest = false;
  const char* runner = "v1.0";
};

void PrintTo(const RequestScenario& scenario, std::ostream* out) { *out << scenario.name; }

// HOST and ASSET are placeholders. Every secret contains "hidden", as does the signature in storage URLs.
std::vector<RequestScenario> ListRequestScenarios() {
  constexpr const char* kGitHub = "github: acme/engine, asset: ASSET";
  constexpr const char* kGitHubWithSums = "github: acme/engine, asset: ASSET, checksums: sums";
  constexpr const char* kMirror = "url: 'http://me:hidden@HOST/download/{tag}/ASSET?key=hidden'";
  constexpr const char* kMirrorWithSums =
      "url: 'http://me:hidden@HOST/download/{tag}/ASSET?key=hidden', "
      "checksums: 'http://me:hidden@HOST/download/{tag}/sums?key=hidden'";
  return {{"List", {"/releases"}, kGitHub, "did not return", true, "stable"},
          {"Release", {"/tags/v1.0", "/releases"}, kGitHub, "did not return", true},
          {"Asset", {"/engine"}, kGitHub, "digest mismatch", true},
          {"AssetWithChecksum", {"/engine"}, kGitHubWithSums, "digest mismatch"},
          {"AssetWithNoDigest", {"/engine"}, kGitHub, "bytes for engine, but the release lists 20"},
          {"Checksums", {"/sums"}, kGitHubWithSums, "sums lists no SHA-256 or SHA-512 for engine"},
          {"MirrorFile", {"/engine"}, kMirrorWithSums, "digest mismatch"},
          {"MirrorFileWithNoDigest", {"/engine"}, kMirror, "instead of engine"},
          {"MirrorChecksums", {"/sums"}, kMirrorWithSums, "sums lists no SHA-256 or SHA-512 for engine"}};
}

// A project with its own server and cache, so that many can run concurrently.
class DownloadProject : public test::TestProject {
 public:
  explicit DownloadProject(RequestScenario scenario, std::string asset = "engine")
      : scenario_(std::move(scenario)), asset_(std::move(asset)) {
    const std::string source = ReplaceAll(scenario_.source, "http://me:hidden@HOST",
                                          ReplaceAll(github_.url(), "://", "://me:hidden@"));
    sandbox.Write(
        "engine.yaml",
        "{name: engine, verdicts: [PASS], call: ['{verdict}'], outcome: [{exit: 0, verdict: stdout}], "
        "fields: {verdict: 'text?'}, sources: [{" +
            ReplaceAll(source, "ASSET", asset_) + "}]}");
    sandbox.Write("lockstep.yaml", "engine: engine.yaml");
    sandbox.Write(".ptests.yaml", "tests: [{name: a, expect: PASS}]");
    environment_variables = {{"GITHUB_API_URL", github_.url()},
                             {"GITHUB_TOKEN", "ghp_hidden"},
                             {"LOCKSTEP_CACHE_DIR", output_directory_ / "cache"},
                             {"LOCKSTEP_RUNNERS", scenario_.runner}};
    Publish(kPassingEngineScript);
  }

  void Publish(const std::string& content) {
    github_.Publish({.tag = "v1.0",
                     .assets = {{asset_, content}, {"sums", ComputeSha256(content) + "  " + asset_ + "\n"}},
                     .digest = scenario_.has_digest ? std::nullopt : std::optional("")});
  }

  // Expects a run to fail with `message` while the server returns `response`, and to pass afterwards.
  void ExpectFailureThenRecovery(const Server::Response& response, const std::string& message) {
    SCOPED_TRACE(std::format("{}: {} {}", scenario_.name, response.status, response.body.substr(0, 20)));
    github_.InjectFault([&](const Server::Request& request) -> std::optional<Server::Response> {
      const auto has_suffix = [&](const std::string& suffix) { return request.path.ends_with(suffix); };
      const bool is_last_hop = request.path.starts_with("/repos") || request.query.contains("signature");
      if (!is_last_hop || std::ranges::none_of(scenario_.path_suffixes, has_suffix)) return std::nullopt;
      Server::Response expanded = response;
      for (auto& header : expanded.headers) header.second = ReplaceAll(header.second, "PATH", request.path);
      return expanded;
    });
    ExpectFailure(message.empty() ? scenario_.bad_content_error : message);
    github_.InjectFault([](const Server::Request&) { return std::nullopt; });
    ExpectSuccess();
  }

  void ExpectFailure(const std::string& message) const {
    const CommandResult run = RunAndCheckRedaction();
    EXPECT_EQ(run.exit_code, 3) << run;
    EXPECT_THAT(run.err, HasSubstr(message));
    EXPECT_THAT(ReadReport()["runners"].list().at(0)["error"].text(), HasSubstr(message));
    EXPECT_THAT(ReadReportStatuses(), IsEmpty());
    for (const auto& entry : fs::recursive_directory_iterator(output_directory_.path())) {
      EXPECT_FALSE(entry.path().filename().native().starts_with("lockstep-"))
          << entry.path() << " was not removed";
    }
  }

  void ExpectSuccess() const {
    const CommandResult run = RunAndCheckRedaction();
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(run.out, HasSubstr("1 ok"));
  }

 private:
  CommandResult RunAndCheckRedaction() const {
    std::vector<std::string> flags = {"-v"};
    for (const std::string kind : {"junit", "markdown", "github"})
      flags.insert(flags.end(), {"--report", kind + "=" + (output_directory_ / kind).string()});
    CommandResult run = Run(flags);
    EXPECT_THAT(run.combined_output() + ToJson(ReadReport()), Not(HasSubstr("hidden")));
    for (const auto& entry : fs::recursive_directory_iterator(output_directory_.path())) {
      EXPECT_THAT(entry.is_regular_file() ? ReadFile(entry) : "", Not(HasSubstr("hidden"))) << entry.path();
    }
    for (const Server::Request& redirected : github_.storage().GetRequests())
      EXPECT_FALSE(redirected.headers.contains("authorization") || redirected.query.contains("key"));
    return run;
  }

  RequestScenario scenario_;
  std::string asset_;
  // Contains the cache and the reports.
  test::Sandbox output_directory_;
  test::GitHubServer github_;
};

// Pairs of a response and the expected error. An empty error means the request's `bad_content_error`.
using FaultyResponses = std::vector<std::pair<Server::Response, std::string>>;

void CheckResponsesConcurrently(const std::vector<RequestScenario>& scenarios,
                                const FaultyResponses& responses) {
  std::list<std::future<void>> checks;
  for (const RequestScenario& scenario : scenarios) {
    for (const auto& fault : responses)
      checks.push_back(std::async(std::launch::async, [&] {
        DownloadProject(scenario).ExpectFailureThenRecovery(fault.first, fault.second);
      }));
  }
  for (auto& check : checks) check.get();
}

using BadResponseTest = testing::TestWithParam<RequestScenario>;

TEST_P(BadResponseTest, FailsRunWithoutLeakingSecretsOrTemporaryFiles) {
  const std::map<std::string, std::string> retry_immediately = {{"Retry-After", "0"}};
  const std::string page = "<!DOCTYPE html><title>Log in</title>";
  CheckResponsesConcurrently(
      {GetParam()},
      {{{401, R"({"message": "ghp_hidden is invalid at https://me:hidden@a/?hidden"})"}, "returned HTTP 401"},
       {{403, page}, "returned HTTP 403"},
       {{403, "", {{"X-RateLimit-Remaining", "0"}, {"X-RateLimit-Reset", "9223372036854775807"}}},
        "returned HTTP 403"},
       {{404, R"({"message": "Not Found"})"}, "returned HTTP 404"},
       {{429, "", retry_immediately}, "returned HTTP 429"},
       {{429, "", {{"Retry-After", "3600"}}}, "returned HTTP 429"},
       {{500, page, retry_immediately}, "returned HTTP 500"},
       {{503, kPassingEngineScript, retry_immediately}, "returned HTTP 503"},
       {{304}, "returned HTTP 304"},
       {{200, page}, ""},
       {{200, R"({"message": "try later"})"}, ""},
       {{200}, ""},
       {{302}, "returned HTTP 302"},
       {{302, "", {{"Location", "PATH?signature=hidden"}}}, "redirects"},
       {{302, "", {{"Location", "file:///dev/null?hidden"}}}, "only https is allowed"}});
}

INSTANTIATE_TEST_SUITE_P(AllRequests, BadResponseTest, testing::ValuesIn(ListRequestScenarios()),
                         testing::PrintToStringParamName());

// Each case waits several seconds for a timeout, so all run concurrently.
TEST(ServerFailureTest, StalledOrTruncatedResponseFailsRun) {
  const std::string body = kPassingEngineScript + std::string(4000, '\n');
  CheckResponsesConcurrently(ListRequestScenarios(),
                             {{{.delivery = Delivery::kNoResponse}, "the server stalled"},
                              {{.body = body, .delivery = Delivery::kStallHalfway}, "the server stalled"},
                              {{.body = body, .delivery = Delivery::kByteByByte}, "the server stalled"},
                              {{.body = body, .truncate_after = 100}, "the response was truncated"}});
}

TEST(ServerFailureTest, UnsafeArchiveIsRejectedDespiteMatchingDigest) {
  using Kind = test::ArchiveEntry::Kind;
  const test::Sandbox outside;
  const std::string outside_file = outside.Write("victim", kPassingEngineScript);
  const auto make_tar = [](const std::vector<test::ArchiveEntry>& entries) {
    return test::MakeArchive("a.tar", entries);
  };
  const std::string valid_archive = make_tar({{"engine", kPassingEngineScript}});
  const std::vector<std::pair<std::string, std::string>> archives = {
      {make_tar({{"engine", kPassingEngineScript},
                 {ReplaceAll(std::string(20, '/'), "/", "../") + outside_file, "bad"}}),
       "escapes the output directory"},
      {test::MakeArchive("a.zip", {{"engine", kPassingEngineScript}, {"../up", "bad"}}),
       "escapes the output directory"},
      {make_tar({{"engine", outside_file, Kind::kSymbolicLink}}),
       "the link \"engine\" escapes the output directory"},
      {make_tar({{"engine", outside_file, Kind::kHardLink}, {"engine", "bad"}}),
       "escapes the output directory"},
      {test::MakeTruncatedTar(size_t{5} << 30U), "its content exceeds the limit of 4096 MiB"},
      {valid_archive.substr(0, 520), "cannot extract engine.tar"},
      {make_tar({{"other", kPassingEngineScript}}), "the release has no file \"engine\""}};
  for (const RequestScenario& scenario : ListRequestScenarios()) {
    if (scenario.name != "Asset" && scenario.name != "MirrorFile") continue;
    DownloadProject project(scenario, "engine.tar");
    for (const auto& [bytes, message] : archives) {
      project.Publish(bytes);
      project.ExpectFailure(message);
    }
    project.Publish(valid_archive);
    project.ExpectSuccess();
  }
  EXPECT_EQ(ReadFile(outside_file), kPassingEngineScript);
  EXPECT_EQ(fs::status(outside_file).permissions() & fs::perms::owner_exec, fs::perms::none);
}

}  // namespace
}  // namespace lockstep
