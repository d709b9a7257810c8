#include "base/io/digest.h"
#include "fetch/testing/catalog_fixture.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class CatalogTest : public test::CatalogTestBase {
 protected:
  // GitHub, followed by a source that can install any version.
  const std::string with_fallback =
      std::string(kGitHubSource) +
      "- {versions: [0.9], install: [sh, -c, 'printf fallback > $0/tool', '{dir}']}";

  // Writes a lock file that pins `version`, and enforces it afterwards.
  void PinVersion(const std::string& version) {
    pins = std::make_shared<Pins>(Pins::Mode::kRecord, EnginePins{});
    MakeCatalog(with_fallback).Install(version);
    const fs::path file = sandbox.Write("lockstep.lock", FormatLockFile({{"tool", pins->GetUsedPins()}}));
    pins = std::make_shared<Pins>(Pins::Mode::kEnforce, ReadLockFile(file).at("tool"));
  }
};

TEST_F(CatalogTest, WarmCacheMakesNoRequests) {
  Publish("1.0");
  MakeCatalog().Install(MakeCatalog().ListVersions().front());
  const size_t request_count = github.api().GetRequests().size();
  EXPECT_EQ(Install(MakeCatalog().ListVersions().front()), "program");
  EXPECT_THAT(github.api().GetRequests(), SizeIs(request_count));
}

TEST_F(CatalogTest, UnreachableFirstSourceAllowsOnlyExactVersionsAndRanges) {
  const test::ScopedEnv unreachable_api("GITHUB_API_URL", test::GetUnreachableUrl());
  EXPECT_EQ(Install("1.0", with_fallback), "fallback");
  for (const bool offline : {false, true}) {
    options.offline = offline;
    EXPECT_THAT(MakeCatalog(with_fallback).ListReachableVersions(), ElementsAre("0.9"));
    EXPECT_THROW(MakeCatalog(with_fallback).ListVersions(), Error);
  }
  options.offline = false;
  pins = std::make_shared<Pins>(Pins::Mode::kRecord, EnginePins{});
  EXPECT_THROW(MakeCatalog(with_fallback).ListReachableVersions(), Error);
}

TEST_F(CatalogTest, HttpErrorOfFirstSourceFailsEveryListing) {
  for (const int status : {401, 403, 404, 429, 503}) {
    github.InjectFault([=](const test::Server::Request&) {
      return test::Server::Response{status, "", {{"Retry-After", "60"}}};
    });
    EXPECT_THROW(MakeCatalog(with_fallback).ListVersions(), Error) << status;
    EXPECT_THROW(MakeCatalog(with_fallback).ListReachableVersions(), Error) << status;
  }
}

TEST_F(CatalogTest, ListsFromFirstSourceThatHasVersionList) {
  EXPECT_THAT(
      MakeCatalog("- install: ['true']\n- {versions: [1.2, 1.2.0, 1.3-2-gabcdef0], install: ['true']}")
          .ListVersions(),
      ElementsAre("1.2.0"));
}

TEST_F(CatalogTest, RateLimitPreventsPinningOnlyLaterSource) {
  github.InjectFault([](const test::Server::Request&) { return test::Server::Response{429}; });
  EXPECT_EQ(Install("1.0", with_fallback), "fallback");
  pins = std::make_shared<Pins>(Pins::Mode::kRecord, EnginePins{});
  EXPECT_THAT(Install("1.0", with_fallback), HasSubstr("the rate limit is exhausted"));
}

TEST_F(CatalogTest, PinsReplacedAssetInsteadOfCachedOne) {
  for (const auto& digest : {std::optional<std::string>(), std::optional<std::string>("")}) {
    for (const char* content : {"original", "replaced"}) {
      github.Publish({.tag = "tool-1.0", .assets = {{asset, content}}, .digest = digest});
      PinVersion("1.0");
      EXPECT_EQ(GetHostDigest(pins->GetDigests("1.0")["github"]), "sha256:" + ComputeSha256(content));
    }
  }
}

TEST_F(CatalogTest, PinnedPublicAssetNeedsNoApiCall) {
  Publish("1.0");
  PinVersion("1.0");
  options.cache.Prune(0s);
  const size_t call_count = github.api().GetRequests("/repos/").size();
  EXPECT_EQ(Install("1.0", with_fallback), "program");
  EXPECT_THAT(github.api().GetRequests("/repos/"), SizeIs(call_count));

  options.cache.Prune(0s);
  github.RequireToken("secret");
  const test::ScopedEnv token("GITHUB_TOKEN", "secret");
  EXPECT_EQ(Install("1.0", with_fallback), "program");
}

TEST_F(CatalogTest, CacheDirectoriesHaveModeOfTheirParent) {
  Publish("1.0");
  for (const fs::path& directory :
       {MakeCatalog().Install("1.0").program.parent_path(),
        options.cache.generated.GetOrCreateDirectory("key", [](const fs::path&) {})})
    EXPECT_EQ(fs::status(directory).permissions(), fs::status(options.cache.directory).permissions());
}

