#include "runners/profile/outcome_rules.h"

#include <algorithm>
#include <format>

#include "base/text/text.h"
#include "base/text/unicode.h"
#include "model/inexpressible.h"

namespace lockstep {
namespace {

std::optional<Selector> ReadSelector(const YamlField& field) {
  return field.ParseWith([](const std::string& text) { return Selector(text); });
}

Value MakeTextValue(std::string text) {
  if (IsUtf8(text)) return text;
  return Value::Bytes{std::move(text)};
}

// Returns the lines of `text` before the one in which `reason` starts.
std::string GetLinesBeforeReason(const std::string& text, const std::string& reason) {
  const size_t offset = text.rfind(reason);
  if (reason.empty() || offset == std::string::npos) return "";
  return text.substr(0, text.rfind('\n', offset) + 1);
}

}  // namespace

OutcomeRules::OutcomeRules(const YamlField& list) {
  for (const YamlField& item : list.GetItems()) {
    if (item.ValidateKeys(
            {"exit", "match", "verdict", "value", "text", "error", "unsupported", "reason", "details"})) {
      rules_.push_back(ReadRule(item));
    }
  }
}

OutcomeRules::Rule OutcomeRules::ReadRule(const YamlField& item) {
  using Result = Rule::Result;
  Rule rule{.reason = ReadSelector(item["reason"])};
  for (const YamlField& status : item.GetRequired("exit", "0").GetItems()) {
    if (status.ToValue() != "any") {
      rule.exit_statuses.push_back(static_cast<int>(status.ReadInteger().value_or(0)));
      continue;
    }
    for (int code = 0; code <= UINT8_MAX; ++code) rule.exit_statuses.push_back(code);
  }
  for (const YamlField& entry : item["match"].GetEntries()) {
    try {
      rule.matches.emplace_back(Selector(entry.key()), Regex(entry.ReadString()));
    } catch (const Error& error) {
      entry.AddError(error);
    }
  }
  for (const YamlField& entry : item["details"].GetEntries()) {
    if (auto selector = ReadSelector(entry)) rule.details.emplace_back(entry.key(), *std::move(selector));
  }
  int result_count = 0;
  for (const auto& [key, result] : {std::pair{"verdict", Result::kVerdict},
                                    {"value", Result::kValue},
                                    {"text", Result::kText},
                                    {"error", Result::kError},
                                    {"unsupported", Result::kUnsupported}}) {
    if (!item[key]) continue;
    ++result_count;
    rule.result = result;
    rule.literal = item[key].ReadString();
    const bool is_selector =
        result == Result::kValue || result == Result::kText ||
        (result == Result::kVerdict && (rule.literal == "stdout" || rule.literal.contains("#")));
    if (is_selector) rule.source = ReadSelector(item[key]);
  }
  if (result_count != 1)
    item.AddError(std::format("an outcome rule needs exactly one result key, but has {}", result_count),
                  "use one of verdict, value, text, error and unsupported");
  return rule;
}

std::optional<Outcome> OutcomeRules::ExtractResult(const Rule& rule, CallOutput& output) {
  using Result = Rule::Result;
  if (rule.result == Result::kError) return Outcome::Refusal(rule.literal, "");
  if (rule.result == Result::kUnsupported)
    return rule.literal == kInexpressiblePhase ? MakeInexpressibleOutcome("") : Outcome::Unsupported("");
  if (!rule.source) return Outcome::OfVerdict(rule.literal);
  if (rule.result == Result::kValue) {
    auto values = rule.source->SelectValues(output);
    if (!values) return std::nullopt;
    return Outcome::OfValues(std::move(*values));
  }
  auto text = rule.source->SelectText(output);
  if (!text) return std::nullopt;
  if (rule.result == Result::kVerdict) return Outcome::OfVerdict(std::string(Trim(*text)));
  // An expectation ignores the final newline, but runners must agree on it.
  const bool has_final_newline = text->ends_with('\n');
  if (has_final_newline) text->pop_back();
  Outcome outcome = Outcome::OfValue(MakeTextValue(*std::move(text)));
  outcome.details.emplace_back("final-newline", has_final_newline);
  return outcome;
}

bool OutcomeRules::AddPartialResult(const Rule& error_rule, CallOutput& output, Outcome& outcome) const {
  const auto result_rule = std::ranges::find_if(rules_, &Rule::returns_values);
  if (result_rule == rules_.end()) return true;
  const Selector source = result_rule->source.value_or(Selector());
  const std::optional<std::string>& text = output.text(source.stream());
  if (!text && source.stream() == CallOutput::kStdout) return false;

  // An error message in the same stream is not a result.
  const auto uses_stream = [&](const auto& match) { return match.first.stream() == source.stream(); };
  const bool contains_error = error_rule.reason ? error_rule.reason->stream() == source.stream()
                                                : source.stream() == CallOutput::kStderr ||
                                                      std::ranges::any_of(error_rule.matches, uses_stream);
  std::array<std::optional<std::string>, 3> streams;
  streams.at(source.stream()) = text.value_or("");
  if (text && contains_error && !source.has_pointer())
    streams.at(source.stream()) = GetLinesBeforeReason(*text, outcome.reason);
  CallOutput partial_output(std::move(streams));

  std::optional<Value::List> values;
  if (result_rule->result == Rule::Result::kValue || source.has_pointer())
    values = source.SelectValues(partial_output);
  if (values || source.has_pointer()) {
    outcome.details.emplace_back("values", std::move(values).value_or(Value::List()));
  } else {
    outcome.details.emplace_back("text", MakeTextValue(source.SelectText(partial_output).value_or("")));
  }
  return true;
}

std::optional<Outcome> OutcomeRules::ApplyRule(const Rule& rule, CallOutput& output) const {
  std::optional<std::string> captured;
  for (const auto& [selector, pattern] : rule.matches) {
    const auto text = selector.SelectText(output);
    const auto found = text ? pattern.Find(*text) : std::nullopt;
    if (!found) return std::nullopt;
    if (pattern.has_group() && !captured) captured = found;
  }
  auto outcome = ExtractResult(rule, output);
  if (!outcome) return std::nullopt;
  if (rule.reason || !captured) captured = rule.reason.value_or(Selector()).SelectText(output);
  outcome->reason = Trim(captured.value_or(""));
  if (rule.result == Rule::Result::kError && !AddPartialResult(rule, output, *outcome)) return std::nullopt;
  for (const auto& [name, selector] : rule.details) {
    if (selector.has_pointer()) {
      outcome->details.emplace_back(name, selector.SelectValues(output).value_or(Value::List()));
    } else {
      outcome->details.emplace_back(name, MakeTextValue(selector.SelectText(output).value_or("")));
    }
  }
  return outcome;
}

Outcome OutcomeRules::ParseOutcome(int exit_status, CallOutput& output) const {
  for (const Rule& rule : rules_) {
    if (!std::ranges::contains(rule.exit_statuses, exit_status)) continue;
    if (auto outcome = ApplyRule(rule, output)) return std::move(*outcome);
  }
  return Outcome::Crash(std::format(
      "the engine exited with status {}, and no outcome rule of its profile matches", exit_status));
}

std::vector<std::string> OutcomeRules::ListVerdicts() const {
  std::vector<std::string> verdicts;
  for (const Rule& rule : rules_) {
    if (rule.result == Rule::Result::kVerdict && !rule.source) verdicts.push_back(rule.literal);
  }
  return verdicts;
}

bool OutcomeRules::returns_values() const { return std::ranges::any_of(rules_, &Rule::returns_values); }

}  // namespace lockstep
