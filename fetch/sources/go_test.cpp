#include <format>
#include <list>

#include "fetch/testing/catalog_fixture.h"
#include "fetch/testing/go_proxy.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

class GoSourceTest : public test::CatalogTestBase {
 protected:
  static constexpr const char* kRenamedSource =
      "- go: {'<2.0.0-0': example.invalid/old/tool, '>=2.0.0-0': example.invalid/new/tool/v2}";

  GoSourceTest() {
    for (const auto& [name, value] : proxy.MakeEnvironment()) go_variables.emplace_back(name, value);
  }

  test::GoProxy proxy;
  std::list<test::ScopedEnv> go_variables;
};

TEST_F(GoSourceTest, ListsUnionOfVersionsUnderAllModulePaths) {
  proxy.Publish("example.invalid/old/tool", "v1.0.0");
  EXPECT_THAT(MakeCatalog(kRenamedSource).ListVersions(), ElementsAre("1.0.0"));
  proxy.Publish("example.invalid/new/tool/v2", "v2.0.0");
  options.refresh = true;
  EXPECT_THAT(MakeCatalog(kRenamedSource).ListVersions(), ElementsAre("2.0.0", "1.0.0"));
}

TEST_F(GoSourceTest, ServerErrorForOneModulePathThrowsPartialListError) {
  const test::Server server([](const test::Server::Request&) { return test::Server::Response{502}; });
  proxy.Publish("example.invalid/old/tool", "v1.0.0");
  const test::ScopedEnv proxy_list("GOPROXY", proxy.MakeEnvironment().at("GOPROXY") + "," + server.url());
  EXPECT_THAT(test::GetThrownMessage([&] { MakeCatalog(kRenamedSource).ListVersions(); }), HasSubstr("502"));
  EXPECT_THAT(MakeCatalog(kRenamedSource).ListReachableVersions(), ElementsAre("1.0.0"));
}

TEST_F(GoSourceTest, BuildsModuleWhoseZipHasIncompleteVendorDirectory) {
  proxy.Publish("example.invalid/tool", "v1.0.0",
                {{"go.mod", "module example.invalid/tool\ngo 1.21\n"},
                 {"vendor/modules.txt", "# example.invalid/dep v1.0.0\n## explicit\nexample.invalid/dep\n"},
                 {"main.go", "package main\nfunc main() {}\n"}});
  EXPECT_NO_THROW(MakeCatalog("- go: example.invalid/tool").Install("1.0.0"));
}

TEST_F(GoSourceTest, BuildsEachVersionFromItsModulePathAsOneLockFileSource) {
  const auto make_main = [](const char* text) {
    return std::format("package main\nfunc main() {{ println(\"{}\") }}\n", text);
  };
  proxy.Publish("example.invalid/old/tool", "v1.0.0", {{"main.go", make_main("before-rename")}});
  proxy.Publish("example.invalid/new/tool/v2", "v2.0.0", {{"main.go", make_main("after-rename")}});
  pins = std::make_shared<Pins>(Pins::Mode::kRecord, EnginePins{});
  EXPECT_TRUE(Install("1.0.0", kRenamedSource).contains("before-rename"));
  EXPECT_TRUE(Install("2.0.0", kRenamedSource).contains("after-rename"));
  for (const char* version : {"1.0.0", "2.0.0"})
    EXPECT_THAT(pins->GetUsedPins().versions.at(version), ElementsAre(Key("go")));
}

TEST_F(GoSourceTest, ReportsInvalidOrIncompleteModulePathMap) {
  EXPECT_THAT(Install("1.0.0", "- go: {}\n- go: {newest: example.invalid/a}\n- go: {'>=1': }"),
              AllOf(HasSubstr("profile.yaml:1: "), HasSubstr("profile.yaml:2: \"newest\""),
                    HasSubstr("profile.yaml:3: version range \">=1\" has no module path")));
  EXPECT_THAT(Install("1.0.0", "- go: {'>=2': example.invalid/a}"),
              HasSubstr("the profile has no module path for v1.0.0"));
}

TEST_F(GoSourceTest, GoChecksumFailureIsDigestMismatch) {
  proxy.Publish("example.invalid/dep", "v1.0.0", {{"dep.go", "package dep\n"}});
  const std::string sum = " h1:" + std::string(43, 'A') + "=\n";
  proxy.Publish("example.invalid/tool", "v1.0.0",
                {{"go.mod", "module example.invalid/tool\nrequire example.invalid/dep v1.0.0\n"},
                 {"go.sum", "example.invalid/dep v1.0.0" + sum + "example.invalid/dep v1.0.0/go.mod" + sum},
                 {"main.go", "package main\nimport _ \"example.invalid/dep\"\nfunc main() {}\n"}});
  EXPECT_THROW(MakeCatalog("- go: example.invalid/tool\n- install: [touch, '{dir}/tool']").Install("1.0.0"),
               DigestMismatchError);
}

}  // namespace
}  // namespace lockstep
