#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "base/text/regex.h"
#include "lockstep/outcome.h"
#include "runners/profile/selector.h"

namespace lockstep {

/// A profile's `outcome:` list, which maps a binary's exit status and output to an Outcome.
class OutcomeRules {
 public:
  OutcomeRules() = default;
  explicit OutcomeRules(const YamlField& list);

  /// Returns the outcome of the first rule that matches `exit_status` and `output`, or a crash if none does.
  Outcome ParseOutcome(int exit_status, CallOutput& output) const;

  /// Returns the literal verdicts in the rules.
  std::vector<std::string> ListVerdicts() const;
  bool returns_values() const;

 private:
  struct Rule {
    enum class Result { kVerdict, kValue, kText, kError, kUnsupported };

    std::vector<int> exit_statuses;
    std::vector<std::pair<Selector, Regex>> matches;
    Result result = Result::kError;
    /// The verdict or the error phase. Unused if `source` selects the result.
    std::string literal;
    std::optional<Selector> source;
    std::optional<Selector> reason;
    /// The names and sources of Outcome::details.
    std::vector<std::pair<std::string, Selector>> details;

    bool returns_values() const { return result == Result::kValue || result == Result::kText; }
  };

  static Rule ReadRule(const YamlField& item);
  std::optional<Outcome> ApplyRule(const Rule& rule, CallOutput& output) const;
  // Adds the results that the engine wrote before the error of `error_rule` to the details of `outcome`.
  // Returns false if they were truncated.
  bool AddPartialResult(const Rule& error_rule, CallOutput& output, Outcome& outcome) const;
  static std::optional<Outcome> ExtractResult(const Rule& rule, CallOutput& output);

  std::vector<Rule> rules_;
};

}  // namespace lockstep
