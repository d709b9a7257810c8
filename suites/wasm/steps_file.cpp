#include "suites/wasm/steps_file.h"

#include <algorithm>
#include <format>
#include <map>

#include "base/io/files.h"
#include "base/text/text.h"

namespace lockstep::wasm {
namespace {

constexpr const char* kEmptyModuleFileName = "empty.wasm";

// Serializes `value` in the JSON dialect of spectest-interp, whose only escape is \u for a single byte.
std::string ToSpectestJson(const Value& value) {
  std::vector<std::string> elements;
  for (const Value& item : value.list()) elements.push_back(ToSpectestJson(item));
  for (const auto& [key, item] : value.map())
    elements.push_back(ToSpectestJson(key) + ":" + ToSpectestJson(item));
  if (value.As<Value::List>()) return "[" + Join(elements, ",") + "]";
  if (value.As<Value::Map>()) return "{" + Join(elements, ",") + "}";
  if (!value.As<std::string>()) return ToJson(value);
  std::string text = "\"";
  for (const char byte : value.text()) {
    const auto code = static_cast<unsigned char>(byte);
    if (code < ' ' || byte == '"' || byte == '\\') {
      text += std::format("\\u{:04x}", code);
    } else {
      text += byte;
    }
  }
  return text + '"';
}

// spectest-interp requires the keys in this order.
Value MakeModuleCommand(int64_t step, const Value& name, const Value& filename) {
  Value command = Value::Map{{"type", "module"}, {"line", step}};
  if (!name.text().empty()) command.Set("name", name);
  command.Set("filename", filename);
  return command;
}

}  // namespace

void WriteStepsFile(const fs::path& directory, Value::List commands) {
  // After a module fails, spectest-interp aborts at a `register` of its name, and runs unnamed commands on
  // the previous module. An empty module of the same name, instantiated first, prevents both.
  bool needs_placeholder = std::ranges::any_of(
      commands, [](const Value& command) { return command["type"].text() == "register"; });
  std::map<std::string, Value> definition_files;
  std::string text;
  int64_t step = 0;
  for (Value& command : commands) {
    command.Set("line", ++step);
    text += '\n';
    if (IsModuleDefinition(command)) {
      definition_files[""] = definition_files[command["name"].text()] = command["filename"];
      continue;
    }
    if (command["type"].text() == "instance")
      command = MakeModuleCommand(step, command["instance"], definition_files[command["definition"].text()]);
    if (command["type"].text() == "module") {
      if (needs_placeholder)
        text += ToSpectestJson(MakeModuleCommand(step, command["name"], kEmptyModuleFileName)) + ',';
      needs_placeholder = true;
      definition_files[""] = definition_files[command["name"].text()] = command["filename"];
      command = MakeModuleCommand(step, command["name"], command["filename"]);
    }
    text += ToSpectestJson(command) + ',';
  }
  if (const size_t last_comma = text.rfind(','); last_comma != std::string::npos) text.erase(last_comma, 1);
  WriteFile(directory / kEmptyModuleFileName, std::string("\0asm\1\0\0\0", 8));
  WriteFile(directory / kStepsFileName,
            std::format("{{\"source_filename\":\"step\",\"commands\":[{}\n]}}", text));
}

bool IsModuleDefinition(const Value& command) {
  return command["type"].text() == "module" && command["definition"].text() == "true";
}

}  // namespace lockstep::wasm
