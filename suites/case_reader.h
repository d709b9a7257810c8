#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "lockstep/case.h"
#include "suites/expectation_parser.h"
#include "suites/input_reader.h"
#include "suites/suite_format.h"

namespace lockstep {

/// Returns the canonical spelling of each item of `list`, the value of `requires`. Errors are added to its
/// document.
std::vector<std::string> ReadRequirements(const YamlField& list, const InputSchema& schema);

/// Reads cases in `.ptests.yaml` syntax. Errors are added to the diagnostics of the YAML document.
class CaseReader {
 public:
  /// `context.schema` must be complete and outlive the reader; `context` itself need not. A case may have the
  /// common keys, the engine's fields, the case extension's keys, and `extra_keys`, which the caller reads.
  /// The fix for any other key ends in `unknown_key_fix_suffix`.
  explicit CaseReader(const FormatContext& context, const std::vector<std::string>& extra_keys = {},
                      std::string unknown_key_fix_suffix = {});

  /// Reads the case `item`, and resolves its paths against `directory`. Leaves Case::suite empty. Returns
  /// std::nullopt if `item` is not a map.
  std::optional<Case> ReadCase(const YamlField& item, const std::string& directory);

  /// Calls ReadCase for each item of `list`, and also reports duplicate names. `rejects_default` is the
  /// suite's value for the cases that have no `rejects` key.
  std::vector<Case> ReadCases(const YamlField& list, const std::string& directory,
                              const std::optional<YamlField>& rejects_default = std::nullopt);

  /// Whether `rejects` sets Case::rejects_on_true: the engine returns values, and has no field of that name.
  bool HasRejectsKey() const { return has_rejects_key_; }

  /// Whether `key` has an effect in a case.
  bool IsCaseKey(const std::string& key) const;

  /// Whether `key` is a comment key, or is in `ignore-keys` and unknown to both lockstep and the engine.
  bool IsIgnoredKey(const std::string& key) const;

 private:
  Expectation ReadExpectation(const YamlField& item) const;

  const InputSchema& schema_;
  InputReader input_reader_;
  ExpectationForms expectation_forms_;
  std::vector<std::string> case_keys_;
  std::vector<std::string> ignored_keys_;
  std::string unknown_key_fix_suffix_;
  bool has_rejects_key_;
};

}  // namespace lockstep
