#include "base/io/digest.h"
#include "base/text/text.h"
#include "fetch/testing/archives.h"
#include "fetch/testing/catalog_fixture.h"

namespace lockstep {
namespace {

using test::Server;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class GitHubSourceTest : public test::CatalogTestBase {
 protected:
  // Returns `response` for the next `count` requests whose path contains `path_substring`.
  void InjectResponse(const std::string& path_substring, int count, const Server::Response& response) {
    github.InjectFault([=](const Server::Request& request) mutable {
      return request.path.contains(path_substring) && count-- > 0 ? std::optional(response) : std::nullopt;
    });
  }

  std::string GetListError() {
    return test::GetThrownMessage([&] { MakeCatalog().ListVersions(); });
  }
};

TEST_F(GitHubSourceTest, ListsStableReleasesFromAllPagesNewestFirst) {
  for (const char* version : {"1.10", "1.9", "1.2.1", "2.0rc1"}) Publish(version);
  github.Publish({.tag = "tool-3.0", .draft = true});
  github.Publish({.tag = "tool-2.5", .prerelease = true});
  github.Publish({.tag = "other-9.0"});
  EXPECT_THAT(MakeCatalog().ListVersions(), ElementsAre("1.10", "1.9", "1.2.1"));
}

TEST_F(GitHubSourceTest, RevalidatesCachedPagesByETag) {
  for (const char* version : {"1.0", "1.1", "1.2"}) Publish(version);
  options.refresh = true;
  MakeCatalog().ListVersions();
  EXPECT_THAT(MakeCatalog().ListVersions(), ElementsAre("1.2", "1.1", "1.0"));
  ASSERT_THAT(github.api().GetRequests(), SizeIs(4));
  EXPECT_TRUE(github.api().GetRequests().back().headers.contains("if-none-match"));
  Publish("1.3");
  EXPECT_EQ(MakeCatalog().ListVersions().front(), "1.3");
}

TEST_F(GitHubSourceTest, InstallsDraftsAndPreReleasesByExactVersion) {
  github.Publish({.tag = "tool-3.0", .assets = {{asset, "draft"}}, .draft = true});
  Publish("2.0rc1", "candidate");
  EXPECT_EQ(Install("3.0"), "draft");
  EXPECT_EQ(Install("2.0rc1"), "candidate");
  EXPECT_THAT(Install("9.9"), HasSubstr("release tool-9.9 does not exist"));
}

TEST_F(GitHubSourceTest, PublishedReleaseTakesPrecedenceOverDraftWithSameTag) {
  Publish("1.0", "published");
  github.Publish({"draft-assets", {{asset, "draft"}}});
  const auto make_release = [&](const std::string& directory, bool is_draft) {
    const Value upload = Value::Map{
        {"name", asset}, {"browser_download_url", github.url() + "/download/" + directory + "/" + asset}};
    return Value::Map{{"tag_name", "tool-1.0"}, {"draft", is_draft}, {"assets", Value::List{upload}}};
  };
  InjectResponse(
      "releases", 1,
      {200, ToJson(Value::List{make_release("draft-assets", true), make_release("tool-1.0", false)})});
  Catalog catalog = MakeCatalog();
  EXPECT_EQ(ReadFile(catalog.Install(catalog.ListVersions().front()).program), "published");
}

TEST_F(GitHubSourceTest, ListsAndInstallsReleasesWhoseTagPrefixChanged) {
  const std::string source = "- {github: acme/tool, asset: '{tag}.bin', former-tag-prefixes: [old_]}";
  for (const std::string tag : {"old_0.9", "tool-1.0", "1.0", "1.1", "v2.0", "server-9.0", "20270101"})
    github.Publish({tag, {{tag + ".bin", tag}}});
  github.Publish({"v8.0", {{"another-product", "x"}}});
  EXPECT_THAT(MakeCatalog(source).ListVersions(), ElementsAre("2.0", "1.1", "1.0", "0.9"));
  EXPECT_EQ(Install("0.9", source), "old_0.9");
  EXPECT_EQ(Install("1.0", source), "tool-1.0");
  EXPECT_EQ(Install("2.0", source), "v2.0");
  EXPECT_THAT(Install("9.0", source), HasSubstr("does not exist"));
}

TEST_F(GitHubSourceTest, ReadsBsdAndSha512ChecksumFiles) {
  const std::string sha512 = ComputeFileSha512(sandbox.Write("good", "good"));
  const std::string other_line = "SHA3-256 (" + asset + ") = " + ComputeSha256("x") + "\n";
  for (const std::string& checksums :
       {other_line + "SHA256 (" + asset + ") = " + ComputeSha256("good"),
        "SHA2-512(" + asset + ")= " + sha512, sha512 + "  " + asset + "\r\n", sha512}) {
    options.cache.Prune({});
    for (const auto& [tag, content] : {std::pair{"tool-1.0", "good"}, {"tool-1.1", "bad"}})
      github.Publish({.tag = tag, .assets = {{asset, content}, {"sums.txt", checksums}}, .digest = ""});
    EXPECT_EQ(Install("1.0"), "good") << checksums;
    EXPECT_THAT(Install("1.1"), HasSubstr("digest mismatch")) << checksums;
  }
}

TEST_F(GitHubSourceTest, AppliesOverrideOnlyToItsPlatforms) {
  github.Publish({"tool-1.0", {{"ubuntu", "override"}, {"default", "default"}}});
  const auto make_source = [](const std::string& platform) {
    return "- {github: acme/tool, asset: default, overrides: [{platforms: [" + platform +
           "], asset: ubuntu}]}";
  };
  EXPECT_EQ(Install("1.0", make_source(GetHostPlatform())), "override");
  EXPECT_EQ(Install("1.0", make_source("freebsd-mips")), "default");
  EXPECT_THAT(Install("1.0", make_source("amd64")), HasSubstr("write it like linux-amd64"));
}

TEST_F(GitHubSourceTest, MakesNoFurtherCallAfterSecondaryRateLimit) {
  for (const int status : {403, 429}) {
    const size_t request_count = github.api().GetRequests().size();
    InjectResponse("releases", 9, {status, R"({"message": "You have exceeded a secondary rate limit"})"});
    Catalog catalog = MakeCatalog();
    EXPECT_THAT(test::GetThrownMessage([&] { catalog.ListVersions(); }), HasSubstr("resets in 60.0 s"));
    EXPECT_THROW(catalog.Install("1.0"), Error);
    EXPECT_THAT(github.api().GetRequests(), SizeIs(request_count + 1));
  }
}

TEST_F(GitHubSourceTest, SendsTokenToApiButNotToStorage) {
  Publish("1.0");
  github.RequireToken("secret");
  EXPECT_THAT(Install("1.0"), HasSubstr("if the repository is private, set GITHUB_TOKEN"));
  const test::ScopedEnv token("GITHUB_TOKEN", "secret");
  EXPECT_EQ(Install("1.0"), "program");
  EXPECT_FALSE(github.storage().GetRequests().at(0).headers.contains("authorization"));
}

TEST_F(GitHubSourceTest, OmitsTokenForLinkToAnotherOrigin) {
  const Server other(
      [](const Server::Request&) { return Server::Response{200, R"([{"tag_name": "tool-1.0"}])"}; });
  InjectResponse("releases", 1, {200, "[]", {{"Link", "<" + other.url() + "/next>; rel=\"next\""}}});
  const test::ScopedEnv token("GITHUB_TOKEN", "secret");
  EXPECT_THAT(MakeCatalog().ListVersions(), ElementsAre("1.0"));
  EXPECT_FALSE(other.GetRequests().at(0).headers.contains("authorization"));
}

TEST_F(GitHubSourceTest, SendsOnlyEnterpriseTokenToEnterpriseServer) {
  test::GitHubServer enterprise;
  enterprise.Publish({"tool-1.0", {{asset, "inside"}}});
  const std::string source =
      "- {github: acme/tool, asset: 'tool-{os}-{arch}', api: '" + enterprise.url() + "/'}";
  const test::ScopedEnv token("GITHUB_TOKEN", "for-another-host");
  MakeCatalog(source).ListVersions();
  EXPECT_FALSE(enterprise.api().GetRequests().at(0).headers.contains("authorization"));
  enterprise.RequireToken("enterprise-token");
  const test::ScopedEnv enterprise_token("GH_ENTERPRISE_TOKEN", "enterprise-token");
  EXPECT_EQ(Install("1.0", source), "inside");
  EXPECT_THAT(github.api().GetRequests(), IsEmpty());
}

TEST_F(GitHubSourceTest, UsesChecksumFileWhenDigestIsMissing) {
  const std::string checksums =
      ComputeSha256("x") + "  other\r\n" + ToUpper(ComputeSha256("good")) + " *dist/" + asset + "\r\n";
  github.Publish({.tag = "tool-1.0", .assets = {{asset, "good"}, {"sums.txt", checksums}}, .digest = ""});
  github.Publish({.tag = "tool-1.1", .assets = {{asset, "bad"}, {"sums.txt", checksums}}, .digest = ""});
  github.Publish({.tag = "tool-1.2", .assets = {{asset, "good"}, {"sums.txt", "<html>"}}, .digest = ""});
  EXPECT_EQ(Install("1.0"), "good");
  EXPECT_THAT(Install("1.1"), HasSubstr("digest mismatch"));
  EXPECT_THAT(Install("1.2"), HasSubstr("sums.txt lists no SHA-256"));
}

TEST_F(GitHubSourceTest, AppliesAssetOverridesByVersion) {
  const std::string source =
      "- github: acme/tool\n  asset: '{tag}-{os}.tar.xz'\n  os: {linux: Linux}\n  path: "
      "'tool-{version}/bin/tool'\n"
      "  overrides: [{versions: '<2', asset: 'old-{os}'}]";
  github.Publish({"tool-1.9", {{"old-Linux", "bare"}}});
  github.Publish(
      {"tool-2.0",
       {{"tool-2.0-Linux.tar.xz", test::MakeArchive("a.tar.xz", {{"tool-2.0/bin/tool", "packed"}})}}});
  github.Publish({"tool-2.1", {{"tool-2.1-Linux.tar.gz", ""}}});
  EXPECT_EQ(Install("1.9", source), "bare");
  EXPECT_EQ(Install("2.0", source), "packed");
  EXPECT_THAT(Install("2.1", source), HasSubstr("did you mean \"tool-2.1-Linux.tar.gz\"?"));
}

TEST_F(GitHubSourceTest, RetriesTransientFailures) {
  Publish("1.0");
  Publish("1.1");
  InjectResponse("releases", 2, {503, "busy"});
  EXPECT_EQ(Install("1.0"), "program");
  InjectResponse("download", 1, {.body = "program", .truncate_after = 3});
  EXPECT_EQ(Install("1.1"), "program");
  InjectResponse("releases", 1, {429, "", {{"Retry-After", "0"}}});
  EXPECT_THAT(MakeCatalog().ListVersions(), SizeIs(2));
}

TEST_F(GitHubSourceTest, ReportsLongRateLimitWithoutRetrying) {
  const std::string reset = std::to_string(std::time(nullptr) + 1800);
  InjectResponse("releases", 9,
                 {403,
                  R"({"message": "API rate limit"})",
                  {{"X-RateLimit-Remaining", "0"}, {"X-RateLimit-Reset", reset}}});
  EXPECT_THAT(GetListError(),
              AllOf(HasSubstr("the rate limit is exhausted and resets in"), HasSubstr("set GITHUB_TOKEN")));
  EXPECT_THAT(github.api().GetRequests(), SizeIs(1));
}

TEST_F(GitHubSourceTest, RejectsIncompleteReleaseList) {
  const auto list_with_second_page = [&](size_t first_page_size, int status) {
    github.InjectFault([=, this](const Server::Request& request) {
      if (request.query.contains("page")) return Server::Response{status};
      return Server::Response{200,
                              ToJson(Value::List(first_page_size, Value::Map{{"tag_name", "tool-1.0"}})),
                              {{"Link", "<" + github.url() + "/releases?page=1>; rel=\"next\""}}};
    });
    return GetListError();
  };
  EXPECT_THAT(list_with_second_page(100, 404), HasSubstr("returned HTTP 404"));
  EXPECT_THAT(list_with_second_page(100, 422), HasSubstr("returned HTTP 422"));
  EXPECT_EQ(list_with_second_page(1000, 422), "no error");
}

TEST_F(GitHubSourceTest, RejectsRedirectToDifferentRelease) {
  Publish("2.0");
  InjectResponse("tags/tool-1.0", 1, {301, "", {{"Location", "tool-2.0"}}});
  EXPECT_THAT(Install("1.0"), HasSubstr("did not return release tool-1.0"));
}

TEST_F(GitHubSourceTest, ReportsUnexpectedResponses) {
  InjectResponse("releases", 1, {200, "<html>Log in</html>"});
  EXPECT_THAT(GetListError(), HasSubstr("did not return JSON"));
  InjectResponse("releases", 99, {302, "", {{"Location", "/releases?key=hidden"}}});
  EXPECT_THAT(GetListError(), AllOf(HasSubstr("redirects"), Not(HasSubstr("hidden"))));
  InjectResponse("releases", 99, {503, "", {{"Retry-After", "60"}}});
  EXPECT_THAT(GetListError(), AllOf(HasSubstr("returned HTTP 503"), Not(HasSubstr("rate limit"))));
  InjectResponse("releases", 999, {200, "[]", {{"Link", "<" + github.url() + "/releases>; rel=\"next\""}}});
  EXPECT_THAT(GetListError(), HasSubstr("exceeds 100 pages"));
  const test::ScopedEnv token("GITHUB_TOKEN", "secret");
  InjectResponse("releases", 1, {401, R"({"message": "secret is bad"})"});
  EXPECT_THAT(GetListError(), AllOf(HasSubstr("renew or unset the token"), Not(HasSubstr("secret"))));
}

}  // namespace
}  // namespace lockstep
