#include "suites/contracts/requests.h"

#include <algorithm>
#include <format>

#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep::contracts {
namespace {

constexpr size_t kMaxDisplayedBytes = 600;

// Returns the fix for a malformed `body`, or an empty string if it is a well-formed reply to `request`.
std::string SuggestReplyFix(const Value& request, const Value& body) {
  const std::vector<std::string> kinds = {"syntax", "evaluation", "fact-name", "reserved-name", "timeout"};
  if (body.As<Value::Map>() == nullptr) return "reply with an object";
  const Value& error = body["error"];
  if (!error.is_null() && !std::ranges::contains(kinds, error["kind"].text()))
    return "set the error's \"kind\" to one of: " + Join(kinds, ", ");
  if (request["op"] != "run") return "";
  if (error.is_null() && body.Find("output") == nullptr)
    return "include \"output\", which is null if no rule fired";
  if (request["echo"].is_true() && body["facts"].As<Value::Map>() == nullptr)
    return "include \"facts\" with their values after the run";
  if (request["explain"].is_true() && error.is_null() && body["explanation"].is_null())
    return R"(include "explanation", or reply "unsupported" if the engine has none)";
  return "";
}

}  // namespace

Value MakeLoadRequest(const RuleSet& set, const Value& setup) {
  Value::List rules;
  for (const Rule& rule : set.rules) {
    rules.emplace_back(Value::Map{{"name", rule.name},
                                  {"priority", rule.priority},
                                  {"condition", rule.condition},
                                  {"action", rule.action}});
  }
  Value request = Value::Map{{"op", "load"}, {"set", set.name}, {"rules", std::move(rules)}};
  if (!set.fields.empty()) request.Set("fields", set.fields);
  if (!setup.is_null()) request.Set("setup", setup);
  return request;
}

Value MakeRunRequest(const RuleSet& set, const Facts& facts, const Value::Map& options) {
  Value request = Value::Map{{"op", "run"}, {"set", set.name}, {"facts", facts}};
  for (const auto& [key, value] : options) request.Set(key, value);
  return request;
}

Value MakeTaggedNumber(const std::string& type, const std::string& digits) {
  return Value::Map{{"$" + type, digits}};
}

const Value& GetReplyValue(const Outcome& outcome, const Value& request) {
  if (outcome.kind == Outcome::Kind::kValues && outcome.values.size() == 1) return outcome.values.front();
  throw Error(std::format("the engine returned no value for the request \"{}\"{}", request["op"].text(),
                          outcome.reason.empty() ? "" : ": " + outcome.reason),
              R"(reply with one "value", and put a rule's failure inside it as "error")");
}

Reply::Reply(RuleSet set, Value request, Value body)
    : set_(std::move(set)), request_(std::move(request)), body_(std::move(body)) {
  if (const std::string fix = SuggestReplyFix(request_, body_); !fix.empty()) {
    throw Error(std::format("malformed reply to \"{}\": {}", request_["op"].text(),
                            TruncateMiddle(ToJson(body_), kMaxDisplayedBytes)),
                fix);
  }
}

bool Reply::HasErrorInRule(std::string_view rule, std::string_view section) const {
  const Value& error = body_["error"];
  return (HasErrorKind("syntax") || HasErrorKind("evaluation")) && error["rule"].text() == rule &&
         error["part"].text() == section;
}

std::string Reply::FormatDetails() const {
  std::string rules_text;
  for (const Rule& rule : set_.rules)
    rules_text +=
        std::format("rule {}\n  condition: {}\n  action: {}\n", rule.name, rule.condition, rule.action);
  const std::string& op = request_["op"].text();
  return std::format("{}{} returned {}", rules_text,
                     op == "run" ? "run with " + ToJson(request_["facts"]) : op,
                     TruncateMiddle(ToJson(body_), kMaxDisplayedBytes));
}

}  // namespace lockstep::contracts
