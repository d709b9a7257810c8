#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "base/io/file_watcher.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/process/git.h"
#include "base/process/interrupt.h"
#include "base/try_invoke.h"
#include "harness/cli/commands.h"
#include "harness/plan/case_loading.h"
#include "harness/plan/dependency_graph.h"
#include "harness/plan/engine_dependencies.h"
#include "harness/plan/own_output.h"
#include "harness/report/console.h"
#include "harness/run/session.h"
#include "suites/directory_walk.h"

namespace lockstep::commands {
namespace {

using namespace std::chrono_literals;

class SuiteWatcher {
 public:
  SuiteWatcher(std::string directory, Options options)
      : directory_(std::move(directory)),
        options_(std::move(options)),
        config_(LoadConfig(directory_, options_)) {}

  // After a configuration or suite error the changes remain pending, so their cases run once it is fixed.
  void RunAffectedCases() {
    bool has_output = true;
    try {
      WatchDirectoryTree(config_.root);
      config_ = LoadConfig(directory_, options_);
      // This precedes discovery, so that an edit of lockstep.yaml can fix a suite error.
      WatchPaths(DependencyGraph(config_, {}).engine_paths());
      has_output = LoadAndRunCases();
      had_error_ = false;
    } catch (const Error& error) {
      log::Write(log::Level::kError, error.what());
      had_error_ = true;
    }
    ThrowIfInterrupted();
    ReadChangesDuringRun();
    if (has_output)
      log::Info("watching {} for changes; press Ctrl-C to stop", FormatDisplayPath(config_.root));
  }

  void WaitForChange() {
    PathSet changes;
    while (follow_up_count_ == 0 && changes.empty()) changes = ReadChanges(200ms);
    // Saving a file can take several steps. The limit applies to a file that is written continuously.
    for (int interval_count = 0; interval_count < 20; ++interval_count) {
      SleepInterruptibly(50ms);
      PathSet further_changes = ReadChanges(0ms);
      if (further_changes.empty()) break;
      changes.merge(further_changes);
    }
    edited_paths_.insert_range(changes);
    changed_paths_.merge(changes);
  }

 private:
  static constexpr int kMaxFollowUpCount = 4;

  // Returns whether any case ran. Cases that did not pass last time remain selected, so that a passing run
  // means that every case passes.
  bool LoadAndRunCases() {
    const RunnerProvider provider(config_);
    std::vector<Case> cases = LoadCases(provider);
    const DependencyGraph graph(config_, cases);
    case_paths_ = graph.case_paths();
    WatchPaths(case_paths_);
    if (!graph.is_complete()) WatchPossibleImports(graph);
    Plan plan = MakePlan(config_, std::move(cases), provider.MakeConfiguredRunners());

    const auto is_changed = [&](const std::string& path) { return HasOverlap(changed_paths_, path); };
    const std::set<std::string> affected_ids = graph.FindAffectedCaseIds(is_changed, changed_paths_);
    if (std::ranges::any_of(graph.engine_paths(), is_changed)) pools_.clear();
    bool needs_run = had_error_ || pools_.empty();
    // The last summary is stale once a failing case is deleted, so every case runs.
    auto deleted_results = has_passed_by_id_;
    for (const CaseResult& row : plan.rows) deleted_results.erase(row.test->id());
    const bool is_summary_stale = std::ranges::contains(deleted_results | std::views::values, false);
    for (const CaseResult& row : plan.rows) {
      const std::string id = row.test->id();
      const auto result = has_passed_by_id_.find(id);
      const bool is_affected =
          is_summary_stale || affected_ids.contains(id) || result == has_passed_by_id_.end();
      needs_run |= is_affected;
      if (is_affected || !result->second) continue;
      std::fill_n(plan.selected_cells.begin() + static_cast<ptrdiff_t>(row.index * plan.runners.size()),
                  plan.runners.size(), false);
      plan.initial_result.partial = true;
    }
    if (needs_run) RunPlan(plan);
    changed_paths_.clear();
    return needs_run;
  }

