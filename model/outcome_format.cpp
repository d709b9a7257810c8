#include "model/outcome_format.h"

#include "base/data/json.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

std::string FormatValues(const Value::List& values) {
  if (values.empty()) return "no value";
  std::string text = FormatValue(values.front());
  for (size_t i = 1; i < values.size(); ++i) text.append(", ").append(FormatValue(values[i]));
  return text;
}

}  // namespace

std::string FormatResult(const Expectation& expectation) {
  if (expectation.kind == Expectation::Kind::kVerdict) return expectation.verdict;
  if (expectation.kind == Expectation::Kind::kValues) return FormatValues(expectation.values);
  if (expectation.kind == Expectation::Kind::kSame) return "SAME";
  return expectation.phase.empty() ? "ERROR" : "ERROR (" + expectation.phase + ")";
}

std::string FormatResult(const Outcome& outcome) {
  switch (outcome.kind) {
    case Outcome::Kind::kVerdict:
      return outcome.verdict;
    case Outcome::Kind::kValues:
      return FormatValues(outcome.values);
    case Outcome::Kind::kRefusal:
      return "ERROR";
    case Outcome::Kind::kUnsupported:
      return "UNSUPPORTED";
    case Outcome::Kind::kTimeout:
      return "TIMEOUT";
    case Outcome::Kind::kCrash:
      break;
  }
  return "CRASH";
}

std::string FormatDetailsSuffix(const Outcome& outcome) {
  return outcome.details.empty() ? "" : " with " + TruncateMiddle(FormatValue(outcome.details), 200);
}

std::string FormatVacuousNote(const Outcome& outcome) {
  return outcome.vacuous_cause.empty() ? "" : "vacuous: " + outcome.vacuous_cause;
}

std::string FormatVacuousSuffix(const Outcome& outcome) {
  return outcome.vacuous_cause.empty() ? "" : " (" + FormatVacuousNote(outcome) + ")";
}

}  // namespace lockstep
