#include "suites/testing/fake_rule_engine.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/text/text.h"

namespace lockstep::test {

std::string_view GetFakeHooks() {
  return R"(language: fake
always-true: yes
fact-equals: equal {fact} {value}
fact-value: value {fact}
fact-property: equal {fact}.{property} {value}
put-fact: put {key} {fact}
syntax-error: '?'
assignment: set {fact} {value}
declare-variable: let {name} {value}
reassign-output: replace
unusable-fact-name: no-name
missing-fact-property: equal {fact}.{property} {value}
property-assignment: set {fact}.{property} {value}
condition-declaration: declare {name} {value}
both-conditions: '{first};{second}'
shared-state-equals: shared {value}
change-shared-state: share {value}
declare-variable-then-fail: let {name} {value};fail x
copy-through-variable: copy {fact};put {key} copy
put-fact-property: put {key} {fact}.{property}
endless-action: loop
fail-with-fact: fail {fact}
usable-fact-names: [_odd]
converts-output-numbers: true
)";
}

Value FakeRuleEngine::HandleRequest(const Value& request) {
  if (request["op"] == "load") return LoadRules(request);
  if (request["op"] == "run") return RunRules(request);
  if (request["op"] == "batch") return RunBatch(request);
  if (request["op"] == "describe") {
    const Value::List reserved(HasFault("clears reserved names") && run_count_ > 0 ? 0 : 1, "self");
    return Value::Map{{"reserved", reserved}, {"numbers", Value::List{"uint", "decimal"}}};
  }
  if (HasFault("unloads everything")) sets_.clear();
  if (sets_.erase(request["set"].text()) == 0 && HasFault("fails a second unload"))
    return Value::Map{{"error", Value::Map{{"kind", "evaluation"}}}};
  return Value::Map{};
}

Value FakeRuleEngine::LoadRules(const Value& request) {
  for (const Value& rule : request["rules"].list()) {
    for (const std::string section : {"condition", "action"}) {
      const bool rejects_load = HasFault("locks out a third instance") && instance_index_ >= 2;
      if (!rejects_load && (rule[section] != "?" || HasFault("parses lazily: " + section))) continue;
      const Value name = HasFault("omits the rule name") ? Value() : rule["name"];
      return Value::Map{{"error", Value::Map{{"kind", "syntax"}, {"rule", name}, {"part", section}}}};
    }
  }
  last_set_ = request["set"].text();
  if (!HasFault("ignores a reload") || !sets_.contains(last_set_)) sets_[last_set_] = request;
  return Value::Map{
      {"reads", HasFault("lists only a condition's facts") ? Value::List{"x"} : Value::List{"x", "y"}}};
}

Value FakeRuleEngine::RunBatch(const Value& request) {
  Value::List results;
  for (const Value& facts : request["runs"].list())
    results.push_back(RunRules(Value::Map{{"set", request["set"]}, {"facts", facts}}));
  if (HasFault("swaps two batch results")) std::swap(results[801], results[802]);
  return Value::Map{{"results", std::move(results)}};
}

Value FakeRuleEngine::RunRules(const Value& request) {
  ++run_count_;
  facts_ = request["facts"];
  output_ = {};
  if (!HasFault("retains variables") && !HasFault("retains variables after a failure")) variables_ = {};
  if (HasFault("reads the first instance's facts") && instance_index_ > 0) facts_.Set("y", 0);
  Value error_details = Value::Map{{"kind", GetErrorKind()}};
  Value reply;
  try {
    if (error_details["kind"] != "evaluation" || has_failed_permanently_)
      throw std::runtime_error("cannot run");
    FireRules(request, error_details);
  } catch (const std::exception& error) {
    const std::string message = error.what();
    if (message == "timeout" && !HasFault("reports a timeout as an evaluation error"))
      error_details.Set("kind", "timeout");
    has_failed_permanently_ |= HasFault("fails permanently after: " +
                                        (message == "timeout" ? message : error_details["part"].text()));
    error_details.Set("message", HasFault("prefixes error messages") ? "fake: " + message : message);
    reply.Set("error", error_details);
  }
  reply.Set("output", output_);
  reply.Set("facts", facts_);
  reply.Set("explanation", "none");
  return reply;
}

std::string FakeRuleEngine::GetErrorKind() const {
  if (facts_.Find("no-name") && !HasFault("accepts any name")) return "fact-name";
  if (facts_.Find("_odd") && HasFault("rejects unusual names")) return "fact-name";
  return facts_.Find("self") && !HasFault("accepts reserved names") ? "reserved-name" : "evaluation";
}

