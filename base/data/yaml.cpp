#include "base/data/yaml.h"

#include <algorithm>
#include <format>

#include "base/data/yaml_value.h"
#include "base/io/files.h"
#include "base/text/text.h"

namespace lockstep {

YamlDocument::YamlDocument(const fs::path& file, Diagnostics& diagnostics)
    : YamlDocument(ReadFile(file), file, diagnostics) {}

YamlDocument::YamlDocument(std::string text, std::string file, Diagnostics& diagnostics)
    : file_(std::move(file)), tree_(ParseYamlTree(std::move(text), file_)), diagnostics_(diagnostics) {}

void YamlDocument::IgnoreKeys(std::vector<std::string> keys, std::string fix_suffix) {
  ignored_keys_ = std::move(keys);
  unknown_key_fix_suffix_ = std::move(fix_suffix);
}

Location YamlField::location() const { return {document_->file_, line_}; }

YamlField YamlField::operator[](std::string_view key) const {
  if (is_map()) {
    for (const YamlNode::Child& child : node_->children) {
      if (child.key == key) return {*document_, child.node, child.key, child.line};
    }
  }
  return {*document_, nullptr, std::string(key), line_};
}

YamlField YamlField::GetRequired(std::string_view key, std::string_view example) const {
  YamlField field = (*this)[key];
  const bool empty = !field || (field.node_->children.empty() && field.node_->text.empty());
  if (empty) {
    field.AddError(std::format("\"{}\" is {}", key, field.is_present() ? "empty" : "missing"),
                   std::format("write {}: {}", key, example));
    field.node_ = nullptr;
  }
  return field;
}

bool YamlField::ValidateKeys(const std::vector<std::string>& known_keys) const {
  for (const YamlField& entry : GetEntries()) {
    const std::string& name = entry.key();
    if (std::ranges::contains(known_keys, name) || std::ranges::contains(document_->ignored_keys_, name))
      continue;
    entry.AddRepeatedError(std::format("unknown key \"{}\"", name),
                           FormatSuggestion(name, known_keys) + document_->unknown_key_fix_suffix_);
  }
  return is_map();
}

bool YamlField::ValidateScalar() const {
  if (!is_map() && !is_list()) return true;
  AddTypeError("a string", "write one value, in quotes if it starts with [ or { or contains \": \"");
  return false;
}

std::string YamlField::ReadString() const { return *this && ValidateScalar() ? node_->text : ""; }

bool YamlField::ReadBool(bool default_value) const {
  const auto parse = [&](const std::string& text) {
    const std::string keyword = ToLower(text);
    if (IsOneOf(keyword, {"true", "yes", "on"})) return true;
    if (IsOneOf(keyword, {"false", "no", "off"})) return false;
    throw Error(std::format(R"("{}" cannot be "{}")", key_, text), "write true or false");
  };
  return ParseWith(parse).value_or(default_value);
}

std::optional<int64_t> YamlField::ReadInteger() const {
  return ParseWith([&](const std::string& text) {
    if (const auto number = ParseInteger(text)) return *number;
    throw Error(std::format(R"("{}" cannot be "{}")", key_, text), "write an integer");
  });
}

std::vector<YamlField> YamlField::GetItems() const {
  if (!is_list()) return *this ? std::vector{*this} : std::vector<YamlField>{};
  std::vector<YamlField> items;
  items.reserve(node_->children.size());
  for (const YamlNode::Child& child : node_->children) {
    if (child.node->kind != YamlNode::Kind::kNull)
      items.push_back({*document_, child.node, key_, child.line});
  }
  return items;
}

std::vector<std::string> YamlField::ReadStrings() const {
  std::vector<std::string> strings;
  for (const YamlField& item : GetItems()) strings.push_back(item.ReadString());
  return strings;
}

std::vector<YamlField> YamlField::ReadArguments() const {
  if (*this && !is_list()) {
    AddError("a command must be a list of arguments, because it is not run by a shell",
             "write it like [tool, --flag, value]");
    return {};
  }
  return GetItems();
}

std::vector<YamlField> YamlField::GetEntries() const {
  std::vector<YamlField> entries;
  if (is_map()) {
    entries.reserve(node_->children.size());
    for (const YamlNode::Child& child : node_->children) {
      entries.push_back({*document_, child.node, child.key, child.line});
    }
  } else if (*this) {
    AddTypeError("a map", "write `key: value` lines, with a space after each colon");
  }
  return entries;
}

Value YamlField::ToValue() const {
  try {
    return node_ ? lockstep::ToValue(*node_) : Value();
  } catch (const Error& error) {
    AddError(error);
    return {};
  }
}

void YamlField::AddError(std::string message, std::string fix) const {
  document_->diagnostics_.Add(Fault{location(), std::move(message), std::move(fix)});
}

void YamlField::AddError(const Error& error) const { document_->diagnostics_.Add(error, location()); }

void YamlField::AddRepeatedError(std::string message, std::string fix) const {
  document_->diagnostics_.AddRepeated({location(), std::move(message), std::move(fix)});
}

Value ParseYaml(std::string text, const std::string& file) {
  Diagnostics diagnostics;
  Value value = YamlDocument(std::move(text), file, diagnostics).root().ToValue();
  diagnostics.ThrowIfAny();
  return value;
}

std::optional<Regex> ReadRegex(const YamlField& field) {
  return field.ParseWith([](const std::string& text) { return Regex(text); });
}

void YamlField::AddTypeError(std::string_view expected_type, std::string fix) const {
  std::string_view actual_type = is_map() ? "a map" : "a string";
  if (is_list()) actual_type = "a list";
  const std::string context = key_.empty() ? "in this file" : std::format("under \"{}\"", key_);
  AddError(std::format("expected {} {}, but found {}", expected_type, context, actual_type), std::move(fix));
}

}  // namespace lockstep
