#pragma once

#include <string>

#include "lockstep/result.h"

/// Reports lockstep's results through GoogleTest's failures and stdout.
namespace lockstep {

/// Escapes control characters, workflow commands and GoogleTest's skip marker in `text`.
std::string EscapeTestOutput(const std::string& text);

/// Adds a GoogleTest failure with `text` at `location`.
void AddTestFailure(const Location& location, const std::string& text);

/// Adds one GoogleTest failure for each diagnostic of `error`.
void AddTestFailures(const Error& error);

/// Adds a GoogleTest failure if `run` fails for a reason other than its cells.
void AddRunLevelTestFailure(const RunResult& run);

/// Returns "SUITE/CASE: STATUS on RUNNER: DETAILS".
std::string FormatTestMessage(const CaseResult& row, const Cell& cell, const RunResult& run);

/// Prints the matrix and the summary of `run`. If a signal interrupted it, raises that signal again.
void PrintResultAndRaiseSignal(const RunResult& run);

}  // namespace lockstep
