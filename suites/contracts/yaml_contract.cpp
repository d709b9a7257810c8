#include "suites/contracts/yaml_contract.h"

#include <algorithm>
#include <format>
#include <map>

#include "base/text/template.h"
#include "base/text/text.h"

namespace lockstep::contracts {
namespace {

// kNullable: the key is required, but its value may be null.
enum class Presence { kRequired, kNullable, kOptional };

struct HookSchema {
  std::string name;
  Presence presence;
  /// In the order of the parameters of the Contract method.
  std::vector<std::string> placeholders;
  /// Whether the template must use every placeholder.
  bool needs_placeholders = true;
};

const std::vector<HookSchema>& GetHookSchemas() {
  using enum Presence;
  static const std::vector<HookSchema> schemas = {
      {"always-true", kRequired},
      {"fact-equals", kRequired, {"fact", "value"}},
      {"fact-value", kRequired, {"fact"}},
      {"fact-property", kRequired, {"fact", "property", "value"}},
      {"put-fact", kRequired, {"key", "fact"}},
      {"syntax-error", kRequired},
      {"assignment", kNullable, {"fact", "value"}},
      {"declare-variable", kNullable, {"name", "value"}},
      {"reassign-output", kNullable},
      {"unusable-fact-name", kNullable},
      {"missing-fact-property", kNullable, {"fact", "property", "value"}},
      {"property-assignment", kOptional, {"fact", "property", "value"}},
      {"condition-declaration", kOptional, {"name", "value"}},
      {"both-conditions", kOptional, {"first", "second"}},
      {"shared-state-equals", kOptional, {"name", "value"}, false},
      {"change-shared-state", kOptional, {"name", "value"}, false},
      {"declare-variable-then-fail", kOptional, {"name", "value"}},
      {"copy-through-variable", kOptional, {"key", "fact"}},
      {"put-fact-property", kOptional, {"key", "fact", "property"}},
      {"endless-action", kOptional},
      {"fail-with-fact", kOptional, {"fact"}},
      {"action-syntax-error", kOptional},
      {"put-variable", kOptional, {"key", "name"}},
      {"variable-equals", kOptional, {"name", "value"}}};
  return schemas;
}

Template ParseHook(const HookSchema& schema, const std::string& text) {
  if (Trim(text).empty())
    throw Error(std::format("hook \"{}\" is blank", schema.name), "specify its source text");
  Template hook(text, schema.placeholders);
  for (const std::string& name : schema.placeholders) {
    if (!schema.needs_placeholders || hook.HasPlaceholder(name)) continue;
    throw Error(std::format("hook \"{}\" does not use {{{}}}", schema.name, name),
                std::format("write {{{}}} where the {} belongs", name, name));
  }
  return hook;
}

class YamlContract : public Contract {
 public:
  explicit YamlContract(const YamlField& root)
      : language_(root.GetRequired("language", "NAME").ReadString()),
        usable_names_(root["usable-fact-names"].ReadStrings()),
        compares_by_value_(root["compares-whole-numbers-by-value"].ReadBool(true)),
        variables_persist_(root["action-variables-last-the-run"].ReadBool()),
        converts_numbers_(root["converts-output-numbers"].ReadBool()),
        setup_(root["setup"].ToValue()) {
    std::vector<std::string> keys = {"language",
                                     "usable-fact-names",
                                     "compares-whole-numbers-by-value",
                                     "action-variables-last-the-run",
                                     "converts-output-numbers",
                                     "setup"};
    for (const HookSchema& schema : GetHookSchemas()) {
      keys.push_back(schema.name);
      ReadHook(root, schema);
    }
    root.ValidateKeys(keys);
  }

