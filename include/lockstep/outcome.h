#pragma once

#include <compare>
#include <string>
#include <vector>

#include "lockstep/value.h"

namespace lockstep {

/// One condition of a policy, such as a tenet.
struct Rule {
  /// The name of the policy that contains the rule. A file may define several policies.
  std::string policy;
  /// The 1-based index of the rule in that policy.
  size_t number = 0;
  /// The identifier that the policy assigns to the rule. May be empty.
  std::string id;

  std::strong_ordering operator<=>(const Rule&) const = default;
};

/// The result of evaluating one rule.
struct RuleResult {
  enum class Kind { kPassed, kFailed, kNoEvidence, kEvaluationError };

  Rule rule;
  Kind kind = Kind::kPassed;
  /// Whether this result contributed to the verdict.
  bool decisive = false;
};

/// What a runner observed for one input. lockstep, not the runner, compares it with the expectation.
struct Outcome {
  enum class Kind {
    /// The engine returned `verdict`, such as PASS or FAIL.
    kVerdict,
    /// The engine returned zero or more `values`.
    kValues,
    /// An engine error: the engine reported that the input is invalid, in a `phase` such as "compile". A
    /// rejecting verdict such as FAIL is kVerdict.
    kRefusal,
    /// The engine does not support a feature that the input needs.
    kUnsupported,
    /// The engine terminated abnormally, could not be started, or wrote output that cannot be parsed.
    kCrash,
    /// The engine did not finish by the deadline.
    kTimeout,
  };

  /// Factory functions, one for each kind. OfValue returns kValues with a single value.
  static Outcome OfVerdict(std::string verdict, std::string reason = {});
  static Outcome OfValue(Value value);
  static Outcome OfValues(Value::List values);
  static Outcome Refusal(std::string phase, std::string reason);
  static Outcome Unsupported(std::string reason);
  static Outcome Crash(std::string reason);
  static Outcome Timeout();

  /// Whether the engine returned a result: a verdict or values.
  bool is_answer() const { return kind == Kind::kVerdict || kind == Kind::kValues; }
  /// Whether the engine crashed or timed out. Such an outcome satisfies no expectation.
  bool is_breakage() const { return kind == Kind::kCrash || kind == Kind::kTimeout; }

  Kind kind = Kind::kCrash;
  std::string verdict;
  Value::List values;
  std::string phase;
  /// The engine's explanation of the verdict or the error.
  std::string reason;
  /// The names of the rules that produced `reason`, such as a policy's tenets.
  std::vector<std::string> rules;
  /// Every rule that was evaluated, if the engine reports them. Used by `lockstep audit`; not stored in
  /// reports.
  std::vector<RuleResult> trace;
  /// The engine's remaining output, such as its stderr.
  std::string output;
  /// A shell command that reproduces the outcome.
  std::string command;
  /// Why no policy code decided `verdict`, such as "no evidence matched". Empty unless the verdict is
  /// vacuous.
  std::string vacuous_cause;
  /// A message that names evidence which the engine did not load. If it is set, the outcome satisfies no
  /// expectation.
  std::string unread_evidence;
  /// Named observations other than the result, such as the values printed before an engine error, or a
  /// query's variable bindings. They are compared between runners that both report any, and never with an
  /// expectation.
  Value::Map details;
};

}  // namespace lockstep
