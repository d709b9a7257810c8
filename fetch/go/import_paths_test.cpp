#include "fetch/go/import_paths.h"

#include <gtest/gtest.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

std::string RewriteWithGoMod(const std::string& source, const std::string& go_mod) {
  const test::Sandbox sandbox;
  return RewriteImportPaths(source, {"host.test/new/lib", "host.test/old/lib"},
                            ReadGoModFile(sandbox.Write("go.mod", go_mod)));
}

TEST(ImportPathsTest, UsesDeclaredPathForLibraryImports) {
  const std::string source = "import api \"host.test/old/lib/api\" // comment\n";
  EXPECT_EQ(RewriteWithGoMod(source, "module host.test/old/lib"), source);
  EXPECT_EQ(RewriteWithGoMod(source, "module host.test/new/lib"),
            "import api \"host.test/new/lib/api\" // comment\n");
  EXPECT_EQ(RewriteWithGoMod(source, "module fork.test/lib"),
            "import api \"fork.test/lib/api\" // comment\n");
}

TEST(ImportPathsTest, SelectsOwnerSeparatelyForEachDependency) {
  const std::string go_mod = R"(module host.test/new/lib
require (
  host.test/new/moved v1.0.0
  host.test/old/moved v1.0.0 // indirect
  host.test/old/unmoved v1.0.0
  host.test/new/unmoved v1.0.0 // indirect; comment
  host.test/new/transitive v1.0.0 // indirect
  host.test/old/both v1.0.0
  host.test/new/both v1.0.0
))";
  const std::vector<std::pair<std::string, std::string>> expected_paths = {
      {"old/moved/api", "new/moved/api"},   {"old/unmoved", "old/unmoved"}, {"new/unmoved", "old/unmoved"},
      {"old/transitive", "new/transitive"}, {"old/both", "new/both"},       {"old/library", "old/library"},
      {"older/moved", "older/moved"}};
  for (const auto& [written, expected] : expected_paths) {
    EXPECT_EQ(RewriteWithGoMod("import (\n\t_ \"host.test/" + written + "\"\n)", go_mod),
              "import (\n\t_ \"host.test/" + expected + "\"\n)");
  }
}

TEST(ImportPathsTest, PreservesCommentsAndStringLiterals) {
  const std::string source =
      "// \"host.test/old/lib\"\nfunc f() string {\n\treturn \"host.test/old/lib\"\n}\n";
  EXPECT_EQ(RewriteWithGoMod(source, "module host.test/new/lib"), source);
}

}  // namespace
}  // namespace lockstep
