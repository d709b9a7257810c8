#include <algorithm>
#include <format>
#include <ranges>

#include <gmock/gmock.h>

#include "base/data/yaml.h"
#include "base/testing/paths.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "suites/directory_walk.h"
#include "tests/testing/test_project.h"

namespace lockstep {
namespace {

// Returns README.md and every page under docs/, relative to the source directory.
std::vector<std::string> ListPages() {
  std::vector<std::string> pages = {"README.md"};
  for (const fs::path& file : ListFilesRecursively(test::GetSourceDirectory() / "docs")) {
    if (file.extension() == ".md") pages.push_back(file.lexically_relative(test::GetSourceDirectory()));
  }
  return pages;
}

// Checks the code blocks of one page in order. doc-examples.yaml describes the keys of a `recipe`.
class CodeBlockChecker {
 public:
  void CheckBlock(const std::string& block, const Value& recipe) {
    if (recipe.Find("run") || recipe.Find("write")) {
      if (!recipe["continue"].is_true()) CreateProject(recipe);
      for (const auto& [file, text] : recipe["write"].map())
        project_->sandbox.Write(file, ReplaceAll(text.text(), "BLOCK", block));
    }
    if (recipe.Find("run")) RunScript(ReplaceAll(recipe["run"].text(), "BLOCK", block), recipe["exit"]);
    if (recipe["output"].is_true()) ExpectLinesInOutput(block);
  }

 private:
  void CreateProject(const Value& recipe) {
    project_ = std::make_unique<test::TestProject>();
    if (recipe["empty"].is_true()) return;
    const fs::path examples = test::GetSourceDirectory() / "examples";
    CopyWritable(recipe.Find("in") ? examples / recipe["in"].text() : examples,
                 project_->sandbox / (recipe.Find("in") ? "" : "examples"));
  }

  void RunScript(const std::string& script, const Value& expected_exit_code) {
    const test::Sandbox temporary_directory;
    const test::CommandResult result = project_->RunProgram(
        {"sh", "-ec", script},
        {{"PATH", (test::GetBuildDirectory() / "bin:").native() + GetEnv("PATH").value_or("")},
         {"SOURCE", test::GetSourceDirectory()},
         {"TMPDIR", temporary_directory.path()}});
    EXPECT_EQ(result.exit_code, expected_exit_code.number().value_or(0)) << result;
    output_ = result.out + result.err;
  }

  // Whitespace is collapsed, and "..." matches any text.
  void ExpectLinesInOutput(const std::string& block) const {
    for (const std::string& line : Split(block, '\n')) {
      const std::string glob =
          "*" + ReplaceAll(ReplaceAll(CollapseWhitespace(line), "\\", "\\\\"), "...", "*") + "*";
      EXPECT_TRUE(MatchesGlob(glob, CollapseWhitespace(output_))) << line << "\nis not in:\n" << output_;
    }
  }

  std::unique_ptr<test::TestProject> project_;
  std::string output_;
};

bool HasHeading(const fs::path& page, std::string_view anchor) {
  return std::ranges::any_of(Regex("^#+ (.*)").FindAll(ReadFile(page)), [&](const std::string& heading) {
    return ReplaceAll(Regex(R"([^\w -])").RemoveMatches(ToLower(heading)), " ", "-") == anchor;
  });
}

class DocsPageTest : public testing::TestWithParam<std::string> {
 protected:
  const fs::path page = test::GetSourceDirectory() / GetParam();
};

TEST_P(DocsPageTest, CodeBlocksPassTheirChecks) {
  const fs::path recipes_file = test::GetSourceDirectory() / "tests/testdata/doc-examples.yaml";
  const Value::List recipes = ParseYaml(ReadFile(recipes_file), recipes_file)[GetParam()].list();
  const std::vector<std::string> blocks = Regex("(?s)^```\\w*\n(.*?)\n```$").FindAll(ReadFile(page));
  ASSERT_EQ(blocks.size(), recipes.size()) << "doc-examples.yaml must have one entry for each code block";
  CodeBlockChecker checker;
  for (const auto& [block, recipe] : std::views::zip(blocks, recipes)) {
    SCOPED_TRACE(block);
    checker.CheckBlock(block, recipe);
  }
}

TEST_P(DocsPageTest, LinkTargetsExist) {
  for (const std::string& link : Regex(R"(\]\((?!https:)([^) ]+)\))").FindAll(ReadFile(page))) {
    const auto [path, anchor] = SplitOnce(link, '#');
    const fs::path target = path.empty() ? page : page.parent_path() / path;
    EXPECT_TRUE(fs::exists(target) && (anchor.empty() || HasHeading(target, anchor))) << link;
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, DocsPageTest, testing::ValuesIn(ListPages()),
                         [](const auto& param) { return Regex(R"(\W)").RemoveMatches(param.param); });

TEST(DocsTest, TestsNamedInGuaranteesExist) {
  std::string sources;
  for (const fs::path& file : ListFilesRecursively(test::GetSourceDirectory())) {
    if (file.native().ends_with("_test.cpp")) sources += CollapseWhitespace(ReadFile(file));
  }
  const auto names = Regex(R"(`([A-Z]\w+\.[A-Z]\w+)`)")
                         .FindAll(ReadFile(test::GetSourceDirectory() / "docs/reference/guarantees.md"));
  EXPECT_THAT(names, testing::Not(testing::IsEmpty()));
  for (const std::string& name : names)
    EXPECT_TRUE(sources.contains(std::format("({})", ReplaceAll(name, ".", ", ")))) << name;
}

}  // namespace
}  // namespace lockstep
