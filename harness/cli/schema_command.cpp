#include "harness/cli/schema_command.h"

#include <format>

#include "base/data/json.h"
#include "base/text/text.h"
#include "harness/cli/commands.h"
#include "harness/config/config.h"
#include "harness/embedded.h"
#include "harness/report/terminal.h"

namespace lockstep::commands {
namespace {

Value MakeReference(const std::string& name) { return Value::Map{{"$ref", "#/definitions/" + name}}; }

}  // namespace

std::string GetPublishedSchema(const std::string& kind) {
  return std::string(GetEmbeddedFiles().at(std::format("../schemas/{}.schema.json", kind)));
}

std::string MakeSuiteSchema(const Profile& profile) {
  if (profile.extension && !profile.extension->suite_schema.empty())
    return std::string(profile.extension->suite_schema);
  Value schema = ParseJson(GetPublishedSchema("suite"));
  Value definitions = schema["definitions"];
  Value case_schema = definitions["case"];

  Value properties;
  for (const std::string& key : GetCommonCaseKeys()) properties.Set(key, case_schema["properties"][key]);
  if (profile.schema.returns_values) properties.Set("rejects", definitions["rejects"]);
  std::vector<std::string> required = {"name", "expect"};
  for (const FieldSchema& field : profile.schema.fields) {
    properties.Set(field.name, field.type == FieldSchema::Type::kValue
                                   ? Value::Map{}
                                   : MakeReference(field.is_list() ? "texts" : "text"));
    if (field.required) required.push_back(field.name);
  }
  std::vector<std::string> keywords;
  for (const std::vector<std::string>& group : {profile.schema.verdicts, {"ERROR", "SAME"}}) {
    for (const std::string& keyword : group)
      keywords.insert(keywords.end(), {ToUpper(keyword), ToLower(keyword)});
  }
  Value::List expectations = {Value::Map{{"enum", keywords}}};
  if (profile.schema.returns_values) expectations.push_back(MakeReference("results"));
  properties.Set("expect", Value::Map{{"anyOf", expectations}});

  std::erase_if(*case_schema.As<Value::Map>(), [](const auto& entry) { return entry.first == "anyOf"; });
  case_schema.Set("properties", properties);
  case_schema.Set("required", required);
  definitions.Set("case", case_schema);
  schema.Set("definitions", definitions);
  return ToIndentedJson(schema, 4) + "\n";
}

int RunSchemaCommand(const std::string& kind, const std::string& directory, const Options& options) {
  WriteToStdout(kind == "suite" ? MakeSuiteSchema(LoadConfig(directory, options).profile())
                                : GetPublishedSchema(kind));
  return kExitOk;
}

}  // namespace lockstep::commands
