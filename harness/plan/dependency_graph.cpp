#include "harness/plan/dependency_graph.h"

#include <algorithm>
#include <list>
#include <ranges>

#include "base/io/files.h"
#include "harness/plan/engine_dependencies.h"
#include "runners/volatility.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

// Returns a checker for each engine that runs the cases.
std::list<VolatilityChecker> MakeVolatilityCheckers(const Config& config) {
  std::set<const Profile*> profiles = {&config.profile()};
  for (const ParsedRunnerSpec& spec : config.runner_specs) {
    if (!spec.source.custom) profiles.insert(&config.GetProfile(spec.source));
  }
  std::list<VolatilityChecker> checkers;
  for (const Profile* profile : profiles) checkers.emplace_back(*profile);
  return checkers;
}

// Returns whether the modified `path` is a suite file, or is a symlink, a directory or a deleted path, any of
// which may have contained one.
bool CanAffectSuites(const fs::path& path) {
  std::error_code ignored;
  return path.filename() == ".ptests.yaml" || !fs::is_regular_file(fs::symlink_status(path, ignored));
}

}  // namespace

DependencyGraph::DependencyGraph(const Config& config, const std::vector<Case>& cases) {
  const EngineDependencies engine = FindEngineDependencies(config);
  for (const std::string& path : engine.paths)
    engine_paths_.merge(ListPhysicalPaths(path, IsWorkTreeDirectory));
  is_complete_ = engine.is_complete;

  std::list<VolatilityChecker> checkers = MakeVolatilityCheckers(config);
  const auto programmatic_ids =
      config.options.cases | std::views::transform(&Case::id) | std::ranges::to<std::set>();
  for (const Case& test : cases) {
    Node node{
        .id = test.id(), .paths = test.input.files, .depends_on_other_suites = test.depends_on_other_suites};
    if (!test.where.file.empty()) node.paths.push_back(test.where.file);
    // A file in the cache is generated from the suite, and its path changes with its content.
    std::erase_if(node.paths, [&](const std::string& path) {
      return IsWithin(path, config.cache().directory) && !IsWithin(path, config.root);
    });
    for (const std::string& path : node.paths) {
      const auto [entry, is_new] = physical_paths_.try_emplace(path);
      if (!is_new) continue;
      entry->second = ListPhysicalPaths(fs::absolute(path), IsWorkTreeDirectory);
      case_paths_.insert_range(entry->second);
    }
    // The inputs of a procedure exist only while it runs.
    const auto is_volatile = [&](VolatilityChecker& checker) { return checker.IsVolatile(test.input); };
    node.is_complete = engine.is_complete && !test.procedure && !test.more_requirements &&
                       !programmatic_ids.contains(node.id) && std::ranges::none_of(checkers, is_volatile);
    is_complete_ &= node.is_complete && !node.depends_on_other_suites;
    if (physical_paths_.contains(test.where.file)) suite_files_.insert(test.where.file);
    nodes_.push_back(std::move(node));
  }
  AddCaseEdges(cases);
}

void DependencyGraph::AddCaseEdges(const std::vector<Case>& cases) {
  using IndexMap = std::map<std::pair<std::string, std::string>, size_t>;
  IndexMap providers;
  for (size_t index = 0; index < cases.size(); ++index) {
    if (!cases[index].provides.empty()) providers.try_emplace({"", cases[index].provides}, index);
  }
  IndexMap earlier_cases;
  IndexMap previous_job_steps;
  for (size_t index = 0; index < cases.size(); ++index) {
    const Case& test = cases[index];
    const auto add_edge = [&](const IndexMap& indexes, const IndexMap::key_type& key) {
      if (const auto entry = indexes.find(key); entry != indexes.end())
        nodes_[entry->second].dependents.push_back(index);
    };
    for (const std::string& requirement : test.requirements) add_edge(providers, {"", requirement});
    add_edge(earlier_cases, {test.suite, test.prerequisite});
    add_edge(previous_job_steps, {test.suite, test.job});
    earlier_cases[{test.suite, test.name}] = index;
    if (!test.job.empty()) previous_job_steps[{test.suite, test.job}] = index;
  }
}

std::set<std::string> DependencyGraph::FindAffectedCaseIds(const ChangePredicate& is_changed,
                                                           const PathSet& modified_paths) const {
  const bool is_engine_changed = std::ranges::any_of(engine_paths_, is_changed);
  PathSet changed_paths;
  for (const auto& [path, physical_paths] : physical_paths_) {
    if (std::ranges::any_of(physical_paths, is_changed)) changed_paths.insert(path);
  }
  // A suite can be new to discovery without having changed itself.
  for (const fs::path path : modified_paths) {
    if (!IsGeneratedDirectoryMarker(path)) continue;
    for (const std::string& suite_file : suite_files_) {
      if (IsWithin(suite_file, path.parent_path())) changed_paths.insert(suite_file);
    }
  }
  const auto is_changed_path = [&](const std::string& path) { return changed_paths.contains(path); };
  const bool is_any_suite_changed = std::ranges::any_of(suite_files_, is_changed_path) ||
                                    std::ranges::any_of(modified_paths, CanAffectSuites);
  std::vector<size_t> pending_indexes;
  for (size_t index = 0; index < nodes_.size(); ++index) {
    if (is_engine_changed || (is_any_suite_changed && nodes_[index].depends_on_other_suites) ||
        !nodes_[index].is_complete || std::ranges::any_of(nodes_[index].paths, is_changed_path))
      pending_indexes.push_back(index);
  }
  std::vector<bool> is_visited(nodes_.size());
  std::set<std::string> ids;
  while (!pending_indexes.empty()) {
    const size_t index = pending_indexes.back();
    pending_indexes.pop_back();
    if (is_visited[index]) continue;
    is_visited[index] = true;
    ids.insert(nodes_[index].id);
    pending_indexes.append_range(nodes_[index].dependents);
  }
  return ids;
}

bool IsWorkTreeDirectory(const fs::path& directory) { return directory.filename() != ".git"; }

}  // namespace lockstep
