#include <algorithm>
#include <format>

#include "base/text/text.h"
#include "suites/contracts/checks.h"

namespace lockstep::contracts {
namespace {

// The first rule initializes the field to y, so that a failed write by the subject has a value to preserve.
RuleSet LoadTypedFieldRules(CheckContext& context, const std::string& type) {
  const Contract& hooks = context.hooks();
  RuleSet set{.rules = {{"first", hooks.AlwaysTrue(), hooks.PutFact("seen", "y"), 1},
                        {kSubjectRule, hooks.AlwaysTrue(), hooks.PutFact("seen", "x")}},
              .fields = {{"seen", type}}};
  context.Load(set);
  return set;
}

void RequireWriteError(CheckContext& context, const RuleSet& set, const Value& value,
                       const Value& previous_value) {
  const Reply run = context.Run(set, {{"x", value}, {"y", previous_value}});
  const std::string write =
      std::format("writing {} to a field of type {}", ToJson(value), set.fields.front().second.text());
  Require(run.HasErrorInRule(kSubjectRule, "action"), run, write + " must fail the rule");
  Require(run["output"] == MakeOutput(previous_value), run, write + " must leave the field unchanged");
}

void RequireConversionSupport(const Contract& hooks) {
  if (!hooks.ConvertsOutputNumbers()) SkipCheck("needs converts-output-numbers");
}

struct IntegerField {
  std::string type;
  int64_t valid_value;
  /// In addition to the values that are invalid for every integer type.
  std::vector<std::string> invalid_doubles;
  std::string invalid_decimal;
};

void RequireConversions(CheckContext& context, const IntegerField& field, bool has_decimals) {
  const RuleSet set = LoadTypedFieldRules(context, field.type);
  RequireOutput(
      context.Run(set, {{"x", MakeTaggedNumber("double", std::to_string(field.valid_value))}, {"y", 7}}),
      MakeOutput(field.valid_value), "an integral double must convert to a field of type " + field.type);
  for (const char* digits : {"1.5", "Infinity", "-Infinity", "NaN"})
    RequireWriteError(context, set, MakeTaggedNumber("double", digits), 7);
  for (const std::string& digits : field.invalid_doubles)
    RequireWriteError(context, set, MakeTaggedNumber("double", digits), 7);
  if (!has_decimals) return;
  RequireWriteError(context, set, MakeTaggedNumber("decimal", "1.5"), 7);
  RequireWriteError(context, set, MakeTaggedNumber("decimal", field.invalid_decimal), 7);
}

void CheckOutputNumbersConverted(CheckContext& context) {
  RequireConversionSupport(context.hooks());
  const bool has_decimals = std::ranges::contains(context.Describe()["numbers"].texts(), "decimal");
  RequireConversions(context, {"int32", 1, {"3e9", "-3e9"}, "3e9"}, has_decimals);
  // Above 2^53 every double is integral, but may be the result of rounding.
  RequireConversions(context, {"int64", 3'000'000'000, {"9007199254740994", "-9007199254740994"}, "1e19"},
                     has_decimals);
}

void CheckOutputNumbersConvertedConcurrently(CheckContext& context) {
  RequireConversionSupport(context.hooks());
  const RuleSet set = LoadTypedFieldRules(context, "int32");
  std::vector<Facts> runs(size_t{kThreadCount} * kRunsPerThread);
  for (int i = 0; i < std::ssize(runs); ++i)
    runs[i] = {{"x", MakeTaggedNumber("double", std::to_string(i))}, {"y", -1}};
  const std::vector<Reply> replies = context.RunBatch(set, runs, kThreadCount);
  for (int i = 0; i < std::ssize(runs); ++i)
    RequireOutput(replies[i], MakeOutput(i), "a run must convert its own number");
}

void CheckUnconvertibleOutputFails(CheckContext& context) {
  const RuleSet set = LoadTypedFieldRules(context, "string");
  RequireOutput(context.Run(set, {{"x", "new"}, {"y", "old"}}), MakeOutput("new"),
                "a string must be writable to a field of type string");
  RequireWriteError(context, set, MakeTaggedNumber("double", "1.5"), "old");
}

}  // namespace

std::vector<Check> GetOutputChecks() {
  return {{"output-numbers-converted", CheckOutputNumbersConverted},
          {"output-numbers-converted-concurrently", CheckOutputNumbersConvertedConcurrently},
          {"unconvertible-output-fails", CheckUnconvertibleOutputFails}};
}

}  // namespace lockstep::contracts
