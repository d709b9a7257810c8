#include "fetch/go/go_tree.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using testing::HasSubstr;

class GoDependencyTest : public testing::Test {
 protected:
  // Returns the tree selected in repo/suites: MODULE@VERSION, a directory in the sandbox, or "none".
  std::string FindTree(const std::string& gowork = "") const {
    const auto dependency =
        FindGoDependency(sandbox / "repo/suites", {"new.test/lib", "old.test/lib"}, gowork);
    if (!dependency) return "none";
    const GoTree& tree = dependency->tree;
    if (tree.directory.empty()) return tree.module + "@" + tree.version;
    return tree.directory.lexically_relative(sandbox.path()).string() +
           (tree.workspace.empty() ? "" : " in workspace");
  }

  std::string FindTreeWithGoMod(const std::string& go_mod) const {
    sandbox.Write("repo/go.mod", go_mod);
    return FindTree();
  }

  test::Sandbox sandbox;
};

TEST_F(GoDependencyTest, FindsRequirementInAnySyntax) {
  for (const char* go_mod : {"require old.test/lib v1.2.3", "\xEF\xBB\xBFrequire old.test/lib v1.2.3\r\n",
                             "module x\r\nrequire (\r\n\told.test/lib v1.2.3 // indirect\r\n)\r\n",
                             R"(require "old.test/lib" "v1.2.3")", "require `old.test/lib` v1.2.3//comment",
                             "exclude ()\nrequire( // comment\nold.test/lib v1.2.3\n)"}) {
    EXPECT_EQ(FindTreeWithGoMod(go_mod), "old.test/lib@v1.2.3") << go_mod;
  }
}

TEST_F(GoDependencyTest, IgnoresCommentsOtherModulesAndExcludedVersions) {
  EXPECT_EQ(FindTree(), "none");
  EXPECT_EQ(FindTreeWithGoMod("// require old.test/lib v1.0.0\nrequire old.test/library v1.0.0\n"), "none");
  EXPECT_EQ(FindTreeWithGoMod("require old.test/lib v1.0.0\nexclude (\nold.test/lib v1.0.0\n)"), "none");
}

TEST_F(GoDependencyTest, SelectsHigherVersionWhenBothPathsAreRequired) {
  const std::string old_requirement = "require old.test/lib v1.3.10\n";
  EXPECT_EQ(FindTreeWithGoMod(old_requirement + "require new.test/lib v1.5.1-0.20261203101500-0123456789ab"),
            "new.test/lib@v1.5.1-0.20261203101500-0123456789ab");
  EXPECT_EQ(FindTreeWithGoMod(old_requirement + "require new.test/lib v1.3.9"), "old.test/lib@v1.3.10");
  EXPECT_EQ(FindTreeWithGoMod(old_requirement + "replace new.test/lib => ../unused"), "old.test/lib@v1.3.10");
}

TEST_F(GoDependencyTest, AppliesReplacements) {
  const std::string requirement = "require old.test/lib v1.0.0\n";
  EXPECT_EQ(FindTreeWithGoMod(requirement + "replace old.test/lib => \"../my lib\""), "my lib");
  EXPECT_EQ(FindTreeWithGoMod(requirement + "replace old.test/lib v0.9.0 => ../a"), "old.test/lib@v1.0.0");
  EXPECT_EQ(
      FindTreeWithGoMod(requirement +
                        "replace (\nold.test/lib => ../a\nold.test/lib v1.0.0 => fork.test/lib v1.1.0\n)"),
      "fork.test/lib@v1.1.0");
}

TEST_F(GoDependencyTest, SelectsEnclosingModuleIfItIsTheLibrary) {
  EXPECT_EQ(FindTreeWithGoMod("module old.test/lib\n"), "repo");
  EXPECT_EQ(FindTreeWithGoMod("module \"new.test/lib\"\nrequire old.test/lib v1.0.0"), "repo");
}

TEST_F(GoDependencyTest, WorkspaceMemberOverridesRequirementUnlessGoworkDisablesIt) {
  sandbox.Write("repo/go.mod", "require old.test/lib v1.0.0");
  sandbox.Write("lib/go.mod", "module new.test/lib");
  sandbox.Write("go.work", "go 1.27\nuse (\n./repo\n./lib\n)");
  EXPECT_EQ(FindTree(), "lib in workspace");
  EXPECT_EQ(FindTree("auto"), "lib in workspace");
  EXPECT_EQ(FindTree("off"), "old.test/lib@v1.0.0");
  EXPECT_EQ(FindTree(sandbox.Write("other/a.work", "use ../repo\nreplace old.test/lib => ./copy")),
            "other/copy");
}

TEST_F(GoDependencyTest, SelectsHighestVersionAcrossWorkspaceWithoutLocalGoMod) {
  sandbox.Write("a/go.mod", "require old.test/lib v1.10.0");
  sandbox.Write("b/go.mod", "require old.test/lib v1.9.0");
  sandbox.Write("go.work", "use ./a\nuse ./b");
  EXPECT_EQ(FindTree(), "old.test/lib@v1.10.0");
}

TEST_F(GoDependencyTest, ConflictingReplacementsRequireWorkspaceOverride) {
  sandbox.Write("repo/go.mod", "require old.test/lib v1.0.0\nreplace old.test/lib => ../first");
  sandbox.Write("other/go.mod", "replace old.test/lib => ../second");
  sandbox.Write("go.work", "use ./repo\nuse ./other");
  EXPECT_THAT(test::GetThrownMessage([&] { FindTree(); }),
              HasSubstr("conflicting replacements for old.test/lib"));
  sandbox.Write("go.work", "use ./repo\nuse ./other\nreplace old.test/lib => ./third");
  EXPECT_EQ(FindTree(), "third");
}

TEST_F(GoDependencyTest, UsesGoModBelowUnrelatedWorkspace) {
  sandbox.Write("other/go.mod", "module other.test");
  sandbox.Write("go.work", "use ./other");
  EXPECT_EQ(FindTreeWithGoMod("require old.test/lib v1.0.0"), "old.test/lib@v1.0.0");
}

TEST_F(GoDependencyTest, ReportsInvalidWorkspace) {
  EXPECT_THAT(test::GetThrownMessage([&] { FindTree("go.work"); }),
              HasSubstr("GOWORK=go.work is not the absolute path of a file"));
  sandbox.Write("go.work", "use ./removed");
  EXPECT_THAT(test::GetThrownMessage([&] { FindTree(); }), HasSubstr("removed has no go.mod"));
}

TEST(GoTreeTest, DistinguishesTagsFromPseudoVersions) {
  for (const char* version : {"v0.0.0-20261203101500-0123456789ab", "v1.5.1-0.20261203101500-0123456789ab",
                              "v1.6.0-rc.1.0.20261203101500-0123456789ab"}) {
    EXPECT_FALSE(GoTree{.version = version}.IsTagged());
    EXPECT_EQ(GoTree{.version = version}.GetGitRef(), "0123456789ab");
  }
  EXPECT_TRUE(GoTree{.version = "v1.6.0-rc.1"}.IsTagged());
  EXPECT_FALSE(GoTree{.directory = "/checkout"}.IsTagged());
}

}  // namespace
}  // namespace lockstep
