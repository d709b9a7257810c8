#pragma once

#include <array>
#include <filesystem>

#include "lockstep/result.h"

namespace lockstep {

/// The format version of the JSON report. Users store these files, so every later release must read it.
inline constexpr int kReportSchema = 1;

/// The serialized names of Outcome::Kind and Expectation::Kind, in enumerator order.
inline constexpr std::array kOutcomeKinds = {"verdict",     "values", "refusal",
                                             "unsupported", "crash",  "timeout"};
inline constexpr std::array kExpectationKinds = {"verdict", "values", "error", "same"};

/// Return the representation of `outcome` and `runner` that all of lockstep's JSON reports use.
Value::Map OutcomeToJson(const Outcome& outcome);
Value RunnerToJson(const RunnerResult& runner);

/// Returns the result stored in the JSON report `file`. Throws Error if the file is not a report, is corrupt,
/// or has a newer format version.
RunResult ReadJsonReport(const std::filesystem::path& file);

}  // namespace lockstep
