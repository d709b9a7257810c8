#pragma once

#include <map>
#include <string>
#include <string_view>

#include "lockstep/value.h"

namespace lockstep::test {

/// Returns a contract file that defines all hooks for the language of FakeRuleEngine.
std::string_view GetFakeHooks();

/// A rule engine for a minimal language. It satisfies every contract check, except for one injected fault.
class FakeRuleEngine {
 public:
  /// `fault` names the fault to inject, or is empty. `instance_index` is the number of instances started
  /// before this one.
  explicit FakeRuleEngine(std::string fault, int instance_index = 0)
      : fault_(std::move(fault)), instance_index_(instance_index) {}

  Value HandleRequest(const Value& request);

 private:
  bool HasFault(std::string_view fault) const { return fault_ == fault; }

  Value LoadRules(const Value& request);
  Value RunBatch(const Value& request);
  Value RunRules(const Value& request);
  std::string GetErrorKind() const;
  void FireRules(const Value& request, Value& error_details);
  bool EvaluateCondition(const std::string& condition, bool explain);
  Value EvaluateTerm(const std::vector<std::string>& tokens);
  void ExecuteStatement(const std::vector<std::string>& tokens, const Value& fields);
  Value ReadPath(const std::string& path) const;
  Value ConvertToFieldType(const Value& value, const std::string& type) const;

  std::string fault_;
  int instance_index_;
  std::map<std::string, Value> sets_;
  std::string last_set_;
  int run_count_ = 0;
  bool has_failed_permanently_ = false;
  Value shared_state_;
  Value facts_;
  Value variables_;
  Value output_;
};

}  // namespace lockstep::test
