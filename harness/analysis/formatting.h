#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lockstep/result.h"
#include "lockstep/value.h"

/// Building blocks of the analysis reports. The returned text is not escaped.
namespace lockstep {

/// Returns `heading` with the number of `items`, followed by the indented items. Empty if there are none.
std::string FormatSection(std::string_view heading, const std::vector<std::string>& items);

/// Returns the result and phase of `outcome`, as in "ERROR (compile)", with its reason on the following
/// lines. Secrets are redacted.
std::string FormatOutcomeWithReason(Outcome outcome);

/// Returns the redacted JSON form of `outcome` with the additional key "name".
Value NamedOutcomeToJson(const std::string& name, Outcome outcome);

/// Returns one entry, terminated by a newline, for each of `runners` that could not be prepared.
std::string FormatMissingRunners(const std::vector<RunnerResult>& runners);

Value RunnersToJson(const std::vector<RunnerResult>& runners);

/// Returns true if one of `runners` is required and could not be prepared.
bool IsRequiredRunnerMissing(const std::vector<RunnerResult>& runners);

}  // namespace lockstep