  void RunPlan(const Plan& plan) {
    ConsoleReporter console(config_.reports);
    const RunResult run = RunSession(config_, plan, {&console}, {.persistent_pools = &pools_});
    const bool is_conclusive = run.complete && run.exit_code() != kExitMissingRunner;
    std::map<std::string, bool> has_passed_by_id;
    for (const CaseResult& row : plan.rows) has_passed_by_id[row.test->id()] = true;
    for (const CaseResult& row : run.cases)
      has_passed_by_id[row.test->id()] = is_conclusive && !run.Fails(row);
    has_passed_by_id_ = std::move(has_passed_by_id);
  }

  void WatchPaths(const PathSet& paths) {
    for (const std::string& path : paths) watcher_.WatchPath(path, IsWorkTreeDirectory);
  }

  // Watches the directory `tree` and the targets of its symlinks, without generated directories and symlink
  // cycles.
  void WatchDirectoryTree(const fs::path& tree) {
    const auto is_cycle = [&](const fs::path& target) { return target != tree && IsWithin(tree, target); };
    const DirectoryFilter should_enter = [&](const fs::path& path) {
      return path == tree || (!is_cycle(path) && !IsGeneratedDirectory(path));
    };
    for (const std::string& path : ListPhysicalPaths(tree, should_enter)) {
      if (!is_cycle(path)) watcher_.WatchPath(path, should_enter);
    }
  }

  // Watches the project, and the directory of each of its files that is linked to or named outside of it.
  void WatchPossibleImports(const DependencyGraph& graph) {
    const fs::path project_root = GetProjectDirectory(config_);
    std::set<fs::path> directories = {project_root};
    for (const PathSet* paths : {&graph.engine_paths(), &graph.case_paths()}) {
      for (const fs::path file : *paths) {
        if (!IsWithin(file, project_root) && !IsWithin(project_root, file.parent_path()) && IsFile(file))
          directories.insert(file.parent_path());
      }
    }
    for (const fs::path& directory : directories) WatchDirectoryTree(directory);
  }

  PathSet ReadChanges(std::chrono::milliseconds timeout) {
    ThrowIfInterrupted();
    PathSet changes = watcher_.ReadChanges(timeout);
    std::erase_if(changes, [&](const std::string& path) { return IsLockstepOutputPath(config_, path); });
    return changes;
  }

  // A change during a run causes a follow-up run, unless the build or the engine itself wrote the path, which
  // would cause an endless loop. A path is classified as build output if it is neither tracked by git, a case
  // input nor edited between runs, and also changed during the previous run.
  void ReadChangesDuringRun() {
    const PathSet previous_changes = std::exchange(changes_during_run_, ReadChanges(0ms));
    const PathSet tracked_files = changes_during_run_.empty() ? PathSet{} : ListTrackedFiles();
    const auto is_edit = [&](const std::string& path) {
      return follow_up_count_ < kMaxFollowUpCount &&
             (edited_paths_.contains(path) || !previous_changes.contains(path) ||
              tracked_files.contains(path) || HasOverlap(case_paths_, path));
    };
    follow_up_count_ = std::ranges::any_of(changes_during_run_, is_edit) ? follow_up_count_ + 1 : 0;
    changed_paths_.insert_range(changes_during_run_);
  }

  // Returns an empty set outside a git checkout.
  PathSet ListTrackedFiles() const {
    const fs::path directory = GetProjectDirectory(config_);
    PathSet files;
    for (const std::string& name : TryInvoke([&] {
                                     return ListGitRecords(directory, {"ls-files", "-z"});
                                   }).value_or(std::vector<std::string>{}))
      files.insert(directory / name);
    return files;
  }

  std::string directory_;
  Options options_;
  // The last valid configuration.
  Config config_;
  FileWatcher watcher_;
  PathSet case_paths_;
  // The changes that no run has covered yet.
  PathSet changed_paths_;
  // The paths that have changed between runs.
  PathSet edited_paths_;
  PathSet changes_during_run_;
  // The number of consecutive runs, including the next, that are caused by a change during their predecessor.
  int follow_up_count_ = 0;
  std::map<std::string, bool> has_passed_by_id_;
  RunnerPools pools_;
  bool had_error_ = false;
};

}  // namespace

int RunWatchCommand(const std::string& directory, const Options& options) {
  for (SuiteWatcher watcher(directory, options);; watcher.WaitForChange()) watcher.RunAffectedCases();
}

}  // namespace lockstep::commands
