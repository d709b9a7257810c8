#include "suites/case_reader.h"

#include <algorithm>
#include <format>
#include <unordered_map>

#include "base/text/duration.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "model/requirement.h"

namespace lockstep {

std::vector<std::string> ReadRequirements(const YamlField& list, const InputSchema& schema) {
  const auto parse_requirement = [&](const std::string& text) {
    return ParseRequirement(text, schema.capabilities);
  };
  std::vector<std::string> requirements;
  for (const YamlField& item : list.GetItems()) {
    if (const auto requirement = item.ParseWith(parse_requirement)) requirements.push_back(*requirement);
  }
  return requirements;
}

CaseReader::CaseReader(const FormatContext& context, const std::vector<std::string>& extra_keys,
                       std::string unknown_key_fix_suffix)
    : schema_(context.schema),
      input_reader_(context),
      expectation_forms_{.verdicts = schema_.verdicts,
                         .allow_values = schema_.returns_values,
                         .allow_error = true,
                         .allow_same = true},
      case_keys_(schema_.GetFieldNames()),
      ignored_keys_(context.ignored_keys),
      unknown_key_fix_suffix_(std::move(unknown_key_fix_suffix)),
      has_rejects_key_(schema_.returns_values && !IsCaseKey("rejects")) {
  if (has_rejects_key_) case_keys_.emplace_back("rejects");
  case_keys_.append_range(GetCommonCaseKeys());
  case_keys_.append_range(input_reader_.extension().GetCaseKeys());
  case_keys_.append_range(extra_keys);
  std::erase_if(ignored_keys_, [&](const std::string& key) { return key == "tests" || IsCaseKey(key); });
}

std::optional<Case> CaseReader::ReadCase(const YamlField& item, const std::string& directory) {
  for (const YamlField& entry : item.GetEntries()) {
    if (IsCaseKey(entry.key()) || IsIgnoredKey(entry.key())) continue;
    entry.AddRepeatedError(std::format("unknown key \"{}\"", entry.key()),
                           FormatSuggestion(entry.key(), case_keys_) + unknown_key_fix_suffix_);
  }
  if (!item.is_map()) return std::nullopt;
  Case test{.name = item.GetRequired("name", "CASE-NAME").ReadString(),
            .where = item.location(),
            .expect = ReadExpectation(item),
            .timeout = item["timeout"].ParseWith(ParseDuration),
            .tags = item["tags"].ReadStrings()};
  test.requirements = ReadRequirements(item["requires"], schema_);
  test.rejects_on_true = has_rejects_key_ && item["rejects"].ReadBool();
  input_reader_.Read(item, directory, test);
  return test;
}

std::vector<Case> CaseReader::ReadCases(const YamlField& list, const std::string& directory,
                                        const std::optional<YamlField>& rejects_default) {
  const bool rejects_on_true = has_rejects_key_ && rejects_default && rejects_default->ReadBool();
  std::unordered_map<std::string, int> lines_by_name;
  std::vector<Case> cases;
  for (const YamlField& item : list.GetItems()) {
    std::optional<Case> test = ReadCase(item, directory);
    if (!test) continue;
    if (rejects_on_true && !item["rejects"]) test->rejects_on_true = true;
    const auto [first, is_new] = lines_by_name.try_emplace(test->name, test->where.line);
    if (!is_new && !test->name.empty()) {
      item.AddError(
          std::format("duplicate case name \"{}\", first used on line {}", test->name, first->second),
          "rename one of the cases");
    }
    cases.push_back(*std::move(test));
  }
  return cases;
}

bool CaseReader::IsCaseKey(const std::string& key) const { return std::ranges::contains(case_keys_, key); }

bool CaseReader::IsIgnoredKey(const std::string& key) const {
  return key.starts_with("x-") || IsOneOf(key, {"description", "comment", "note", "notes"}) ||
         std::ranges::contains(ignored_keys_, key);
}

Expectation CaseReader::ReadExpectation(const YamlField& item) const {
  if (!item["expect"]) item.GetRequired("expect", Join(expectation_forms_.ListSyntax(), " or "));
  Expectation expectation = ParseExpectation(item["expect"], expectation_forms_).value_or(Expectation{});
  if (!item["reason"].is_present()) return expectation;
  expectation.reason = item.GetRequired("reason", "a substring of the engine's message").ReadString();
  if (!expectation.reason.empty() && CollapseWhitespace(expectation.reason).empty()) {
    item["reason"].AddError("\"reason\" contains only whitespace, so it matches any message",
                            "specify a substring of the engine's message");
  }
  return expectation;
}

}  // namespace lockstep
