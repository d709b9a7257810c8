#include "suites/expectation_parser.h"

#include <algorithm>
#include <format>

#include "base/text/text.h"

namespace lockstep {
namespace {

using Kind = Expectation::Kind;

std::optional<Expectation> ParseMapForm(const YamlField& map, const ExpectationForms& forms) {
  if (map.GetEntries().size() != 1) return std::nullopt;
  if (forms.allow_values && map["value"].is_present())
    return Expectation{.kind = Kind::kValues, .values = Value::List(1, map["value"].ToValue())};
  if (forms.allow_values && map["values"].is_list())
    return Expectation{.kind = Kind::kValues, .values = map["values"].ToValue().list()};
  if (forms.allow_error_phase && !map["error"].ReadString().empty())
    return Expectation{.kind = Kind::kError, .phase = map["error"].ReadString()};
  return std::nullopt;
}

std::optional<Expectation> ParseScalarForm(const std::string& text, const ExpectationForms& forms) {
  const std::string keyword = ToUpper(Trim(text));
  if (forms.allow_error && keyword == "ERROR") return Expectation{.kind = Kind::kError};
  if (forms.allow_same && keyword == "SAME") return Expectation{.kind = Kind::kSame};
  if (!forms.verdicts) return Expectation{.verdict = text};
  const auto verdict = std::ranges::find(*forms.verdicts, keyword, ToUpper);
  if (verdict == forms.verdicts->end()) return std::nullopt;
  return Expectation{.verdict = *verdict};
}

}  // namespace

std::vector<std::string> ExpectationForms::ListSyntax() const {
  std::vector<std::string> syntax = verdicts.value_or(std::vector<std::string>{"a verdict"});
  if (allow_values) syntax.insert(syntax.end(), {"{value: X}", "{values: [X, Y]}"});
  if (allow_error) syntax.emplace_back("ERROR");
  if (allow_error_phase) syntax.emplace_back("{error: PHASE}");
  if (allow_same) syntax.emplace_back("SAME");
  return syntax;
}

std::optional<Expectation> ParseExpectation(const YamlField& field, const ExpectationForms& forms) {
  if (!field) return std::nullopt;
  const bool is_scalar = !field.is_map() && !field.is_list();
  const std::string text = is_scalar ? field.ReadString() : "";
  std::optional<Expectation> expectation;
  if (is_scalar) expectation = ParseScalarForm(text, forms);
  if (field.is_map()) expectation = ParseMapForm(field, forms);
  if (!expectation) {
    field.AddError(std::format("\"{}\" cannot be {}", field.key(),
                               TruncateMiddle(is_scalar ? text : ToJson(field.ToValue()), 80)),
                   FormatSuggestion(ToUpper(Trim(text)), forms.ListSyntax()));
  }
  return expectation;
}

std::optional<Outcome> ParseExpectedOutcome(const YamlField& field) {
  return ParseExpectation(field, {.allow_error = true}).transform([](const Expectation& expectation) {
    if (expectation.kind == Kind::kValues) return Outcome::OfValues(expectation.values);
    if (expectation.kind == Kind::kError) return Outcome::Refusal("", "");
    const std::string keyword = ToUpper(expectation.verdict);
    if (keyword == "CRASH") return Outcome::Crash("");
    if (keyword == "TIMEOUT") return Outcome::Timeout();
    if (keyword == "UNSUPPORTED") return Outcome::Unsupported("");
    return Outcome::OfVerdict(expectation.verdict);
  });
}

}  // namespace lockstep
