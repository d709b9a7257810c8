#include "suites/marked/settings.h"

#include <format>

#include "base/io/files.h"
#include "base/text/text.h"
#include "suites/expectation_parser.h"

namespace lockstep::marked {
namespace {

using Kind = Expectation::Kind;
using Type = FieldSchema::Type;

constexpr const char* kCompilePhase = "compile";

Expectation ReadMarkerExpectation(const YamlField& field, const std::string& default_verdict) {
  Expectation expectation = ParseExpectation(field, {.allow_error_phase = field.key() == "fail"})
                                .value_or(Expectation{.verdict = default_verdict});
  if (expectation.phase == kCompilePhase)
    field.AddError(R"("fail" cannot be {error: compile})",
                   "specify a later phase; @fail:parse marks compile errors");
  return expectation;
}

void ResolveExpectation(Expectation& expect, std::string_view key, const Location& where,
                        const InputSchema& schema) {
  if (expect.kind == Kind::kValues && !schema.returns_values) {
    throw Error(where, std::format("\"{}\" expects a value, but the engine returns only verdicts", key),
                "use one of: " + Join(schema.verdicts, ", "));
  }
  if (expect.kind != Kind::kVerdict) return;
  const std::string* verdict = schema.FindVerdict(expect.verdict);
  if (!verdict) {
    throw Error(where, std::format("\"{}\" is {}, which is not a verdict of the engine", key, expect.verdict),
                schema.verdicts.empty() ? std::format("write {}: {{value: X}}", key)
                                        : FormatSuggestion(expect.verdict, schema.verdicts));
  }
  expect.verdict = *verdict;
}

FieldSchema FindSourceField(const Settings& settings, const InputSchema& schema) {
  std::vector<std::string> names;
  for (const FieldSchema& field : schema.fields) {
    if (field.type == Type::kValue) continue;
    const bool is_file_field = field.type == Type::kFile || field.type == Type::kFiles;
    if (settings.source_field_name.empty() ? is_file_field : field.name == settings.source_field_name)
      return field;
    names.push_back(field.name);
  }
  if (settings.source_field_name.empty()) {
    throw Error(settings.where, "\"into\" is required, because the engine has no file field",
                "specify the field for the source text with into: " + Join(names, " or "));
  }
  throw Error(settings.where,
              std::format(R"("into" is "{}", which is not a text or file field of the engine)",
                          settings.source_field_name),
              FormatSuggestion(settings.source_field_name, names));
}

}  // namespace

const Expectation& Settings::GetExpectation(Tag tag) const {
  static const Expectation compile_error{.kind = Kind::kError, .phase = kCompilePhase};
  if (tag == Tag::kFailParse) return compile_error;
  return tag == Tag::kPass ? pass : fail;
}

Settings ReadSettings(const YamlField& map) {
  map.ValidateKeys({"files", "exclude", "comment", "indented", "into", "fields", "pass", "fail"});
  Settings settings{.where = map.location(),
                    .directory = fs::absolute(map.location().file).parent_path(),
                    .files = map.GetRequired("files", "\"*.EXTENSION\"").ReadStrings(),
                    .exclude = map["exclude"].ReadStrings(),
                    .syntax = {.indented = map["indented"].ReadBool()},
                    .source_field_name = map["into"].ReadString(),
                    .pass = ReadMarkerExpectation(map["pass"], "PASS"),
                    .fail = ReadMarkerExpectation(map["fail"], "FAIL")};
  if (map["comment"].is_present()) {
    settings.syntax.comment = Trim(map["comment"].ReadString());
    if (settings.syntax.comment.empty())
      map["comment"].AddError("\"comment\" is empty", "quote the comment prefix, as in comment: \"#\"");
  }
  for (const YamlField& entry : map["fields"].GetEntries()) settings.fields.Set(entry.key(), entry.ToValue());
  return settings;
}

FieldSchema ResolveSettings(Settings& settings, const InputSchema& schema) {
  ResolveExpectation(settings.pass, "pass", settings.where, schema);
  ResolveExpectation(settings.fail, "fail", settings.where, schema);
  FieldSchema field = FindSourceField(settings, schema);
  if (!field.is_list() && settings.fields.Find(field.name) != nullptr) {
    throw Error(settings.where, std::format(R"("fields" sets "{}", which is the source field)", field.name),
                R"(remove it from "fields", or select another field with "into")");
  }
  return field;
}

}  // namespace lockstep::marked
