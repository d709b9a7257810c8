#include "harness/plan/dependency_graph.h"

#include <format>
#include <random>

#include <gmock/gmock.h>

#include "base/io/file_watcher.h"
#include "base/process/git.h"
#include "base/testing/sandbox.h"
#include "harness/plan/git_changes.h"

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Returns everything that an engine can read at `path`, down to `depth` directory levels.
std::string ReadTreeContent(const fs::path& path, int depth = 3) {
  if (IsFile(path)) return ReadFile(path);
  std::string content;
  for (const fs::path& entry : depth > 0 ? ListDirectory(path) : std::vector<fs::path>{}) {
    if (const std::string text = ReadTreeContent(entry, depth - 1); !text.empty())
      content += std::format("{}({})", entry.filename().native(), text);
  }
  return content;
}

class DependencyGraphTest : public testing::Test {
 protected:
  DependencyGraphTest() {
    sandbox.Write("repo/lockstep.yaml", "");
    RunGit(repository, {"init", "-q"});
  }

  static void CommitAll(const fs::path& checkout) {
    RunGit(checkout, {"add", "-A"});
    RunGit(checkout, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "test",
                      "--allow-empty"});
  }

  // Adds a case whose name is `input`, the path of its only input.
  Case& AddCase(const std::string& input) {
    return cases.emplace_back(Case{.name = input, .input = {.files = {ResolvePath(repository, input)}}});
  }

  DependencyGraph MakeGraph() const {
    return {LoadConfig(repository, options, LockMode::kEnforce, {}), cases};
  }

  std::set<std::string> SelectWithGit() const {
    const GitChanges changes(repository, "HEAD");
    return MakeGraph().FindAffectedCaseIds([&](const std::string& path) { return changes.IsChanged(path); },
                                           changes.modified_paths());
  }

  std::set<std::string> SelectForPaths(const PathSet& paths) const {
    return MakeGraph().FindAffectedCaseIds([&](const std::string& path) { return HasOverlap(paths, path); },
                                           paths);
  }

  // Writes, deletes, renames or links one of `paths`. An edit that the tree does not permit has no effect.
  void ApplyRandomEdit(const std::vector<fs::path>& paths) {
    const fs::path& path = paths[generator() % paths.size()];
    const fs::path& other_path = paths[generator() % paths.size()];
    const auto kind = generator() % 8;
    std::error_code ignored;
    if (kind == 0) return fs::rename(path, other_path, ignored);
    if (kind <= 3) fs::remove_all(path, ignored);
    fs::create_directories(path.parent_path(), ignored);
    if (kind == 2 || kind == 3)
      fs::create_symlink(other_path.lexically_relative(path.parent_path()), path, ignored);
    if (kind > 3) test::GetThrownMessage([&] { WriteFile(path, std::to_string(generator())); });
  }

  test::Sandbox sandbox;
  fs::path repository = sandbox / "repo";
  Options options{.runners = {"1.8.1"}, .engine = "jq"};
  std::vector<Case> cases;
  std::mt19937 generator{20240607};  // NOLINT(bugprone-random-generator-seed): reproducible
};

TEST_F(DependencyGraphTest, GitAndWatcherSelectEveryCaseWhoseInputChangesInRandomEdits) {
  sandbox.Write("repo/.gitignore", "/ignored\n");
  std::vector<fs::path> paths;
  for (const std::string directory : {"a", "b", "c", "a/d", "ignored", "../outside"}) {
    for (const std::string& path : {directory, directory + "/x", directory + "/y"})
      paths.emplace_back(AddCase(path).input.files.front());
    sandbox.Write(paths.back(), directory);
  }
  FileWatcher notifying_watcher;
  FileWatcher polling_watcher(0);
  size_t changed_count = 0;
  size_t unselected_count = 0;
  for (int iteration = 0; iteration < 50; ++iteration) {
    CommitAll(repository);
    const std::set<std::string> unverifiable_ids = SelectWithGit();
    const DependencyGraph graph = MakeGraph();
    for (FileWatcher* watcher : {&notifying_watcher, &polling_watcher}) {
      for (const std::string& path : graph.case_paths()) watcher->WatchPath(path, IsWorkTreeDirectory);
      watcher->ReadChanges({});
    }
    std::map<std::string, std::string> contents;
    for (const Case& test : cases) contents[test.name] = ReadTreeContent(test.input.files.front());
    ApplyRandomEdit(paths);
    const std::set<std::string> git_ids = SelectWithGit();
    const std::set<std::string> notified_ids = SelectForPaths(notifying_watcher.ReadChanges({}));
    const std::set<std::string> polled_ids = SelectForPaths(polling_watcher.ReadChanges({}));
    unselected_count += cases.size() - git_ids.size();
    for (const Case& test : cases) {
      if (contents[test.name] == ReadTreeContent(test.input.files.front())) continue;
      ++changed_count;
      SCOPED_TRACE(std::format("case {} in iteration {}", test.name, iteration));
      // Git has no record of an ignored or external file that no longer exists.
      EXPECT_TRUE(git_ids.contains(test.name) || unverifiable_ids.contains(test.name));
      EXPECT_TRUE(notified_ids.contains(test.name));
      EXPECT_TRUE(polled_ids.contains(test.name));
    }
  }
  EXPECT_GT(changed_count, 25U);
  EXPECT_GT(unselected_count, 100U);
}

