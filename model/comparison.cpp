#include "model/comparison.h"

#include <string>

#include "base/text/regex.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "base/try_invoke.h"

namespace lockstep {
namespace {

// Returns `reason` without the text that varies between runs or machines: whitespace, paths and times.
std::string NormalizeReason(const std::string& reason) {
  static const Regex volatile_text(
      R"(\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d[\d:.]*(?:Z| ?[+-]\d\d:?\d\d)?(?: UTC)?(?: m=[+-][\d.]+)?|)"
      R"(\b\d\d:\d\d:\d\d(?:\.\d+)?|\b(?:\d+h)?(?:\d+m)?\d+(?:\.\d+)? ?(?:ns|us|µs|ms|s)\b|)"
      // File URLs, absolute paths and relative file paths. Other URLs, such as predicate types, are compared.
      R"(file://[^\s"',;()]+|(?<![\w/.-])\.{0,2}/(?!/)[^\s"':,;()]+|)"
      R"((?<![\w/.:@-])(?:[\w.-]+/)+[\w-]+\.[A-Za-z]\w*)");
  // A reason that exceeds the regex engine's complexity limit is compared with its paths and times.
  const std::string normalized =
      TryInvoke([&] { return volatile_text.RemoveMatches(reason); }).value_or(reason);
  return ReplaceAll(CollapseWhitespace(normalized), " ", "");
}

// Returns whether the reason or the vacuous cause of `outcome` contains the reason in `expectation`, if any.
bool HasExpectedReason(const Expectation& expectation, const Outcome& outcome) {
  if (expectation.reason.empty()) return true;
  const std::string expected = CollapseWhitespace(expectation.reason);
  return CollapseWhitespace(outcome.reason).contains(expected) || outcome.vacuous_cause.contains(expected);
}

// Returns whether `expected` is the complete output of a `text` outcome rule that has removed a final newline
// from the value of `outcome`.
bool IsOutputWithFinalNewline(const Value::List& expected, const Outcome& outcome) {
  if (outcome.values.size() != 1 || expected.size() != 1 || Value(outcome.details)["final-newline"] != true)
    return false;
  const Value& value = outcome.values.front();
  if (const auto* bytes = value.As<Value::Bytes>())
    return expected.front() == Value(Value::Bytes{bytes->data + "\n"});
  return expected.front() == Value(value.text() + "\n");
}

}  // namespace

bool HaveSameDetails(const Outcome& a, const Outcome& b) {
  return a.details.empty() || b.details.empty() || a.details == b.details ||
         Value(a.details) == Value(b.details);
}

Equality CompareOutcomes(const Outcome& a, const Outcome& b, Strictness strictness) {
  using enum Equality;
  if (a.kind != b.kind) return kDifferentResult;
  if (a.is_breakage()) return kEqual;
  if (a.is_answer() && (ToUpper(a.verdict) != ToUpper(b.verdict) || a.values != b.values))
    return kDifferentResult;
  if (strictness == Strictness::kResult) return kEqual;

  if (a.phase != b.phase || a.vacuous_cause != b.vacuous_cause) return kDifferentResult;
  if (!HaveSameDetails(a, b)) return kDifferentResult;
  if (strictness == Strictness::kPhase) return kEqual;

  if (a.verdict != b.verdict) return kDifferentResult;
  if (a.kind == Outcome::Kind::kValues) return kEqual;
  const bool has_same_reason = a.reason == b.reason || NormalizeReason(a.reason) == NormalizeReason(b.reason);
  return has_same_reason && a.rules == b.rules ? kEqual : kDifferentReason;
}

bool HasExpectedResult(const Expectation& expectation, const Outcome& outcome) {
  switch (expectation.kind) {
    case Expectation::Kind::kVerdict:
      return outcome.kind == Outcome::Kind::kVerdict && outcome.verdict == expectation.verdict;
    case Expectation::Kind::kValues:
      return outcome.kind == Outcome::Kind::kValues &&
             (outcome.values == expectation.values || IsOutputWithFinalNewline(expectation.values, outcome));
    case Expectation::Kind::kError:
      return outcome.kind == Outcome::Kind::kRefusal &&
             (expectation.phase.empty() || expectation.phase == outcome.phase);
    case Expectation::Kind::kSame:
      break;
  }
  return true;
}

Status ComputeStatus(const Expectation& expectation, const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::kUnsupported) return Status::kSkipped;
  if (outcome.is_breakage()) return Status::kError;
  if (!HasExpectedResult(expectation, outcome))
    return outcome.is_answer() || expectation.kind == Expectation::Kind::kError ? Status::kMismatch
                                                                                : Status::kError;
  if (!outcome.unread_evidence.empty()) return Status::kMismatch;
  if (expectation.kind == Expectation::Kind::kVerdict && !outcome.vacuous_cause.empty() &&
      expectation.reason.empty() && !expectation.allows_vacuous)
    return Status::kMismatch;
  return HasExpectedReason(expectation, outcome) ? Status::kOk : Status::kMismatch;
}

}  // namespace lockstep
