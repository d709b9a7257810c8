#include "harness/plan/vacuous_verdicts.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "base/data/yaml.h"
#include "base/io/files.h"
#include "base/process/git.h"
#include "base/process/interrupt.h"
#include "lockstep/error.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

// Returns the directory of lockstep.yaml. Without that file, returns the root of the git checkout, or else
// the working directory if it contains `config.root` and is not a top-level directory such as /tmp.
fs::path FindSuiteSearchRoot(const Config& config) {
  if (IsFile(config.config_file()) || IsFile(config.lock_file())) return config.config_directory;
  // A checkout at "/" would make the search traverse the entire file system.
  if (const auto checkout = FindGitCheckout(config.root); checkout && checkout->has_relative_path())
    return *checkout;
  std::error_code ignored;
  const fs::path working_directory = fs::current_path(ignored);
  return working_directory.parent_path().has_relative_path() && IsWithin(config.root, working_directory)
             ? working_directory
             : config.root;
}

// The accepting verdicts that cases expect from each policy file.
class AcceptingVerdictIndex {
 public:
  AcceptingVerdictIndex(const InputSchema& schema, const CaseExtension& extension)
      : schema_(schema), extension_(extension) {}

  void AddCase(const Case& test) {
    if (test.expect.kind == Expectation::Kind::kVerdict) AddVerdict(GetPolicyPath(test), test.expect.verdict);
  }

  // Reads only the policy and the expectation of each case in the `.ptests.yaml` file `suite`.
  void AddSuite(const fs::path& suite) {
    Value document;
    try {
      document = ParseYaml(ReadFile(suite), suite);
    } catch (const Error&) {
      ThrowIfInterrupted();
      return;  // A run that includes the suite reports the error.
    }
    // As in the suite reader, ".." behind a directory symlink refers to the parent of the link's target.
    std::error_code ignored;
    const fs::path directory = fs::weakly_canonical(suite.parent_path(), ignored);
    for (const Value& item : document["tests"].list()) {
      if (const std::string* verdict = schema_.FindVerdict(item["expect"].text()))
        AddVerdict(ResolvePath(directory, item[schema_.policy_field].text()), *verdict);
    }
  }

  // The verdict of `test` itself does not count: otherwise a vacuous SOFTFAIL would justify itself.
  bool HasOtherAcceptingVerdict(const Case& test) {
    return std::ranges::any_of(GetVerdicts(GetPolicyPath(test)),
                               [&](const std::string& verdict) { return verdict != test.expect.verdict; });
  }

 private:
  const std::string& GetPolicyPath(const Case& test) const {
    return test.input.fields[schema_.policy_field].text();
  }

  void AddVerdict(const std::string& policy, const std::string& verdict) {
    if (!std::ranges::contains(schema_.rejecting_verdicts, verdict) && !extension_.IsSkipVerdict(verdict))
      GetVerdicts(policy).insert(verdict);
  }

  // All paths and symlinks that lead to one file share an entry.
  std::set<std::string>& GetVerdicts(const std::string& policy) {
    const auto [entry, is_new] = canonical_paths_.try_emplace(policy, policy);
    if (is_new) {
      std::error_code error;
      const fs::path canonical_path = fs::canonical(policy, error);
      if (!error) entry->second = canonical_path;
    }
    return verdicts_by_policy_[entry->second];
  }

  const InputSchema& schema_;
  const CaseExtension& extension_;
  std::map<std::string, std::string> canonical_paths_;
  std::map<std::string, std::set<std::string>> verdicts_by_policy_;
};

}  // namespace

void ResolveVacuousExpectations(const Config& config, std::vector<Case>& cases) {
  const InputSchema& schema = config.profile().schema;
  if (!schema.make_case_extension) return;
  const auto extension = schema.make_case_extension(config.root);
  std::vector<Case*> dependent_cases;
  for (Case& test : cases) {
    const Expectation& expectation = test.expect;
    if (expectation.kind == Expectation::Kind::kVerdict && expectation.reason.empty() &&
        !expectation.allows_vacuous && extension->CanBeVacuous(expectation.verdict))
      dependent_cases.push_back(&test);
  }
  if (dependent_cases.empty()) return;

  AcceptingVerdictIndex index(schema, *extension);
  for (const Case& test : cases) index.AddCase(test);
  const auto is_justified = [&](const Case* test) { return index.HasOtherAcceptingVerdict(*test); };
  if (!std::ranges::all_of(dependent_cases, is_justified)) {
    const fs::path search_root = FindSuiteSearchRoot(config);
    if (search_root != config.root) {
      for (const fs::path& file : ListFilesRecursively(search_root, Symlinks::kFollow)) {
        if (file.filename() != ".ptests.yaml" || IsWithin(file, config.root) || config.IsExcluded(file))
          continue;
        index.AddSuite(file);
        if (std::ranges::all_of(dependent_cases, is_justified)) break;
      }
    }
  }
  for (Case* test : dependent_cases) {
    test->expect.allows_vacuous = index.HasOtherAcceptingVerdict(*test);
    test->depends_on_other_suites = !test->expect.allows_vacuous;
  }
}

}  // namespace lockstep
