#pragma once

#include <string_view>

#include "lockstep/outcome.h"

namespace lockstep::ampel {

/// The vacuous cause of a verdict for which the engine discarded all evidence as unverified.
inline constexpr std::string_view kNoneAdmittedCause = "no evidence admitted";

/// Converts `result_set`, a ResultSet message in JSON with snake_case or camelCase keys, to an outcome.
/// Returns a crash if it contains no result.
Outcome ParseResultSet(const Value& result_set);

}  // namespace lockstep::ampel