  std::string Language() const override { return language_; }
  std::string AlwaysTrue() const override { return RenderRequiredHook("always-true"); }
  std::string FactEquals(Name fact, int value) const override {
    return RenderRequiredHook("fact-equals", fact, value);
  }
  std::string FactValue(Name fact) const override { return RenderRequiredHook("fact-value", fact); }
  std::string FactProperty(Name fact, Name property, int value) const override {
    return RenderRequiredHook("fact-property", fact, property, value);
  }
  std::string SyntaxError() const override { return RenderRequiredHook("syntax-error"); }
  Hook Assignment(Name fact, int value) const override { return RenderHook("assignment", fact, value); }
  Hook MissingFactProperty(Name fact, Name property, int value) const override {
    return RenderHook("missing-fact-property", fact, property, value);
  }
  Hook PropertyAssignment(Name fact, Name property, int value) const override {
    return RenderHook("property-assignment", fact, property, value);
  }
  Hook ConditionDeclaration(Name name, int value) const override {
    return RenderHook("condition-declaration", name, value);
  }
  Hook BothConditions(Name first, Name second) const override {
    return RenderHook("both-conditions", first, second);
  }
  Hook SharedStateEquals(Name name, int value) const override {
    return RenderHook("shared-state-equals", name, value);
  }
  std::string VariableEquals(Name name, int value) const override {
    return RenderHook("variable-equals", name, value).value_or(Contract::VariableEquals(name, value));
  }

  std::string PutFact(Name key, Name fact) const override {
    return RenderRequiredHook("put-fact", key, fact);
  }
  Hook DeclareVariable(Name name, int value) const override {
    return RenderHook("declare-variable", name, value);
  }
  Hook ReassignOutput() const override { return RenderHook("reassign-output"); }
  Hook DeclareVariableThenFail(Name name, int value) const override {
    return RenderHook("declare-variable-then-fail", name, value);
  }
  Hook CopyThroughVariable(Name key, Name fact) const override {
    return RenderHook("copy-through-variable", key, fact);
  }
  Hook PutFactProperty(Name key, Name fact, Name property) const override {
    return RenderHook("put-fact-property", key, fact, property);
  }
  Hook ChangeSharedState(Name name, int value) const override {
    return RenderHook("change-shared-state", name, value);
  }
  Hook EndlessAction() const override { return RenderHook("endless-action"); }
  Hook FailWithFact(Name fact) const override { return RenderHook("fail-with-fact", fact); }
  std::string ActionSyntaxError() const override {
    return RenderHook("action-syntax-error").value_or(Contract::ActionSyntaxError());
  }
  std::string PutVariable(Name key, Name name) const override {
    return RenderHook("put-variable", key, name).value_or(Contract::PutVariable(key, name));
  }

  Hook UnusableFactName() const override { return RenderHook("unusable-fact-name"); }
  std::vector<std::string> UsableFactNames() const override { return usable_names_; }
  bool ComparesWholeNumbersByValue() const override { return compares_by_value_; }
  bool ActionVariablesLastTheRun() const override { return variables_persist_; }
  bool ConvertsOutputNumbers() const override { return converts_numbers_; }
  Value Setup() const override { return setup_; }

 private:
  void ReadHook(const YamlField& root, const HookSchema& schema) {
    const YamlField field = root[schema.name];
    if ((schema.presence == Presence::kRequired && !field) ||
        (schema.presence == Presence::kNullable && !field.is_present())) {
      field.AddError(
          std::format("hook \"{}\" is missing", schema.name),
          std::format("write {}: SOURCE{}", schema.name,
                      schema.presence == Presence::kNullable ? ", or null if the language has none" : ""));
    }
    if (const auto hook = field.ParseWith([&](const std::string& text) { return ParseHook(schema, text); }))
      templates_[schema.name] = *hook;
  }

  Hook RenderHook(const std::string& name, const auto&... arguments) const {
    const auto hook = templates_.find(name);
    if (hook == templates_.end()) return std::nullopt;
    const std::vector<std::string> argument_texts = {std::format("{}", arguments)...};
    const HookSchema& schema = *std::ranges::find(GetHookSchemas(), name, &HookSchema::name);
    Placeholders values;
    for (size_t i = 0; i < argument_texts.size(); ++i) values[schema.placeholders[i]] = argument_texts[i];
    return hook->second.Fill(values);
  }

  std::string RenderRequiredHook(const std::string& name, const auto&... arguments) const {
    return RenderHook(name, arguments...).value_or("");
  }

  std::string language_;
  std::vector<std::string> usable_names_;
  bool compares_by_value_;
  bool variables_persist_;
  bool converts_numbers_;
  Value setup_;
  std::map<std::string, Template> templates_;
};

}  // namespace

std::shared_ptr<const Contract> ReadContract(const YamlField& root) {
  return std::make_shared<YamlContract>(root);
}

}  // namespace lockstep::contracts