// The checks list their rules in priority order, so no sorting is needed.
void FakeRuleEngine::FireRules(const Value& request, Value& error_details) {
  const Value& set = sets_.at(HasFault("stores only one set") ? last_set_ : request["set"].text());
  std::vector<const Value*> matched;
  error_details.Set("part", "condition");
  for (const Value& rule : set["rules"].list()) {
    error_details.Set("rule", rule["name"]);
    if (EvaluateCondition(rule["condition"].text(), request["explain"].is_true())) matched.push_back(&rule);
  }
  error_details.Set("part", "action");
  if (!matched.empty() || HasFault("returns an empty output if no rule fires")) output_ = Value::Map{};
  for (const Value* rule : matched) {
    error_details.Set("rule", (*rule)["name"]);
    for (const std::string& statement : Split((*rule)["action"].text(), ';'))
      ExecuteStatement(Split(statement, ' '), set["fields"]);
    if (!HasFault("retains variables") && !HasFault("retains variables for the run")) variables_ = {};
  }
}

bool FakeRuleEngine::EvaluateCondition(const std::string& condition, bool explain) {
  return std::ranges::all_of(Split(condition, ';'), [&](const std::string& term) {
    const Value value = EvaluateTerm(Split(term, ' '));
    const bool coerces = HasFault("coerces conditions") || (explain && HasFault("coerces when explaining"));
    if (value.As<bool>() == nullptr && !coerces) throw std::runtime_error("not a boolean");
    return !value.is_null() && value != Value(false);
  });
}

Value FakeRuleEngine::EvaluateTerm(const std::vector<std::string>& tokens) {
  const std::string& opcode = tokens[0];
  if (opcode == "yes") return true;
  if (opcode == "value") return ReadPath(tokens[1]);
  if (opcode == "shared") return shared_state_ == tokens[1];
  if (opcode == "equal") {
    const Value value = ReadPath(tokens[1]);
    if (value.As<double>() != nullptr && HasFault("compares by type")) return false;
    return value == std::stoi(tokens[2]);
  }
  if (HasFault("allows: " + opcode) || (HasFault("checks on first use") && run_count_ > 1)) return true;
  if (HasFault("writes before failing")) facts_.Set(tokens[1], std::stoi(tokens[2]));
  throw std::runtime_error("a condition cannot write");
}

void FakeRuleEngine::ExecuteStatement(const std::vector<std::string>& tokens, const Value& fields) {
  const std::string& opcode = tokens[0];
  if (opcode == "put") {
    if (HasFault("clears a field first")) output_.Set(tokens[1], {});
    output_.Set(tokens[1], ConvertToFieldType(ReadPath(tokens[2]), fields[tokens[1]].text()));
  }
  if (opcode == "let")
    (HasFault("declares variables as facts") ? facts_ : variables_).Set(tokens[1], std::stoi(tokens[2]));
  if (opcode == "copy") variables_.Set("copy", ReadPath(tokens[1]));
  if (opcode == "share" && HasFault("shares state")) shared_state_ = tokens[1];
  if (opcode == "fail") throw std::runtime_error(ReadPath(tokens[1]).text());
  if (opcode == "loop") throw std::runtime_error("timeout");
  if (opcode == "replace" && !HasFault("allows: replace"))
    throw std::runtime_error("the output is read-only");
}

Value FakeRuleEngine::ReadPath(const std::string& path) const {
  if (path == "output" && HasFault("shadows a fact with the output")) return output_;
  if (path.contains(".") && HasFault("reads properties as null")) return {};
  const Value* value =
      variables_.Find(path) ? variables_.Find(path) : facts_.At("/" + ReplaceAll(path, ".", "/"));
  if (!value && HasFault("reads undefined names as null")) return {};
  if (!value) throw std::runtime_error("undefined name " + path);
  const bool tagged = !value->map().empty() && value->map().front().first.starts_with('$');
  return tagged ? Value(std::stod(value->map().front().second.text())) : *value;
}

Value FakeRuleEngine::ConvertToFieldType(const Value& value, const std::string& type) const {
  if (type.empty() || (type == "string" && value.As<std::string>() != nullptr)) return value;
  if (type == "string" && HasFault("converts numbers to strings")) return ToJson(value);
  const double number = value.number().value_or(NAN);
  const double max_magnitude = type == "int32" && !HasFault("has no 32-bit limit") ? 0x1p31 - 1 : 0x1p53;
  const bool is_in_range =
      std::abs(number) <= (type == "int64" && HasFault("accepts inexact doubles") ? 0x1p62 : max_magnitude);
  if (type == "string" || !is_in_range || (std::trunc(number) != number && !HasFault("truncates")))
    throw std::runtime_error("cannot convert the value");
  return static_cast<int64_t>(number);
}

}  // namespace lockstep::test
