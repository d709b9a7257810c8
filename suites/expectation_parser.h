#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "lockstep/case.h"
#include "lockstep/outcome.h"

namespace lockstep {

/// The forms that ParseExpectation accepts. Keywords and verdicts are case-insensitive.
struct ExpectationForms {
  /// The valid verdicts. If unset, any scalar that is not an allowed keyword is a verdict, as written.
  std::optional<std::vector<std::string>> verdicts;
  /// `{value: X}` for exactly one result, and `{values: [X, Y]}` for any number of results.
  bool allow_values = true;
  /// `ERROR`.
  bool allow_error = false;
  /// `{error: PHASE}`.
  bool allow_error_phase = false;
  /// `SAME`.
  bool allow_same = false;

  /// Returns the syntax of each allowed form, for use in diagnostics.
  std::vector<std::string> ListSyntax() const;
};

/// Parses `field` as one of `forms`. Returns std::nullopt if the field is absent or null, or, after adding a
/// diagnostic to its document, if it matches no allowed form.
std::optional<Expectation> ParseExpectation(const YamlField& field, const ExpectationForms& forms = {});

/// Parses `field` as an outcome: any verdict, values, ERROR, CRASH, TIMEOUT or UNSUPPORTED. Fails like
/// ParseExpectation.
std::optional<Outcome> ParseExpectedOutcome(const YamlField& field);

}  // namespace lockstep
