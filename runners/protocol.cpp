#include "runners/protocol.h"

#include <algorithm>
#include <format>
#include <utility>

#include "base/data/json.h"
#include "base/data/tagged_value.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep::protocol {
namespace {

using Kind = Outcome::Kind;

constexpr int kVersion = 1;
// The nesting depth of a result in {"details": {"values": [...]}}.
constexpr size_t kMessageDepth = 3;

// Returns `message` as JSON, with tags only if it needs them.
std::string EncodeMessage(const Value& message) {
  if (IsJsonRepresentable(message)) return ToJson(message);
  Value tagged = EncodeTags(message);
  tagged.Set("tagged", true);
  return ToJson(tagged);
}

Value DecodeObject(std::string_view line, std::string_view message_type) {
  std::string_view remaining = line;
  auto object = TakeEngineJson(remaining, kMaxNesting + kMessageDepth);
  if (!object || !remaining.empty() || !object->As<Value::Map>()) {
    throw Error(
        std::format("the worker's {} is not a JSON object: {}", message_type, TruncateMiddle(line, 200)),
        "write one JSON object per line to stdout, and all other output to stderr");
  }
  RemoveDuplicateKeys(*object->As<Value::Map>());
  return std::move(*object);
}

Value DecodeMessage(std::string_view line, std::string_view message_type) {
  Value message = DecodeObject(line, message_type);
  if (message["tagged"].is_true()) return DecodeTags(message);
  return message;
}

Value EncodeTrace(const std::vector<RuleResult>& trace) {
  Value::List items;
  for (const RuleResult& result : trace) {
    items.emplace_back(Value::Map{{"policy", result.rule.policy},
                                  {"number", static_cast<int64_t>(result.rule.number)},
                                  {"id", result.rule.id},
                                  {"kind", std::to_underlying(result.kind)},
                                  {"decisive", result.decisive}});
  }
  return items;
}

std::vector<RuleResult> DecodeTrace(const Value& items) {
  std::vector<RuleResult> trace;
  for (const Value& item : items.list()) {
    const auto* number = item["number"].As<int64_t>();
    const auto* kind = item["kind"].As<int64_t>();
    if (!number || *number < 0 || !kind || *kind < 0 ||
        *kind > std::to_underlying(RuleResult::Kind::kEvaluationError))
      throw Error("the reply's \"rule_results\" has the malformed item " + TruncateMiddle(ToJson(item), 200));
    trace.push_back({{item["policy"].text(), static_cast<size_t>(*number), item["id"].text()},
                     static_cast<RuleResult::Kind>(*kind),
                     item["decisive"].is_true()});
  }
  return trace;
}

bool IsOptionalStringList(const Value& value) {
  return value.is_null() ||
         (value.As<Value::List>() && std::ranges::all_of(value.list(), [](const Value& item) {
            return item.As<std::string>() != nullptr;
          }));
}

// Returns the outcome that the reply's `key` encodes, or std::nullopt if `key` is not an outcome key. Except
// for "value", a null or false `value` is equivalent to an absent key.
std::optional<Outcome> DecodeOutcomeField(const std::string& key, Value& value) {
  if (key == "value") return Outcome::OfValue(std::move(value));
  if (auto* list = value.As<Value::List>(); list && key == "values")
    return Outcome::OfValues(std::move(*list));
  if (value.is_null() || value == false ||
      !IsOneOf(key, {"values", "verdict", "error", "unsupported", "crash"}))
    return std::nullopt;
  if (key == "values" || !value.As<std::string>()) {
    throw Error(std::format("the reply's \"{}\" is {}", key, TruncateMiddle(ToJson(value), 200)),
                key == "values" ? "use a list" : "use a string");
  }
  if (key == "verdict") return Outcome::OfVerdict(value.text());
  if (key == "error") return Outcome::Refusal("", value.text());
  if (key == "unsupported") return Outcome::Unsupported(value.text());
  return Outcome::Crash(value.text());
}

}  // namespace

std::string EncodeHandshake(const Handshake& handshake) {
  return ToJson(Value::Map{{"protocol", kVersion},
                           {"version", handshake.info.version},
                           {"capabilities", handshake.info.capabilities},
                           {"tagged", handshake.accepts_tags}});
}