TEST_F(CatalogTest, UsesStaleVersionListOnlyOffline) {
  Publish("1.0");
  MakeCatalog().ListVersions();
  const test::ScopedEnv unreachable_api("GITHUB_API_URL", test::GetUnreachableUrl());
  EXPECT_THAT(test::GetThrownMessage([&] { MakeCatalog().ListVersions(); }),
              HasSubstr("cannot list the releases of tool"));
  options.offline = true;
  EXPECT_THAT(MakeCatalog().ListVersions(), ElementsAre("1.0"));
}

TEST_F(CatalogTest, DigestMismatchSkipsOtherSourcesAndCachesNothing) {
  github.Publish(
      {.tag = "tool-1.0", .assets = {{asset, "changed"}}, .digest = "sha256:" + ComputeSha256("program")});
  EXPECT_THAT(Install("1.0", with_fallback), HasSubstr("digest mismatch"));
  EXPECT_THAT(options.cache.programs.ListEntries(), IsEmpty());
}

TEST_F(CatalogTest, OfflineMakesNoRequests) {
  Publish("1.0");
  options.offline = true;
  EXPECT_THAT(Install("1.0", with_fallback), HasSubstr("tool 1.0 is not in the cache"));
  EXPECT_THAT(test::GetThrownMessage([&] { MakeCatalog().ListVersions(); }), HasSubstr("offline"));
  EXPECT_THAT(github.api().GetRequests(), IsEmpty());
}

TEST_F(CatalogTest, ReinstallsModifiedCachedProgram) {
  Publish("1.0");
  WriteFile(MakeCatalog().Install("1.0").program, "tampered");
  EXPECT_EQ(Install("1.0"), "program");
}

TEST_F(CatalogTest, UsesCacheRestoredToAnotherDirectory) {
  Publish("1.0");
  Install("1.0");
  fs::copy(sandbox / "cache", sandbox / "restored", fs::copy_options::recursive);
  options = {.cache = Cache(sandbox / "restored"), .offline = true};
  EXPECT_EQ(Install("1.0"), "program");
}

TEST_F(CatalogTest, LockFileListsEveryPlatformDeterministically) {
  github.Publish({"tool-1.0", {{"tool-linux-amd64", "a"}, {"tool-linux-arm64", "b"}}});
  PinVersion("1.0");
  EXPECT_THAT(
      ReadFile(sandbox / "lockstep.lock"),
      testing::EndsWith("format: 1\nengines:\n  tool:\n    versions:\n      \"1.0\":\n        github:\n"
                        "          linux-amd64: \"sha256:" +
                        ComputeSha256("a") +
                        "\"\n"
                        "          linux-arm64: \"sha256:" +
                        ComputeSha256("b") + "\"\n"));
}

TEST_F(CatalogTest, RejectsReplacedAssetWhenPinned) {
  Publish("1.0");
  PinVersion("1.0");
  Publish("1.0", "replaced");
  EXPECT_EQ(Install("1.0", with_fallback), "program");
  options.cache.Prune(0s);
  EXPECT_THAT(Install("1.0", with_fallback),
              AllOf(HasSubstr("digest mismatch"), HasSubstr("lockstep.lock pins")));
}

TEST_F(CatalogTest, SkipsSourceWithoutPinnedDigest) {
  Publish("1.0");
  PinVersion("1.0");
  options.cache.Prune(0s);
  const test::ScopedEnv unreachable_api("GITHUB_API_URL", test::GetUnreachableUrl());
  EXPECT_THAT(Install("1.0", with_fallback),
              HasSubstr("command: lockstep.lock has no digest from this source"));
}

TEST_F(CatalogTest, PruneRetainsRecentlyUsedPrograms) {
  Publish("1.0");
  Publish("1.1");
  const fs::path unused_program = MakeCatalog().Install("1.0").program;
  Install("1.1");
  fs::last_write_time(unused_program.parent_path().parent_path() / "receipt.json",
                      fs::file_time_type::clock::now() - 48h);
  ASSERT_THAT(options.cache.Prune(24h), SizeIs(1));
  EXPECT_FALSE(IsFile(unused_program));
  ASSERT_THAT(options.cache.programs.ListEntries(), SizeIs(1));
  EXPECT_EQ(options.cache.programs.ListEntries().front().version, "1.1");
}

TEST_F(CatalogTest, PruneRetainsUnmanagedFiles) {
  const std::vector<fs::path> files = {sandbox.Write("cache/notes/todo.md", ""),
                                       sandbox.Write("cache/engines/a/b/c/mine", "")};
  options.cache.Prune(0s);
  EXPECT_THAT(files, testing::Each(testing::Truly(IsFile)));
}

TEST(LockFileTest, NewerFormatSuggestsUpgrade) {
  const test::Sandbox sandbox;
  EXPECT_THAT(test::GetThrownMessage([&] { ReadLockFile(sandbox.Write("lockstep.lock", "format: 2\n")); }),
              HasSubstr("upgrade lockstep"));
}

}  // namespace
}  // namespace lockstep
