#include "engines/ampel/context.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "base/io/files.h"
#include "base/text/text.h"
#include "suites/input_schema.h"

namespace lockstep::ampel {
namespace {

// Go decodes every JSON number as a double, which is observable if a policy converts it to a string.
void ConvertNumbersToDouble(Value& value) {
  if (const auto number = value.number()) {
    if (std::isinf(*number))
      throw Error(
          std::format("the context value {} is out of range for a double", TruncateMiddle(ToJson(value), 60)),
          "quote it");
    value = *number;
  }
  if (auto* list = value.As<Value::List>()) std::ranges::for_each(*list, ConvertNumbersToDouble);
  if (auto* map = value.As<Value::Map>()) {
    for (auto& entry : *map) ConvertNumbersToDouble(entry.second);
  }
}

Value ReadContextFile(const fs::path& file) {
  const std::string extension = ToLower(file.extension().native());
  Value context;
  if (extension == ".json") {
    context = ParseJson(ReadFile(file), file);
    ConvertNumbersToDouble(context);
  } else if (extension == ".yaml" || extension == ".yml") {
    context = ParseYaml(ReadFile(file), file);
  } else {
    throw Error(std::format("context-files: {} has an unsupported file extension", file.filename().string()),
                "use .json, .yaml or .yml");
  }
  if (!context.As<Value::Map>())
    throw Error({file, 1}, "a context file must contain a map", "write NAME: VALUE on each line");
  return context;
}

}  // namespace

Value ContextBuilder::MergeContext(const YamlField& item, const std::string& directory, Input& input) {
  Value inline_values;
  for (const YamlField& entry : item["context"].GetItems()) {
    if (entry.is_map() && (entry["name"].is_present() || entry["value"].is_present())) {
      entry.ValidateKeys({"name", "value"});
      inline_values.Set(entry.GetRequired("name", "NAME").ReadString(), entry["value"].ToValue());
    } else {
      entry.AddError("each item of \"context\" must have a name and a value",
                     "write - {name: NAME, value: VALUE}");
    }
  }
  Value::Map merged = inline_values.map();
  std::set<std::string> names;
  for (const auto& entry : merged) names.insert(entry.first);
  for (const YamlField& entry : item["context-files"].GetItems()) {
    const YamlField path =
        entry.is_map() && entry.ValidateKeys({"path"}) ? entry.GetRequired("path", "FILE") : entry;
    if (!path) continue;
    for (const auto& value :
         LoadContextFile(path, AddInputFile(path, path.ReadString(), directory, input)).map()) {
      if (names.insert(value.first).second) merged.push_back(value);
    }
  }
  return merged;
}

const Value& ContextBuilder::LoadContextFile(const YamlField& entry, const std::string& file) {
  const auto [cached, is_new] = contexts_by_file_.try_emplace(file);
  try {
    if (is_new && (IsFile(file) || IsDirectory(file))) cached->second = ReadContextFile(file);
  } catch (const Error& error) {
    entry.AddError(error);
  }
  return cached->second;
}

bool ContainsTimestamp(const Value& value) {
  return value.As<Value::Timestamp>() || std::ranges::any_of(value.list(), ContainsTimestamp) ||
         std::ranges::any_of(value.map(), ContainsTimestamp, &Value::Map::value_type::second);
}

}  // namespace lockstep::ampel