Handshake DecodeHandshake(std::string_view line) {
  const Value handshake = DecodeObject(line, "handshake");
  if (handshake["protocol"] != kVersion) {
    throw Error(std::format("the worker uses protocol {}, but lockstep supports only protocol {}",
                            ToJson(handshake["protocol"]), kVersion),
                std::format("set \"protocol\": {} in the handshake", kVersion));
  }
  if (!IsJsonRepresentable(handshake)) throw Error("the handshake is not valid UTF-8");
  if (!handshake["version"].As<std::string>())
    throw Error("the handshake has no \"version\" string", "add the engine's version");
  if (!IsOptionalStringList(handshake["capabilities"]))
    throw Error("the handshake's \"capabilities\" is not a list of strings");
  return {{.version = handshake["version"].text(), .capabilities = handshake["capabilities"].texts()},
          handshake["tagged"].is_true()};
}

std::string EncodeRequest(int64_t id, const Input& input, bool accepts_tags) {
  if (!accepts_tags) {
    return std::format(R"({{"id":{},"folder":{},"input":{}}})", id, ToJson(input.folder),
                       ToExactJson(input.fields));
  }
  const Value directory = input.folder;
  const Value files = input.files;
  // This avoids copying `input.fields`, which can be large.
  if (IsJsonRepresentable(input.fields) && IsJsonRepresentable(directory) && IsJsonRepresentable(files)) {
    return std::format(R"({{"id":{},"folder":{},"input":{},"files":{}}})", id, ToJson(directory),
                       ToJson(input.fields), ToJson(files));
  }
  return EncodeMessage(
      Value::Map{{"id", id}, {"folder", directory}, {"input", input.fields}, {"files", files}});
}

std::pair<int64_t, Input> DecodeRequest(std::string_view line) {
  const Value request = DecodeMessage(line, "request");
  return {static_cast<int64_t>(request["id"].number().value_or(0)),
          {request["input"], request["folder"].text(), request["files"].texts()}};
}

std::string EncodeReply(int64_t id, Outcome outcome) {
  Value reply =
      Value::Map{{"id", id}, {"phase", outcome.phase}, {"reason", outcome.reason}, {"rules", outcome.rules}};
  if (outcome.kind == Kind::kVerdict) reply.Set("verdict", outcome.verdict);
  if (outcome.kind == Kind::kValues) reply.Set("values", std::move(outcome.values));
  if (outcome.kind == Kind::kRefusal) reply.Set("error", outcome.reason);
  if (outcome.kind == Kind::kUnsupported) reply.Set("unsupported", outcome.reason);
  if (outcome.is_breakage()) reply.Set("crash", outcome.reason);
  if (!outcome.details.empty()) reply.Set("details", std::move(outcome.details));
  if (!outcome.trace.empty()) reply.Set("rule_results", EncodeTrace(outcome.trace));
  return EncodeMessage(reply);
}

Outcome DecodeReply(std::string_view line, int64_t expected_id) {
  Value reply = DecodeMessage(line, "reply");
  if (reply["id"] != expected_id) {
    throw Error(std::format("the reply to request {} has the id {}", expected_id, ToJson(reply["id"])),
                "reply to each request once, with its \"id\"");
  }
  std::vector<Outcome> outcomes;
  for (auto& [key, value] : *reply.As<Value::Map>()) {
    if (auto outcome = DecodeOutcomeField(key, value)) outcomes.push_back(std::move(*outcome));
  }
  if (outcomes.size() != 1) {
    throw Error(std::format("the reply contains {} outcomes: {}", outcomes.size(), TruncateMiddle(line, 200)),
                "set exactly one of verdict, value, values, error, unsupported and crash");
  }
  Outcome& outcome = outcomes.front();
  if (outcome.is_answer()) outcome.reason = reply["reason"].text();
  outcome.phase = reply["phase"].text();
  outcome.rules = reply["rules"].texts();
  outcome.details = reply["details"].map();
  outcome.trace = DecodeTrace(reply["rule_results"]);
  return std::move(outcome);
}

}  // namespace lockstep::protocol
