#include "harness/analysis/audit/coverage.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "base/io/files.h"
#include "harness/analysis/cases.h"
#include "harness/judge/differences.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

struct RuleCoverage {
  std::string id;
  bool has_passed = false;
  bool has_failed = false;
};

struct FileCoverage {
  RuleCoverage& GetOrAddRule(Rule rule) {
    std::string id = std::exchange(rule.id, "");
    RuleCoverage& coverage = rules[rule];
    if (coverage.id.empty()) coverage.id = std::move(id);
    return coverage;
  }

  bool has_cases = false;
  // The keys have an empty id, because an engine may omit it from a result. `Rule{}` represents the file.
  std::map<Rule, RuleCoverage> rules;
};

class CoverageCollector {
 public:
  CoverageCollector(const RunResult& run, const Config& config, const CaseExtension& extension)
      : run_(run), config_(config), schema_(config.profile().schema), extension_(extension) {}

  Coverage Run() && {
    for (const CaseResult& row : run_.cases) AddCase(row);
    AddUntestedPolicies();
    std::erase_if(files_, [&](const auto& entry) {
      const std::string target = ResolveSymlinks(entry.first);
      return target != entry.first && files_.contains(target);
    });
    Coverage coverage{.policy_count = files_.size()};
    for (auto& [path, file] : files_) {
      for (const Rule& rule : extension_.ListRules(config_.root / path).value_or(std::vector<Rule>{}))
        file.GetOrAddRule(rule);
      if (file.rules.size() > 1) file.rules.erase(Rule{});
      if (file.rules.empty()) file.rules.try_emplace(Rule{});
      AddToTotals(path, file, coverage);
    }
    return coverage;
  }

 private:
  // A symbolic link and its target are one policy.
  std::string ResolveSymlinks(const fs::path& path) const {
    return fs::weakly_canonical(config_.root / path).lexically_proximate(config_.root);
  }

  // Expands a directory to its policy files. It counts as one policy if the profile has no `endings`.
  const std::vector<std::string>& ListPolicyFiles(const fs::path& path) {
    const auto [entry, is_new] = policy_files_.try_emplace(path);
    std::vector<std::string>& files = entry->second;
    if (!is_new) return files;
    if (!IsDirectory(path) || schema_.file_extensions.empty()) return files = {ResolveSymlinks(path)};
    for (const fs::path& file : ListFilesRecursively(path)) {
      if (file.extension() == schema_.file_extensions.front()) files.push_back(ResolveSymlinks(file));
    }
    return files;
  }

  void AddCase(const CaseResult& row) {
    const Case& test = *row.test;
    // GetPolicyPaths falls back to the suite file, which is a policy only if it is also the case's input.
    const bool is_suite_input = std::ranges::contains(test.input.files, test.where.file) &&
                                test.input.fields.Find(schema_.policy_field);
    for (const std::string& policy : GetPolicyPaths(test, config_)) {
      const fs::path path = ResolvePath(config_.root, policy);
      if (path == test.where.file && !is_suite_input && !files_.contains(policy)) continue;
      for (const std::string& file : ListPolicyFiles(path)) AddCells(row, files_[file]);
    }
  }

  void AddCells(const CaseResult& row, FileCoverage& file) const {
    file.has_cases = true;
    // Agreement between runners does not show that their result is correct.
    if (row.test->expect.kind == Expectation::Kind::kSame) return;
    for (const Cell& cell : row.cells) {
      if (cell.status == Status::kOk) AddOutcome(*row.test, *cell.outcome(), file);
    }
  }

  void AddOutcome(const Case& test, const Outcome& outcome, FileCoverage& file) const {
    if (extension_.IsSkipVerdict(outcome.verdict) || !outcome.vacuous_cause.empty()) return;
    for (const RuleResult& result : outcome.trace) {
      RuleCoverage& rule = file.GetOrAddRule(result.rule);
      rule.has_passed |= result.kind == RuleResult::Kind::kPassed;
      rule.has_failed |= result.kind == RuleResult::Kind::kFailed;
    }
    if (!outcome.trace.empty() || !outcome.is_answer()) return;
    RuleCoverage& rule = file.rules[Rule{}];
    (IsAccepting(outcome, GetRejectingVerdicts(test, run_.rejecting)) ? rule.has_passed : rule.has_failed) =
        true;
  }

  // Returns the paths that are not candidates for an untested policy. A policy that is only referenced by
  // another one is an input file, but remains a candidate because it has no case of its own.
  std::set<std::string> ListInputPaths() const {
    std::set<std::string> paths = ListSettingsFiles(config_);
    for (const CaseResult& row : run_.cases) {
      paths.insert(row.test->where.file);
      paths.insert_range(row.test->input.files);
    }
    for (const fs::path& policy : policy_files_ | std::views::keys) {
      for (const auto& reference : extension_.ListWorkTreeReferences(policy)) paths.erase(reference.second);
    }
    return paths;
  }

  // An engine extension recognizes policies by their content. Without one, a file is a policy if it has the
  // file extension of a tested policy.
  void AddUntestedPolicies() {
    std::set<fs::path> policy_extensions;
    for (const fs::path path : files_ | std::views::keys) {
      if (!IsDirectory(config_.root / path)) policy_extensions.insert(path.extension());
    }
    const std::set<std::string> inputs = ListInputPaths();
    const auto is_under_input = [&](fs::path path) {
      while (path.has_filename() && !inputs.contains(path)) path = path.parent_path();
      return path.has_filename();
    };
    for (const fs::path& file : ListFilesRecursively(config_.root)) {
      if (config_.IsExcluded(file)) continue;
      const bool is_policy = config_.profile().extension
                                 ? !inputs.contains(file) && extension_.ListRules(file)
                                 : !is_under_input(file) && policy_extensions.contains(file.extension());
      if (is_policy) files_.try_emplace(file.lexically_relative(config_.root));
    }
  }

  static void AddToTotals(const std::string& path, const FileCoverage& file, Coverage& coverage) {
    coverage.rule_count += file.rules.size();
    if (!file.has_cases) return coverage.untested_policies.push_back(path);
    const bool is_multi_policy_file = file.rules.begin()->first.policy != file.rules.rbegin()->first.policy;
    for (const auto& [key, rule] : file.rules) {
      coverage.covered_branch_count += size_t{rule.has_passed} + size_t{rule.has_failed};
      const UncoveredRule uncovered{path, {key.policy, key.number, rule.id}, is_multi_policy_file};
      if (!rule.has_passed) coverage.never_passed.push_back(uncovered);
      if (!rule.has_failed) coverage.never_failed.push_back(uncovered);
    }
  }

  const RunResult& run_;
  const Config& config_;
  const InputSchema& schema_;
  const CaseExtension& extension_;
  // By path relative to the root.
  std::map<std::string, FileCoverage> files_;
  // The results of ListPolicyFiles.
  std::map<fs::path, std::vector<std::string>> policy_files_;
};

}  // namespace

double Coverage::ComputePercentage() const {
  if (rule_count == 0) return 0;
  return std::floor(1000.0 * static_cast<double>(covered_branch_count) /
                    static_cast<double>(2 * rule_count)) /
         10;
}

Coverage ComputeCoverage(const RunResult& run, const Config& config, const CaseExtension& extension) {
  return CoverageCollector(run, config, extension).Run();
}

}  // namespace lockstep
