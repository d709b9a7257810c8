#pragma once

#include <string>
#include <vector>

#include "lockstep/outcome.h"

/// The requests and replies of the rule engine protocol, which the contracts documentation specifies.
namespace lockstep::contracts {

using Facts = Value::Map;

struct Rule {
  std::string name;
  std::string condition;
  std::string action;
  /// Rules with a higher priority run first.
  int priority = 0;
};

struct RuleSet {
  std::vector<Rule> rules;
  /// Identifies the set, since an engine can have several loaded.
  std::string name = "a";
  /// Maps each typed output field to its type.
  Value::Map fields;
};

Value MakeLoadRequest(const RuleSet& set, const Value& setup);
Value MakeRunRequest(const RuleSet& set, const Facts& facts, const Value::Map& options = {});

/// Returns `digits` tagged with a numeric `type` that JSON cannot represent, such as {"$double": "1"}.
Value MakeTaggedNumber(const std::string& type, const std::string& digits);

/// Returns the single value in `outcome`, the engine's response to `request`. Throws Error for any other
/// outcome.
const Value& GetReplyValue(const Outcome& outcome, const Value& request);

/// An engine's reply to a request for a rule set.
class Reply {
 public:
  /// Throws Error if `body` is not a well-formed reply to `request`, so that a malformed reply cannot satisfy
  /// a check that expects an error.
  Reply(RuleSet set, Value request, Value body);

  const Value& operator[](std::string_view key) const { return body_[key]; }
  bool has_error() const { return !body_["error"].is_null(); }
  bool HasErrorKind(std::string_view kind) const { return body_["error"]["kind"].text() == kind; }

  /// Whether the reply is a syntax or evaluation error in `section` ("condition" or "action") of `rule`.
  bool HasErrorInRule(std::string_view rule, std::string_view section) const;

  /// Whether the run succeeded with `output`. A null `output` means that no rule fired.
  bool HasOutput(const Value& output) const { return !has_error() && body_["output"] == output; }

  /// Formats the rules, the request and the reply for a failure's reason.
  std::string FormatDetails() const;

 private:
  RuleSet set_;
  Value request_;
  Value body_;
};

}  // namespace lockstep::contracts
