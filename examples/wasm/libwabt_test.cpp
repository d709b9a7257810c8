// Runs the .wast files in this directory on an interpreter that is linked in as head, beside a released
// binary. The requests that it handles are described in docs/reference/wasm.md.
#include <lockstep/gtest.h>
#include <lockstep/library.h>

#include "interpreter.h"

namespace {

using backend::Bits;
using lockstep::Outcome;
using lockstep::Value;

Bits ToBits(const Value& value) {
  const std::string& type = value["type"].text();
  const Value& bits = value["value"];
  if (type == "v128") return {type, std::stoull(bits.list()[0].text()), std::stoull(bits.list()[1].text())};
  if (type.ends_with("ref")) return {type, bits == "null" ? 0 : std::stoull(bits.text()) + 1};
  return {type, std::stoull(bits.text())};
}

Value ToValue(const Bits& bits) {
  Value value = std::to_string(bits.low);
  if (bits.type == "v128") value = Value::List{value, std::to_string(bits.high)};
  if (bits.type.ends_with("ref")) value = bits.low == 0 ? "null" : std::to_string(bits.low - 1);
  return Value::Map{{"type", bits.type}, {"value", value}};
}

Value::List HandleRequest(const Value& request) {
  static std::unique_ptr<backend::Interpreter> interpreter;
  const std::string& op = request["op"].text();
  const auto get_integer = [&](const char* key) { return *request[key].As<int64_t>(); };
  if (op == "begin") interpreter = backend::MakeInterpreter(request["proposals"].texts());
  if (op == "compile") interpreter->Compile(request["file"].text(), request["text"].is_true());
  if (op == "instantiate") interpreter->Instantiate(request["file"].text(), get_integer("step"));
  if (op == "register") interpreter->Register(get_integer("instance"), request["as"].text());
  if (op != "invoke" && op != "get") return {};

  std::vector<Bits> arguments;
  for (const Value& argument : request["args"].list()) arguments.push_back(ToBits(argument));
  Value::List results;
  for (const Bits& result :
       interpreter->InvokeExport(get_integer("instance"), request["name"].text(), arguments))
    results.push_back(ToValue(result));
  return results;
}

Outcome RunRequest(const lockstep::Input& input) {
  try {
    return Outcome::OfValues(HandleRequest(input.fields));
  } catch (const backend::EngineError& error) {
    return Outcome::Refusal(error.phase, error.reason);
  }
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  lockstep::RegisterLibrary({.engine = "wabt",
                             .run = RunRequest,
                             .version = backend::GetVersion(),
                             .capabilities = {"exceptions", "memory64", "tail-call"}});
  return lockstep::RunAllTestsWithRunners(".", {"head", "1.0.40"});
}
