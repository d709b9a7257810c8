#include "suites/wasm/steps.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "base/text/text.h"
#include "lockstep/error.h"
#include "suites/wasm/steps_file.h"
#include "suites/wasm/values.h"

namespace lockstep::wasm {
namespace {

struct CommandType {
  // Empty if the command's action determines the operation.
  std::string op;
  std::string error_phase;
};

const CommandType& FindCommandType(const std::string& type) {
  static const std::map<std::string, CommandType> types = {
      {"module", {"instantiate", ""}},
      {"instance", {"instantiate", ""}},
      {"register", {"register", ""}},
      {"action", {"", ""}},
      {"assert_return", {"", ""}},
      {"assert_trap", {"", "trap"}},
      {"assert_exhaustion", {"", "exhaustion"}},
      {"assert_exception", {"", "exception"}},
      {"assert_malformed", {"compile", "compile"}},
      {"assert_invalid", {"compile", "compile"}},
      {"assert_unlinkable", {"instantiate", "link"}},
      {"assert_uninstantiable", {"instantiate", "trap"}}};
  if (const auto found = types.find(type); found != types.end()) return found->second;
  throw Error(std::format("unknown command type \"{}\"", type),
              FormatSuggestion(type, types | std::views::keys | std::ranges::to<std::vector>()));
}

template <typename T>
const T& GetRequiredMember(const Value& map, std::string_view key) {
  if (const T* value = map[key].As<T>()) return *value;
  throw Error(std::format("\"{}\" is missing or has the wrong type", key),
              "regenerate the file with wast2json");
}

template <typename T>
T FindModule(const std::map<std::string, T>& modules, const Value& name) {
  if (const auto found = modules.find(name.text()); found != modules.end()) return found->second;
  throw Error(name.text().empty() ? "no module is defined before this command"
                                  : std::format("module {} is not defined before this command", name.text()),
              "define the module first");
}

bool HasExpectedResults(const Step& step, const Value::List& results) {
  if (!step.accepts_any_result) return std::ranges::equal(step.expected_results, results, MatchesExpected);
  return results.size() == 1 && std::ranges::any_of(step.expected_results, [&](const Value& expected) {
           return MatchesExpected(expected, results.front());
         });
}

std::string FormatExpected(const Step& step) {
  if (!step.error_phase.empty()) return std::format("an engine error ({})", step.error_phase);
  if (!step.checks_results) return "success";
  return (step.accepts_any_result ? "one of " : "") + FormatValues(step.expected_results);
}

std::string FormatObserved(const Outcome& observed) {
  if (observed.kind == Outcome::Kind::kRefusal)
    return std::format("an engine error ({}): {}", observed.phase, observed.reason);
  return observed.values.empty() ? "success with no result" : FormatValues(observed.values);
}

}  // namespace

Step StepReader::Read(const Value& command) {
  const std::string& type = command["type"].text();
  const CommandType& kind = FindCommandType(type);
  Step step{.error_phase = kind.error_phase, .checks_results = type == "assert_return"};
  Value& fields = step.request.fields;
  fields = Value::Map{{"op", kind.op}, {"step", ++step_count_}};
  if (kind.op.empty()) {
    ReadAction(command, step);
  } else if (type == "register") {
    fields.Set("instance", FindModule(instances_, command["name"]));
    fields.Set("as", GetRequiredMember<std::string>(command, "as"));
  } else if (type == "instance") {
    fields.Set("file", FindModule(definitions_, command["definition"]));
    fields.Set("text", false);
    instances_[""] = instances_[command["instance"].text()] = step_count_;
  } else {
    fields.Set("file", (directory_ / GetRequiredMember<std::string>(command, "filename")).native());
    fields.Set("text", command["module_type"].text() == "text");
  }
  if (type != "module") return step;
  definitions_[""] = definitions_[command["name"].text()] = fields["file"].text();
  if (IsModuleDefinition(command)) {
    fields.Set("op", "compile");
    fields.Set("definition", true);
  } else {
    instances_[""] = instances_[command["name"].text()] = step_count_;
  }
  return step;
}

void StepReader::ReadAction(const Value& command, Step& step) const {
  const Value& action = command["action"];
  const std::string& op = action["type"].text();
  if (op != "invoke" && op != "get")
    throw Error(std::format("unknown action type \"{}\"", op), FormatSuggestion(op, {"invoke", "get"}));
  step.accepts_any_result = command.Find("either") != nullptr;
  const auto& results =
      GetRequiredMember<Value::List>(command, step.accepts_any_result ? "either" : "expected");
  Value::List types;
  for (const Value& result : results) {
    if (step.checks_results) ValidateExpected(result);
    if (!step.accepts_any_result || types.empty()) types.push_back(result["type"]);
  }
  if (step.checks_results) step.expected_results = results;
  Value::List arguments;
  for (const Value& argument : action["args"].list()) arguments.push_back(ConvertArgument(argument));

  Value& fields = step.request.fields;
  fields.Set("op", op);
  fields.Set("instance", FindModule(instances_, action["module"]));
  fields.Set("name", GetRequiredMember<std::string>(action, "field"));
  fields.Set("args", std::move(arguments));
  fields.Set("types", std::move(types));
}

Outcome EvaluateStep(const Step& step, Outcome observed) {
  const bool is_engine_error = observed.kind == Outcome::Kind::kRefusal;
  if (!is_engine_error && observed.kind != Outcome::Kind::kValues) return observed;
  const bool is_expected =
      step.error_phase.empty()
          ? !is_engine_error && (!step.checks_results || HasExpectedResults(step, observed.values))
          : is_engine_error && observed.phase == step.error_phase;
  if (is_expected) return Outcome::OfVerdict("PASS");
  return Outcome::OfVerdict(
      "FAIL", std::format("expected {}, got {}", FormatExpected(step), FormatObserved(observed)));
}

}  // namespace lockstep::wasm
