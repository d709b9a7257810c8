#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/data/yaml.h"
#include "lockstep/case.h"

namespace lockstep {

/// Engine-specific processing of cases that a profile cannot express. The defaults change nothing.
class CaseExtension {
 public:
  virtual ~CaseExtension() = default;

  /// Returns the suite keys that CompleteCase reads, in addition to the common keys and the profile's fields.
  /// They are not sent to the engine.
  virtual std::vector<std::string> GetCaseKeys() const { return {}; }

  /// Completes `test`, whose input fields have been read from `item`. Adds any errors to `item`.
  virtual void CompleteCase(const YamlField& /*item*/, Case& /*test*/) {}

  /// Converts the input `fields` of a completed case back to suite syntax.
  virtual Value ToSuiteFields(Value fields) const { return fields; }

  /// Returns the rules defined in `file`, or `std::nullopt` if its content is not a policy.
  virtual std::optional<std::vector<Rule>> ListRules(const std::filesystem::path& /*file*/) const {
    return {};
  }

  /// Returns whether `verdict` means that the policy did not apply, and so neither accepts nor rejects.
  virtual bool IsSkipVerdict(std::string_view /*verdict*/) const { return false; }

  /// Returns whether the engine can return `verdict` although no policy code decided it.
  virtual bool CanBeVacuous(std::string_view /*verdict*/) const { return false; }

  /// Returns whether `capability`, which the profile matches only by a wildcard, is a valid name.
  virtual bool IsKnownCapability(std::string_view /*capability*/) const { return false; }

  /// Returns the existing files that `policy` references, transitively, by a path relative to the root of its
  /// git working tree. Maps that relative path to the absolute one.
  virtual std::map<std::filesystem::path, std::filesystem::path> ListWorkTreeReferences(
      const std::filesystem::path& /*policy*/) const {
    return {};
  }

  /// Returns `fields` without evidence; `empty_directory` can serve as a placeholder. Returns `std::nullopt`
  /// if omitting the optional fields is sufficient.
  virtual std::optional<Value> RemoveEvidence(const Value& /*fields*/,
                                              const std::filesystem::path& /*empty_directory*/) const {
    return {};
  }

  /// Returns a mutable form of `document`, the content of an input file, and the key of the member to mutate.
  /// An empty key selects the entire document.
  virtual std::pair<Value, std::string> UnwrapDocument(Value document) const {
    return {std::move(document), ""};
  }
};

/// Creates the extension for one discovery. `root` is the absolute path of the run's directory.
using CaseExtensionFactory = std::unique_ptr<CaseExtension> (*)(const std::filesystem::path& root);

}  // namespace lockstep