TEST_F(DependencyGraphTest, SelectsIgnoredExternalAndAssumeUnchangedInputs) {
  for (const char* input : {"../outside", "assumed", "ignored/file", "tracked"})
    sandbox.Write(AddCase(input).input.files.front(), "1");
  sandbox.Write("repo/.gitignore", "ignored\n");
  CommitAll(repository);
  RunGit(repository, {"update-index", "--assume-unchanged", "assumed"});
  EXPECT_THAT(SelectWithGit(), ElementsAre("../outside", "assumed", "ignored/file"));
}

TEST_F(DependencyGraphTest, DetectsChangesInSubmoduleDespiteIgnoreSetting) {
  sandbox.Write(AddCase("module/file").input.files.front(), "1");
  sandbox.Write("repo/module/.gitignore", "ignored\n");
  RunGit(repository / "module", {"init", "-q"});
  CommitAll(repository / "module");
  CommitAll(repository);
  RunGit(repository, {"config", "diff.ignoreSubmodules", "all"});
  EXPECT_THAT(SelectWithGit(), IsEmpty());
  sandbox.Write(AddCase("module/ignored").input.files.front(), "1");
  EXPECT_THAT(SelectWithGit(), ElementsAre("module/ignored"));
  sandbox.Write("repo/module/file", "2");
  EXPECT_TRUE(SelectWithGit().contains("module/file"));
  CommitAll(repository / "module");
  EXPECT_TRUE(SelectWithGit().contains("module/file"));
}

TEST_F(DependencyGraphTest, GoModuleFilesAndLocalModulesAffectAllCases) {
  options = {.runners = {"head"}};
  AddCase("a");
  sandbox.Write("repo/go.mod", "module example.com/app\nreplace example.com/engine => ../engine\n");
  sandbox.Write("engine/go.mod", "module example.com/engine\nreplace example.com/library => ../library\n");
  for (const char* path :
       {"repo/go.mod", "repo/go.sum", "repo/go.work", "go.work", "engine/a.go", "library/b.go"})
    EXPECT_THAT(SelectForPaths({sandbox / path}), ElementsAre("a")) << path;
  EXPECT_THAT(SelectForPaths({repository / "README.md"}), IsEmpty());
  options.runners = {"head@" + (sandbox / "checkout").native()};
  EXPECT_THAT(SelectForPaths({sandbox / "checkout/a.go"}), ElementsAre("a"));
}

TEST_F(DependencyGraphTest, AlwaysSelectsCasesOfLocalProgram) {
  AddCase("a");
  EXPECT_THAT(SelectForPaths({}), IsEmpty());
  std::vector<RunnerSpec> runners = {"./tool", "", "1.8.1", ""};
  runners[1].worker = {"python3", "worker.py"};
  runners[2].args = {"-Llibrary"};
  runners[3].library.emplace();
  runners[3].name = "linked";
  for (const RunnerSpec& runner : runners) {
    options.runners = {runner};
    EXPECT_THAT(SelectForPaths({}), ElementsAre("a"));
  }
}

TEST_F(DependencyGraphTest, AlwaysSelectsVolatileCase) {
  AddCase("import").input.fields = Value::Map{{"filter", "include \"library\"; f"}};
  AddCase("plain").input.fields = Value::Map{{"filter", "1"}};
  EXPECT_THAT(SelectForPaths({}), ElementsAre("import"));
}

TEST_F(DependencyGraphTest, PropagatesChangeToLaterStepsDependentsAndUsersOfCapability) {
  AddCase("a").job = "job";
  AddCase("b").job = "job";
  AddCase("c").prerequisite = "b";
  cases.back().provides = "feature:x";
  AddCase("d").requirements = {"feature:x"};
  AddCase("unrelated");
  EXPECT_THAT(SelectForPaths({repository / "a"}), ElementsAre("a", "b", "c", "d"));
}

TEST_F(DependencyGraphTest, SelectsCaseThatDependsOnOtherSuitesIfSuiteIsDeleted) {
  AddCase("a").depends_on_other_suites = true;
  EXPECT_THAT(SelectForPaths({sandbox.Write("repo/README.md", "")}), IsEmpty());
  EXPECT_THAT(SelectForPaths({repository / "other/.ptests.yaml"}), ElementsAre("a"));
}

}  // namespace
}  // namespace lockstep
