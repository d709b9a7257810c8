#include "harness/plan/selection.h"

#include <algorithm>
#include <ranges>

#include "base/text/text.h"
#include "harness/plan/dependency_graph.h"
#include "harness/plan/git_changes.h"

namespace lockstep {
namespace {

bool MatchesTags(const Case& test, const std::vector<std::string>& tags) {
  bool has_positive_tag = false;
  bool has_match = false;
  for (const std::string& tag : tags) {
    if (tag.starts_with('!') && std::ranges::contains(test.tags, tag.substr(1))) return false;
    has_positive_tag |= !tag.starts_with('!');
    has_match |= std::ranges::contains(test.tags, tag);
  }
  return has_match || !has_positive_tag;
}

// The record is a list of failed cells. Each is a case id, a line feed and a runner name.
std::string GetFailuresKey(const Config& config) { return "failures in " + config.root.string(); }

std::set<std::string> LoadFailedCaseIds(const Config& config) {
  std::set<std::string> ids;
  for (const std::string& cell : config.cache().metadata.LoadValue(GetFailuresKey(config)).texts())
    ids.insert(cell.substr(0, cell.rfind('\n')));
  return ids;
}

}  // namespace

bool MatchesFilter(const Case& test, const std::string& filter) {
  if (filter.find_first_of("*?") == std::string::npos) return test.id().contains(filter);
  return MatchesGlob(filter, test.id()) || MatchesGlob(filter, test.name);
}

void FilterCases(std::vector<Case>& cases, const std::function<bool(const Case&)>& predicate) {
  std::set<std::pair<std::string, std::string>> required_cases;
  std::set<std::pair<std::string, std::string>> required_jobs;
  std::vector<Case> selected;
  for (Case& test : std::views::reverse(cases)) {
    if (!predicate(test) && !required_cases.contains({test.suite, test.name}) &&
        !required_jobs.contains({test.suite, test.job}))
      continue;
    if (!test.prerequisite.empty()) required_cases.emplace(test.suite, test.prerequisite);
    if (!test.job.empty()) required_jobs.emplace(test.suite, test.job);
    selected.push_back(std::move(test));
  }
  std::ranges::reverse(selected);
  cases = std::move(selected);
}

bool SelectCases(const Config& config, std::vector<Case>& cases) {
  const Options& options = config.options;
  // A case can depend on one that another option excludes, so this precedes all filtering.
  std::set<std::string> affected_ids;
  if (!options.changed.empty()) {
    const GitChanges changes(config.root, options.changed);
    const auto is_changed = [&](const std::string& path) { return changes.IsChanged(path); };
    affected_ids = DependencyGraph(config, cases).FindAffectedCaseIds(is_changed, changes.modified_paths());
  }
  if (!options.filters.empty()) {
    FilterCases(cases, [&](const Case& test) {
      return std::ranges::any_of(options.filters,
                                 [&](const std::string& filter) { return MatchesFilter(test, filter); });
    });
  }
  if (!options.tags.empty())
    FilterCases(cases, [&](const Case& test) { return MatchesTags(test, options.tags); });
  if (options.rerun_failed) {
    const std::set<std::string> failed_ids = LoadFailedCaseIds(config);
    FilterCases(cases, [&](const Case& test) { return failed_ids.contains(test.id()); });
  }
  if (options.changed.empty() || cases.empty()) return false;
  FilterCases(cases, [&](const Case& test) { return affected_ids.contains(test.id()); });
  return cases.empty();
}

void StoreFailures(const Config& config, const RunResult& run) {
  if (run.exit_code() == kExitOk && LoadFailedCaseIds(config).empty()) return;
  config.cache().metadata.UpdateRecord(GetFailuresKey(config), [&](const Value& record) {
    auto failed_cells = std::ranges::to<std::set>(record.texts());
    for (const CaseResult& row : run.cases) {
      for (const Cell& cell : row.cells) {
        const std::string key = row.test->id() + "\n" + run.runners[cell.runner].name;
        if (run.Fails(cell)) {
          failed_cells.insert(key);
        } else if (cell.status != Status::kBlocked) {
          failed_cells.erase(key);
        }
      }
    }
    return std::ranges::to<std::vector>(failed_cells);
  });
}

}  // namespace lockstep
