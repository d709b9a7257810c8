#include "harness/analysis/explore/signature.h"

#include <algorithm>
#include <utility>

#include "base/text/regex.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "model/outcome_format.h"

namespace lockstep {
namespace {

// Removes parenthesized and quoted text, paths, numbers and type names.
std::string RemoveInputData(const std::string& reason) {
  static const Regex input_data(
      R"(\([^)]*\)|"[^"]*"|'[^']*'|\S*/\S*|[\d.-]+|\b(?:null|bool(?:ean)?|number|int|double|string|array|list|object|map)\b)");
  return CollapseWhitespace(input_data.RemoveMatches(reason.substr(0, 2000)));
}

// Returns a tag for the JSON type of `value`. `true` and `false` get different tags.
std::string GetTypeTag(const Value& value) {
  if (value.number()) return "number";
  if (value.As<bool>()) return ToJson(value);
  return ToJson(value).substr(0, 1);
}

// Returns the first pair of corresponding nodes that differ, in depth-first order.
std::pair<const Value*, const Value*> FindFirstMismatch(const Value& a, const Value& b) {
  if (a.list().size() == b.list().size()) {
    const auto [left, right] = std::ranges::mismatch(a.list(), b.list());
    if (left != a.list().end()) return FindFirstMismatch(*left, *right);
  }
  for (const auto& [key, value] : a.map()) {
    if (const Value* other = b.Find(key); other && *other != value) return FindFirstMismatch(value, *other);
  }
  return {&a, &b};
}

// Distinguishes a rule that failed from one with missing evidence or an evaluation error.
std::string EncodeDecisiveKinds(const Outcome& outcome) {
  unsigned mask = 0;
  for (const RuleResult& result : outcome.trace) {
    if (result.decisive) mask |= 1U << static_cast<unsigned>(result.kind);
  }
  return std::to_string(mask);
}

// Encodes the policy field and the required string fields, such as a query.
std::string EncodeProgramFields(const Case& test, const InputSchema& schema) {
  std::string encoded;
  for (const FieldSchema& field : schema.fields) {
    if (field.name == schema.policy_field || (field.required && field.type == FieldSchema::Type::kText))
      encoded += ToJson(test.input.fields[field.name]);
  }
  return encoded;
}

}  // namespace

std::string ComputeDifferenceSignature(const Difference& difference, const CaseResult& row,
                                       const RunResult& run, const Case& origin, const InputSchema& schema) {
  const Outcome& older = *row.CellOn(difference.older)->outcome();
  const Outcome& newer = *row.CellOn(difference.newer)->outcome();
  std::vector<std::string> components = {run.runners[difference.older].name,
                                         run.runners[difference.newer].name};
  for (const Outcome* outcome : {&older, &newer}) {
    if (outcome->kind != Outcome::Kind::kValues)
      components.push_back(FormatResult(*outcome) + outcome->phase);
    // The reason of a timeout names its duration, which differs between the search and the confirmation.
    const bool includes_reason = outcome->kind != Outcome::Kind::kTimeout &&
                                 (!outcome->is_answer() || difference.kind == Difference::Kind::kOtherReason);
    components.push_back(includes_reason ? RemoveInputData(outcome->reason) : "");
  }
  if (!older.is_answer() || !newer.is_answer()) return Join(components, "\n");

  const Value older_values = older.values;
  const Value newer_values = newer.values;
  const auto [older_node, newer_node] = FindFirstMismatch(older_values, newer_values);
  if (older_node->number() && older_node->number() == newer_node->number())
    return Join(components, "\n") + "\nprecision";
  components.insert(components.end(), {GetTypeTag(*older_node), GetTypeTag(*newer_node),
                                       Join(difference.rules, ","), EncodeDecisiveKinds(older),
                                       EncodeDecisiveKinds(newer), EncodeProgramFields(origin, schema)});
  return Join(components, "\n");
}

}  // namespace lockstep
