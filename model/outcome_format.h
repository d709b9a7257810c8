#pragma once

#include <string>

#include "lockstep/case.h"
#include "lockstep/outcome.h"

namespace lockstep {

/// Returns `expectation` on one line: the verdict, the values as JSON, "ERROR" or "SAME".
std::string FormatResult(const Expectation& expectation);

/// Returns `outcome` on one line: the verdict, the values as JSON, "ERROR" (an engine error), "UNSUPPORTED",
/// "CRASH" or "TIMEOUT".
std::string FormatResult(const Outcome& outcome);

/// Returns, for example, " (vacuous: no evidence matched)", or an empty string if `outcome` is not vacuous.
std::string FormatVacuousSuffix(const Outcome& outcome);

/// Returns "vacuous: CAUSE", or an empty string if `outcome` has no vacuous cause.
std::string FormatVacuousNote(const Outcome& outcome);

/// Returns " with DETAILS" for the truncated details of `outcome`, or an empty string if it has none.
std::string FormatDetailsSuffix(const Outcome& outcome);

}  // namespace lockstep
