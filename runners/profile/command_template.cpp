#include "runners/profile/command_template.h"

#include <algorithm>
#include <cctype>
#include <format>

#include "base/data/json.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

using Placeholder = Template::Placeholder;

const Value* FindPlaceholderValue(const CallValues& values, const std::string& name) {
  const Value* field = values.fields.Find(name);
  return field ? field : values.placeholders.Find(name);
}

bool IsSerialized(const Placeholder& placeholder) {
  return IsOneOf(placeholder.format, {"json", "json5", "yaml"});
}

// Returns a string or bytes unchanged, and any other `value` as JSON.
std::string FormatArgument(const Value& value) {
  if (const auto* bytes = value.As<Value::Bytes>()) return bytes->data;
  return value.As<std::string>() || value.As<Value::Timestamp>() ? value.text() : ToExactJson(value, true);
}

std::string FormatFileUrl(const std::filesystem::path& path) {
  std::string url = "file://";
  for (const unsigned char c : path.native()) {
    const bool is_unreserved =
        (c < 0x80 && std::isalnum(c) != 0) || std::string_view("/-._~").contains(static_cast<char>(c));
    url += is_unreserved ? std::string(1, static_cast<char>(c)) : std::format("%{:02X}", c);
  }
  return url;
}

// Returns how often `arguments` are expanded: 0 if a value is absent, the size of the shortest list, or
// else 1.
size_t CountExpansions(const std::vector<Template>& arguments, const CallValues& values) {
  size_t count = SIZE_MAX;
  for (const Template& argument : arguments) {
    for (const Placeholder& placeholder : argument.placeholders()) {
      const Value* value = FindPlaceholderValue(values, placeholder.name);
      if (!value) return 0;
      if (value->As<Value::List>() && !IsSerialized(placeholder))
        count = std::min(count, value->list().size());
    }
  }
  return count == SIZE_MAX ? 1 : count;
}

std::string ExpandArgument(const Template& argument, const CallValues& values, size_t index) {
  return argument.Expand([&](const Placeholder& placeholder) {
    const Value& field = *FindPlaceholderValue(values, placeholder.name);
    if (placeholder.format == "yaml") return ToFlowYaml(field);
    if (IsSerialized(placeholder)) return ToExactJson(field, placeholder.format == "json5");
    const std::string text = FormatArgument(field.As<Value::List>() ? field.list()[index] : field);
    if (placeholder.format == "url") return FormatFileUrl(std::filesystem::path(values.directory) / text);
    if (placeholder.format == "relative")
      return ("." / std::filesystem::path(text).lexically_proximate(values.directory)).string();
    const bool needs_quotes =
        placeholder.format == "csv" && (text.empty() || text.find_first_of(",\"\r\n") != std::string::npos);
    return needs_quotes ? '"' + ReplaceAll(text, "\"", "\"\"") + '"' : text;
  });
}

}  // namespace

Value MakeProgramPlaceholders(const std::string& program, const std::vector<std::string>& args,
                              const std::filesystem::path& profile_directory) {
  return Value::Map{{"program", program}, {"args", args}, {"here", profile_directory.string()}};
}

Template ReadCallTemplate(const YamlField& field, std::vector<std::string> fields) {
  fields.insert(fields.end(), {"program", "args", "here", "output"});
  const auto parse_template = [&](const std::string& text) {
    return Template(text, fields, {"json", "json5", "yaml", "csv", "relative", "url"});
  };
  return field.ParseWith(parse_template).value_or(Template());
}

std::string ExpandStdinTemplate(const Template& text, const CallValues& values) {
  std::vector<std::string> lines(CountExpansions({text}, values));
  for (size_t i = 0; i < lines.size(); ++i) lines[i] = ExpandArgument(text, values, i);
  return Join(lines, "\n");
}

CommandTemplate::CommandTemplate(const YamlField& list, const std::vector<std::string>& fields,
                                 const std::vector<std::string>& capabilities) {
  const auto add_item = [&](const YamlField& arguments, Item item) {
    for (const YamlField& argument : arguments.GetItems())
      item.arguments.push_back(ReadCallTemplate(argument, fields));
    for (const Template& argument : item.arguments) RecordValueFields(argument);
    items_.push_back(std::move(item));
  };
  std::vector<std::string> conditions = fields;
  conditions.insert(conditions.end(), capabilities.begin(), capabilities.end());
  for (const YamlField& item : list.ReadArguments()) {
    if (!item.is_map()) {
      add_item(item, {});
    } else if (!item["if"].is_present()) {
      item.AddError("YAML parses this argument as a map", "quote an argument that starts with {");
    } else {
      item.ValidateKeys({"if", "matches", "then", "else"});
      const std::string name = item["if"].ReadString();
      if (!std::ranges::contains(conditions, name))
        item.AddError(std::format(R"("if" names "{}", which is neither a field nor a capability)", name),
                      FormatSuggestion(name, conditions));
      Item branch{.condition = name,
                  .is_capability_condition = !std::ranges::contains(fields, name),
                  .pattern = ReadRegex(item["matches"])};
      if (branch.pattern && branch.is_capability_condition)
        item.AddError(std::format(R"("matches" needs a field, but "{}" is not one)", name), "remove the key");
      add_item(item["then"], branch);
      branch.negated = true;
      add_item(item["else"], branch);
    }
  }
  if (!list) return;
  if (!Uses("program")) items_.insert(items_.begin(), {.arguments = {Template("{program}", {"program"})}});
  if (!Uses("args")) items_.push_back({.arguments = {Template("{args}", {"args"})}});
}

void CommandTemplate::RecordValueFields(const Template& text) {
  for (const Placeholder& placeholder : text.placeholders()) AppendUnique(value_fields_, placeholder.name);
}

bool CommandTemplate::Item::Uses(const std::string& name) const {
  return condition == name || std::ranges::any_of(arguments, [&](const Template& argument) {
           return argument.HasPlaceholder(name);
         });
}

bool CommandTemplate::Uses(const std::string& name) const {
  return std::ranges::any_of(items_, [&](const Item& item) { return item.Uses(name); });
}

bool CommandTemplate::UsesWithCapabilities(const std::string& name,
                                           const std::vector<std::string>& capabilities) const {
  return std::ranges::any_of(items_, [&](const Item& item) {
    const bool is_omitted =
        item.is_capability_condition && std::ranges::contains(capabilities, item.condition) == item.negated;
    return !is_omitted && item.Uses(name);
  });
}

std::vector<std::string> CommandTemplate::Expand(const CallValues& values) const {
  std::vector<std::string> argv;
  for (const Item& item : items_) {
    const Value* field = values.fields.Find(item.condition);
    if (field && item.pattern && !item.pattern->Matches(field->text())) field = nullptr;
    const bool is_true =
        item.condition.empty() ||
        (field && (*field != false || std::ranges::contains(value_fields_, item.condition))) ||
        std::ranges::contains(values.capabilities, item.condition);
    const size_t count = is_true == item.negated ? 0 : CountExpansions(item.arguments, values);
    for (size_t i = 0; i < count; ++i) {
      for (const Template& argument : item.arguments) argv.push_back(ExpandArgument(argument, values, i));
    }
  }
  return argv;
}

}  // namespace lockstep
