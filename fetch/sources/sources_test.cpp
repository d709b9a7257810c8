#include "base/io/digest.h"
#include "base/process/process.h"
#include "base/text/text.h"
#include "fetch/http.h"
#include "fetch/testing/archives.h"
#include "fetch/testing/catalog_fixture.h"

namespace lockstep {
namespace {

using test::Server;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using UrlSourceTest = test::CatalogTestBase;
using CommandSourceTest = test::CatalogTestBase;
using SourceListTest = test::CatalogTestBase;

TEST_F(UrlSourceTest, DownloadsAndVerifiesChecksum) {
  const Server mirror([](const Server::Request& request) -> Server::Response {
    if (request.path.ends_with(".sha256")) return {200, ComputeSha256("/1.0/tool") + "\n"};
    return {200, request.path};
  });
  const std::string source =
      "- {url: '" + mirror.url() + "/{version}/tool', checksums: '{url}.sha256', versions: [1.0, tool-1.10]}";
  EXPECT_THAT(MakeCatalog(source).ListVersions(), ElementsAre("1.10", "1.0"));
  EXPECT_EQ(Install("1.0", source), "/1.0/tool");
  EXPECT_THAT(Install("1.10", source), HasSubstr("digest mismatch"));
}

TEST_F(UrlSourceTest, RejectsErrorPageWhenDigestIsUnknown) {
  const Server mirror(
      [](const Server::Request& request) { return Server::Response{200, request.query.at("body")}; });
  const auto install_body = [&](const std::string& body) {
    return Install("1.0", "- url: '" + mirror.url() + "/?body=" + EncodeUrlComponent(body) + "'");
  };
  for (const char* page : {"\xEF\xBB\xBF\r\n<HTML>", "<?xml version='1.0'?><Error/>", "{}", "\n"})
    EXPECT_THAT(install_body(page), HasSubstr("returned an HTML, XML or JSON document instead of download"))
        << page;
  for (const char* program : {"\177ELF<html>", "#!/bin/sh\n<html>", "<?php", "PK\3\4"})
    EXPECT_EQ(install_body(program), program);
}

TEST_F(UrlSourceTest, RejectsPlainHttpOutsideLoopback) {
  const Server other([](const Server::Request&) { return Server::Response{200, "program"}; });
  // A name under .localhost resolves to this machine, but lockstep does not classify it as loopback.
  const std::string url = ReplaceAll(other.url(), "127.0.0.1", "other.localhost") + "/tool";
  const Server mirror([&](const Server::Request&) { return Server::Response{302, "", {{"Location", url}}}; });
  for (const std::string& initial_url : {url, mirror.url() + "/tool"})
    EXPECT_THAT(Install("1.0", "- url: " + initial_url), HasSubstr("only https is allowed")) << initial_url;
  EXPECT_THAT(other.GetRequests(), testing::IsEmpty());
}

TEST_F(UrlSourceTest, ReadsFileUrl) {
  sandbox.Write("mirror/tool-1.0", "local");
  EXPECT_EQ(Install("1.0", "- url: 'file://" + (sandbox / "mirror/{tag}'").string()), "local");
}

TEST_F(UrlSourceTest, DecompressesProgramOrTarRegardlessOfFileName) {
  const std::string gzipped =
      RunTool({.argv = {"gzip", "-c", sandbox.Write("plain", "program")}}, std::chrono::minutes(1));
  const auto install_file = [&](const std::string& name, const std::string& content) {
    return Install("1.0", "- url: 'file://" + sandbox.Write(name, content).string() + "'");
  };
  EXPECT_EQ(install_file("tool.gz", gzipped), "program");
  EXPECT_EQ(install_file("tool", gzipped), "program");
  EXPECT_EQ(install_file("tool.tzst", test::MakeArchive("a.tar.zst", {{"tool", "packed"}})), "packed");
  EXPECT_THAT(install_file("cut.gz", gzipped.substr(0, gzipped.size() - 12)),
              HasSubstr("cannot extract cut.gz"));
}

TEST_F(UrlSourceTest, RejectsDownloadAboveSizeLimit) {
  const Server mirror(
      [](const Server::Request&) { return Server::Response{200, std::string(3 << 20, 'x')}; });
  EXPECT_THAT(test::GetThrownMessage([&] {
                HttpGet({.url = mirror.url(), .output_file = sandbox / "big", .max_bytes = 1 << 20});
              }),
              HasSubstr("exceeds the limit of 1 MiB"));
}

TEST_F(CommandSourceTest, ListsAndInstallsWithProfileCommands) {
  sandbox.WriteScript(
      "get", R"(if [ "$1" = list ]; then echo "tool-1.0 v1.1 junk"; else echo "made $1" > "$2/tool"; fi)");
  const std::string source = "- {list: [./get, list], install: [./get, '{version}', '{dir}']}";
  EXPECT_THAT(MakeCatalog(source).ListVersions(), ElementsAre("1.1", "1.0"));
  EXPECT_EQ(Install("1.1", source), "made 1.1\n");
}

TEST_F(CommandSourceTest, InstallsReleaseWhoseTagPrefixChanged) {
  for (const std::string tag : {"tool-1.0", "release-2.0"}) sandbox.Write("tags/" + tag, tag);
  const std::string source = "- {list: [ls, tags], install: [cp, 'tags/{tag}', '{dir}/tool']}";
  EXPECT_THAT(MakeCatalog(source).ListVersions(), ElementsAre("2.0", "1.0"));
  EXPECT_EQ(Install("2.0", source), "release-2.0");
}

TEST_F(CommandSourceTest, ChecksumMismatchPreventsBuild) {
  pins = std::make_shared<Pins>(Pins::Mode::kEnforce,
                                EnginePins{.versions = {{"1.0", {{"command", {{kEveryPlatform, "abc"}}}}}}});
  const auto make_source = [](const std::string& checksum) {
    return "- {install: ['true'], checksum: [echo, " + checksum + "], build: [touch, built, '{dir}/tool']}";
  };
  EXPECT_THAT(Install("1.0", make_source("xyz")), HasSubstr("has xyz, but lockstep.lock pins abc"));
  EXPECT_FALSE(IsFile(sandbox / "built"));
  EXPECT_EQ(Install("1.0", make_source("abc")), "");
}

TEST_F(SourceListTest, ReportsAllErrorsWithLineNumbers) {
  EXPECT_THAT(Install("1.0",
                      "- gitlab: a/b\n- {github: a/b, asset: '{verison}'}\n- install: make install\n- "
                      "{conda: jq, pth: x}"),
              AllOf(HasSubstr("profile.yaml:1: unknown kind of source"),
                    HasSubstr("profile.yaml:2: unknown placeholder {verison}"),
                    HasSubstr("profile.yaml:3: a command must be a list of arguments"),
                    HasSubstr("profile.yaml:4: unknown key \"pth\"")));
}

}  // namespace
}  // namespace lockstep
