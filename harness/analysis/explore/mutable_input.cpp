#include "harness/analysis/explore/mutable_input.h"

#include <algorithm>

#include "base/data/hjson.h"
#include "base/data/json.h"
#include "base/io/files.h"
#include "base/text/text.h"
#include "harness/analysis/explore/input_files.h"

namespace lockstep {
namespace {

Value ParseDocumentFile(const fs::path& file) {
  const std::string extension = ToLower(file.extension().native());
  const std::string text = ReadFile(file);
  if (extension == ".hjson") return ParseHjson(text);
  return IsOneOf(extension, {".yaml", ".yml"}) ? ParseYaml(text, file) : ParseJson(text);
}

}  // namespace

void ForEachStringField(Value& fields, const std::vector<std::string>& data_fields,
                        const std::function<void(std::string&)>& visit) {
  for (auto& [name, value] : *fields.As<Value::Map>()) {
    if (std::ranges::contains(data_fields, name)) continue;
    if (auto* text = value.As<std::string>()) visit(*text);
    for (size_t i = 0; i < value.list().size(); ++i) visit(*value.As<Value::List>()->at(i).As<std::string>());
  }
}

std::optional<MutableInput::Document> InputConverter::LoadDocument(const std::string& file,
                                                                   bool is_policy) const {
  try {
    auto [content, mutable_key] = reader_.extension().UnwrapDocument(ParseDocumentFile(file));
    return MutableInput::Document{std::make_shared<const Value>(std::move(content)), mutable_key, is_policy};
  } catch (const Error&) {
    return std::nullopt;
  }
}

MutableInput InputConverter::ToMutableInput(const Case& test) {
  MutableInput input{std::make_shared<const Case>(test), test.input.fields.map()};
  for (const auto& [name, value] : test.input.fields.map()) {
    const auto field = std::ranges::find(schema_.fields, name, &FieldSchema::name);
    if (field == schema_.fields.end() || field->type == FieldSchema::Type::kValue) {
      input.data_fields.push_back(name);
      continue;
    }
    const bool is_policy = name == schema_.policy_field;
    for (const std::string& file : field->is_list() ? value.texts() : std::vector{value.text()}) {
      if (!std::ranges::contains(test.input.files, file)) continue;
      if (is_policy) input.policy_references.merge(reader_.extension().ListWorkTreeReferences(file));
      if (!documents_.contains(file)) documents_[file] = LoadDocument(file, is_policy);
      if (const auto& document = documents_[file]) input.documents[file] = *document;
    }
  }
  return input;
}

// Using the suite reader guarantees that an exported case loads as exactly the input that was run.
Case InputConverter::ReadCase(const Case& origin, const Value& suite_fields, const std::string& directory) {
  Case test{.suite = origin.suite,
            .name = origin.name,
            .where = {origin.where.file},
            .expect = {.kind = Expectation::Kind::kSame},
            .optional = true,
            .timeout = origin.timeout};
  reader_.Read(suite_fields, directory, test);
  for (const std::string& requirement : origin.requirements) AppendUnique(test.requirements, requirement);
  return test;
}

std::optional<Case> InputConverter::ToCase(const MutableInput& input, const fs::path& directory) {
  const Value suite_fields = reader_.extension().ToSuiteFields(WriteModifiedFiles(input, directory));
  try {
    return ReadCase(*input.origin, suite_fields, input.origin->input.folder);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::pair<Case, Value> InputConverter::ExportCase(const MutableInput& input, const fs::path& directory) {
  Value suite_fields = reader_.extension().ToSuiteFields(WriteAllFiles(input, directory));
  Case test = ReadCase(*input.origin, suite_fields, directory);
  RemoveUnusedReferences(input, test.input.files, directory);
  return {std::move(test), std::move(suite_fields)};
}

}  // namespace lockstep
