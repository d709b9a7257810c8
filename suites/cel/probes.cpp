#include "suites/cel/probes.h"

#include <algorithm>
#include <format>

#include "base/data/yaml.h"
#include "base/io/files.h"
#include "base/text/text.h"
#include "suites/cel/call_syntax.h"
#include "suites/cel/textproto.h"

namespace lockstep::cel {
namespace {

// A YAML list represents a repeated field, and a key without a value represents an empty message.
ProtoField ConvertYamlToProto(const YamlField& field) {
  ProtoField message{field.key(), field.location(), field.is_map() || !field};
  if (!message.is_message) message.scalar = field.ReadString();
  if (!field.is_map()) return message;
  for (const YamlField& entry : field.GetEntries()) {
    const std::vector<YamlField> items = entry.is_list() ? entry.GetItems() : std::vector{entry};
    if (entry.is_list() && items.size() != entry.ToValue().list().size())
      entry.AddError(std::format("\"{}\" has an empty item", entry.key()),
                     "write null_type for the type of null");
    for (const YamlField& item : items) message.fields.push_back(ConvertYamlToProto(item));
  }
  return message;
}

const std::string& LookUpName(const ProtoField& field,
                              const std::map<std::string, std::string>& values_by_name) {
  std::vector<std::string> names;
  for (const auto& [name, value] : values_by_name) {
    if (ToLower(name) == ToLower(field.ReadString())) return value;
    names.push_back(name);
  }
  throw Error(field.where, std::format(R"("{}" cannot be "{}")", field.name, field.ReadString()),
              FormatSuggestion(field.ReadString(), names));
}

// Returns an empty string if `type` has no literal.
std::string GetDefaultArgument(const ProtoField& type, const DefaultArguments& defaults) {
  static const std::map<std::string, std::string> primitives = {{"BOOL", "bool"},     {"INT64", "int"},
                                                                {"UINT64", "uint"},   {"DOUBLE", "double"},
                                                                {"STRING", "string"}, {"BYTES", "bytes"}};
  static const std::map<std::string, std::string> well_known = {
      {"TIMESTAMP", "timestamp"}, {"DURATION", "duration"}, {"ANY", "dyn"}};
  static const std::map<std::string, std::string> other_types = {{"list_type", "list"}, {"map_type", "map"},
                                                                 {"type_param", "dyn"}, {"dyn", "dyn"},
                                                                 {"null", "null_type"}, {"type", "type"}};
  static const std::vector<std::string> kinds = {
      "primitive", "wrapper", "well_known",   "list_type",     "map_type", "type_param", "dyn",
      "null",      "type",    "message_type", "abstract_type", "function", "error"};
  if (!type.is_message) return LookUpName(type, defaults);
  type.ValidateFields(kinds);
  const ProtoField* kind = type.FindOneOf(kinds);
  if (!kind) return "";
  if (kind->name == "primitive" || kind->name == "wrapper") return defaults.at(LookUpName(*kind, primitives));
  if (kind->name == "well_known") return defaults.at(LookUpName(*kind, well_known));
  if (kind->name == "message_type") return IsIdentifier(kind->ReadString()) ? kind->ReadString() + "{}" : "";
  return other_types.contains(kind->name) ? defaults.at(other_types.at(kind->name)) : "";
}

std::vector<std::string> ReadArguments(const ProtoField& overload, const DefaultArguments& defaults) {
  std::vector<std::string> arguments;
  for (const ProtoField* type : overload.FindAll("params"))
    arguments.push_back(GetDefaultArgument(*type, defaults));
  const std::vector<const ProtoField*> explicit_arguments = overload.FindAll("arguments");
  if (!explicit_arguments.empty() && explicit_arguments.size() != arguments.size()) {
    throw Error(explicit_arguments.front()->where,
                std::format("\"arguments\" has {} for {}", FormatCount(explicit_arguments.size(), "argument"),
                            FormatCount(arguments.size(), "parameter")),
                "specify one expression for each item of \"params\"");
  }
  for (size_t i = 0; i < explicit_arguments.size(); ++i) arguments[i] = explicit_arguments[i]->ReadString();
  return arguments;
}

Probe MakeOverloadProbe(const std::string& function, const ProtoField& overload,
                        const DefaultArguments& defaults) {
  overload.ValidateFields(
      {"overload_id", "params", "type_params", "result_type", "is_instance_function", "doc", "arguments"});
  const std::string& id = overload.GetRequired("overload_id", "\"size_string\"").ReadString();
  Probe probe{function + "/" + id, overload.where, "overload:" + id};
  const std::vector<std::string> arguments = ReadArguments(overload, defaults);
  if (std::ranges::contains(arguments, "")) {
    probe.unsupported_reason = "a parameter type has no default value; add `arguments` to the overload";
    return probe;
  }
  static const Regex literal(R"(\A(?:false|0|0u|0\.0|b?""|\[\]|\{\}|null)\z)");
  for (const std::string& argument : arguments) {
    if (!literal.Matches(argument)) AppendUnique(probe.fallible_arguments, argument);
  }
  const ProtoField* is_member = overload.Find("is_instance_function");
  probe.expression = FormatCall(function, arguments, is_member != nullptr && is_member->ReadBool());
  if (probe.expression.empty())
    probe.unsupported_reason = std::format("CEL has no syntax for this call of {}", function);
  return probe;
}

void AddProbes(const ProtoField& declaration, const DefaultArguments& defaults, std::vector<Probe>& probes) {
  declaration.ValidateFields({"name", "ident", "function"});
  const std::string& name = declaration.GetRequired("name", "\"size\"").ReadString();
  const ProtoField* kind = declaration.FindOneOf({"ident", "function"});
  if (!kind) {
    throw Error(declaration.where, std::format("\"{}\" is neither an identifier nor a function", name),
                R"(add an "ident" or a "function" field)");
  }
  if (kind->name == "ident") {
    kind->ValidateFields({"type", "value", "doc"});
    Probe& probe = probes.emplace_back(Probe{name, declaration.where, "ident:" + name});
    if (IsIdentifier(name)) {
      probe.expression = name;
    } else {
      probe.unsupported_reason = std::format("{} is not a valid CEL identifier", name);
    }
    return;
  }
  kind->ValidateFields({"overloads", "doc"});
  if (kind->FindAll("overloads").empty())
    throw Error(kind->where, std::format("\"{}\" has no overloads", name), "add an \"overloads\" field");
  for (const ProtoField* overload : kind->FindAll("overloads"))
    probes.push_back(MakeOverloadProbe(name, *overload, defaults));
}

}  // namespace

// Timestamps and durations are built from strings, because many engines do not implement timestamp(int) and
// duration(int).
DefaultArguments GetDefaultArguments() {
  return {{"bool", "false"},
          {"int", "0"},
          {"uint", "0u"},
          {"double", "0.0"},
          {"string", R"("")"},
          {"bytes", R"(b"")"},
          {"timestamp", R"(timestamp("1970-01-01T00:00:00Z"))"},
          {"duration", R"(duration("0s"))"},
          {"list", "[]"},
          {"map", "{}"},
          {"dyn", "0"},
          {"null_type", "null"},
          {"type", "type"}};
}

std::vector<Probe> ReadProbes(const fs::path& file, const DefaultArguments& defaults,
                              Diagnostics& diagnostics) {
  const ProtoField env = ToLower(file.extension().native()) == ".textproto"
                             ? ParseTextproto(ReadFile(file), file)
                             : ConvertYamlToProto(YamlDocument(file, diagnostics).root());
  if (env.is_message) env.ValidateFields({"name", "decl"});
  if (env.FindAll("decl").empty())
    throw Error(env.where, "the file has no declarations", "add a \"decl\" field");
  std::vector<Probe> probes;
  for (const ProtoField* declaration : env.FindAll("decl")) {
    try {
      AddProbes(*declaration, defaults, probes);
    } catch (const Error& error) {
      for (const Fault& diagnostic : error.faults()) diagnostics.AddRepeated(diagnostic);
    }
  }
  return probes;
}

}  // namespace lockstep::cel
