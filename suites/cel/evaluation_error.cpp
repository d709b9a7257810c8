#include "suites/cel/evaluation_error.h"

#include "base/text/regex.h"
#include "base/text/text.h"

namespace lockstep::cel {
namespace {

constexpr const char* kEvaluatePhase = "evaluate";

enum class MissingKind { kNone, kFunction, kVariable, kOverload };

// The format has no error codes, so the kind is read from `message`, of a test or of an engine.
MissingKind ClassifyMessage(std::string_view message) {
  static const Regex function_pattern(
      R"((?i)(?:unbound|unknown|undefined|no such)[ _]function|function not found)");
  static const Regex variable_pattern(
      R"((?i)(?:unbound|unknown|undefined|unresolved|no such)[ _](?:variable|attribute|identifier)|undeclared)");
  if (function_pattern.Matches(message)) return MissingKind::kFunction;
  if (variable_pattern.Matches(message)) return MissingKind::kVariable;
  return ToLower(message).contains("overload") ? MissingKind::kOverload : MissingKind::kNone;
}

std::string JoinMessages(const ProtoField& error_set) {
  std::string text;
  for (const ProtoField& field : error_set.fields)
    text += field.name == "message" ? field.ReadString() + "\n" : JoinMessages(field);
  return text;
}

// Returns whether a test that expects `messages` accepts an error of `kind`. `is_dynamic` is whether the test
// sets `disable_check` or calls dyn().
bool MatchesExpectedError(MissingKind kind, const std::string& messages, bool is_dynamic) {
  const MissingKind expected = ClassifyMessage(messages);
  // A type checker reports functions and variables alike, as undeclared references.
  if (kind == MissingKind::kFunction) return expected == kind || messages.contains("undeclared");
  if (messages.empty()) return true;
  // A runtime type error has many names, such as "invalid_argument".
  if (kind == MissingKind::kOverload) return expected != MissingKind::kNone || is_dynamic;
  return expected == MissingKind::kVariable || expected == MissingKind::kFunction;
}

}  // namespace

void ExpectEvaluationError(const ProtoField& item, const ProtoField& matcher, Case& test) {
  matcher.ValidateFields({"errors"});
  test.expect = {.kind = Expectation::Kind::kError, .phase = kEvaluatePhase};
  if (test.procedure) return;
  const ProtoField* disable_check = item.Find("disable_check");
  const bool is_dynamic = (disable_check != nullptr && disable_check->ReadBool()) ||
                          test.input.fields["expr"].text().contains("dyn(");
  test.procedure = [input = test.input, messages = JoinMessages(matcher), is_dynamic](Conversation& runner) {
    Outcome outcome = runner.Ask(input);
    if (outcome.kind != Outcome::Kind::kRefusal || outcome.phase == "parse") return outcome;
    const MissingKind kind = ClassifyMessage(outcome.reason);
    const bool is_missing = outcome.phase == "missing" || kind == MissingKind::kFunction;
    outcome.phase =
        is_missing && !MatchesExpectedError(kind, messages, is_dynamic) ? "missing" : kEvaluatePhase;
    return outcome;
  };
}

}  // namespace lockstep::cel
