#include "suites/input_schema.h"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

#include "base/io/files.h"
#include "base/text/text.h"
#include "base/text/unicode.h"

namespace lockstep {
namespace {

using Type = FieldSchema::Type;

std::string SuggestPathFix(const fs::path& path, const std::string& path_text) {
  if (path_text.contains("\\")) return "write paths with /, not \\";
  std::vector<std::string> names;
  for (const fs::path& sibling : ListDirectory(path.parent_path())) names.push_back(sibling.filename());
  return SuggestClosestName(path.filename().native(), names)
      .value_or("correct the path, which is relative to the directory of this file");
}

Value ReadField(const YamlField& field, const FieldSchema& schema, const std::string& directory,
                Input& input) {
  const auto read_item = [&](const YamlField& item) -> Value {
    const bool is_path = schema.type == Type::kFile || schema.type == Type::kFiles;
    if (!is_path || item.is_map() || item.is_list()) return item.ReadString();
    return AddInputFile(item, item.ReadString(), directory, input);
  };
  if (schema.type == Type::kValue) return field.ToValue();
  if (!schema.is_list()) return read_item(field);
  if (schema.type == Type::kTexts && std::ranges::any_of(field.ToValue().list(), &Value::is_null))
    field.AddError(std::format("\"{}\" has a null element", field.key()), "quote it, or remove it");
  Value::List items;
  for (const YamlField& item : field.GetItems()) items.push_back(read_item(item));
  return items;
}

}  // namespace

std::vector<std::string> InputSchema::GetFieldNames() const {
  return fields | std::views::transform(&FieldSchema::name) | std::ranges::to<std::vector>();
}

const std::string* InputSchema::FindVerdict(std::string_view name) const {
  const auto found = std::ranges::find(verdicts, ToUpper(name), ToUpper);
  return found == verdicts.end() ? nullptr : &*found;
}

const std::vector<std::string>& GetCommonCaseKeys() {
  static const std::vector<std::string> keys = {"name",    "expect", "reason",     "requires",
                                                "timeout", "tags",   "description"};
  return keys;
}

std::vector<FieldSchema> ReadFieldSchemas(const YamlField& map) {
  static const std::map<std::string, Type> types = {{"text", Type::kText},
                                                    {"texts", Type::kTexts},
                                                    {"file", Type::kFile},
                                                    {"files", Type::kFiles},
                                                    {"value", Type::kValue}};
  std::vector<FieldSchema> fields;
  for (const YamlField& entry : map.GetEntries()) {
    std::string name = entry.ReadString();
    const bool optional = name.ends_with('?');
    if (optional) name.pop_back();
    if (!types.contains(name)) {
      entry.AddError(std::format("unknown field type \"{}\"", name),
                     "use text, texts, file, files or value, followed by ? if the field is optional");
    }
    if (std::ranges::contains(GetCommonCaseKeys(), entry.key()) ||
        IsOneOf(entry.key(), {"program", "output", "args", "here"})) {
      entry.AddError(std::format("field name \"{}\" is reserved", entry.key()), "rename the field");
    }
    fields.push_back({entry.key(), types.contains(name) ? types.at(name) : Type::kText, !optional});
  }
  return fields;
}

Input ReadInput(const YamlField& item, const std::vector<FieldSchema>& fields, const std::string& directory) {
  Input input{.folder = directory};
  Value::Map values;
  for (const FieldSchema& schema : fields) {
    const YamlField field = item[schema.name];
    const bool is_given = schema.type == Type::kValue ? field.is_present() : !field.GetItems().empty();
    if (is_given) {
      values.emplace_back(schema.name, ReadField(field, schema, directory, input));
    } else if (schema.required) {
      item.GetRequired(schema.name, schema.is_list() ? "[...]" : "...");
    }
  }
  input.fields = std::move(values);
  return input;
}

std::string AddInputFile(const YamlField& field, const std::string& path, const std::string& directory,
                         Input& input) {
  const fs::path resolved = ResolvePath(directory, path);
  if (path.empty()) {
    field.AddError(std::format("\"{}\" has an empty path", field.key()), "specify a file path");
  } else if (access(resolved.c_str(), R_OK) != 0) {
    const int error_number = errno;
    field.AddError(
        error_number == ENOENT ? std::format("file \"{}\" does not exist", path)
                               : std::format("cannot read \"{}\": {}", path, FormatErrno(error_number)),
        error_number == ENOENT ? SuggestPathFix(resolved, path) : "check the path and its permissions");
  } else if (!IsUtf8(resolved.native())) {
    field.AddError(std::format("the absolute path of \"{}\" is not valid UTF-8", path),
                   "rename its directory");
  }
  input.files.push_back(resolved);
  return resolved;
}

}  // namespace lockstep
