#pragma once

#include "lockstep/case.h"
#include "lockstep/outcome.h"
#include "lockstep/result.h"

namespace lockstep {

/// Selects the fields that CompareOutcomes compares. Each level includes the previous one.
enum class Strictness {
  /// The kind, the values, and the verdict in any letter case.
  kResult,
  /// Also the phase, the cause of a vacuous verdict, and the details if both outcomes have any.
  kPhase,
  /// Also the verdict's letter case and, for a verdict or an engine error, the rules and the reason.
  /// Whitespace, file paths, timestamps and durations in the reason are ignored.
  kReason,
};

enum class Equality { kEqual, kDifferentResult, kDifferentReason };

/// Returns whether `a` and `b` have equal Outcome::details, or one of them has none. Strictness::kPhase
/// includes this comparison.
bool HaveSameDetails(const Outcome& a, const Outcome& b);

/// Compares `a` with `b`. Returns kDifferentReason, only under Strictness::kReason, if nothing but the reason
/// or the rules differ.
Equality CompareOutcomes(const Outcome& a, const Outcome& b, Strictness strictness);

/// Returns whether `outcome` has the verdict, values or engine error in `expectation`, whatever its reason.
/// Every outcome matches `expect: SAME`.
bool HasExpectedResult(const Expectation& expectation, const Outcome& outcome);

/// Returns the status of `outcome` against `expectation` alone: kOk, kMismatch, kError or kSkipped. Other
/// attempts, other runners and known differences are not considered.
Status ComputeStatus(const Expectation& expectation, const Outcome& outcome);

}  // namespace lockstep
