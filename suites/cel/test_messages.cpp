#include "suites/cel/test_messages.h"

#include "base/text/regex.h"

namespace lockstep::cel {
namespace {

// Returns the field names and values in `field`, without the name and description of the test.
std::string ConcatenateFields(const ProtoField& field) {
  std::string text = field.name + " " + field.scalar;
  for (const ProtoField& child : field.fields) {
    if (field.name != "test" || (child.name != "name" && child.name != "description"))
      text += " " + ConcatenateFields(child);
  }
  return text;
}

}  // namespace

void SkipWithoutTestMessages(const ProtoField& item, Case& test) {
  // The top-level types of test_all_types.proto, which an engine has or lacks together.
  static const Regex type_pattern(R"(\b(?:TestAllTypes|NestedTestAllTypes|TestRequired|GlobalEnum)\b)");
  static const Regex package_pattern(
      R"(\b(?:cel\.expr\.conformance|google\.api\.expr\.test\.v1)\.proto[23]\b)");
  const std::string text = ConcatenateFields(item);
  if (!type_pattern.Matches(text)) return;
  const std::string type =
      package_pattern.Find(text).value_or("cel.expr.conformance.proto3") + ".TestAllTypes";
  test.optional = true;
  test.procedure = [type, input = test.input, procedure = std::move(test.procedure)](Conversation& runner) {
    Outcome outcome = procedure ? procedure(runner) : runner.Ask(input);
    if (outcome.is_answer() || runner.Ask({Value::Map{{"expr", type + "{}"}}, input.folder}).is_answer())
      return outcome;
    return Outcome::Unsupported("needs the message type " + type);
  };
}

}  // namespace lockstep::cel
