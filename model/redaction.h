#pragma once

#include "lockstep/outcome.h"
#include "lockstep/result.h"
#include "lockstep/value.h"

/// Applies the redactor of this process to data, after it is judged and before it is serialized.
namespace lockstep {

/// Returns whether a key or a scalar of `value` contains a secret.
bool HasSecretValue(const Value& value);

/// Redacts the keys and scalars of `value`. A number that contains a secret becomes a string. Returns whether
/// `value` changed.
bool RedactValue(Value& value);

/// Redacts every field of `outcome`. Returns whether a field changed that is judged: any but `output` and
/// `command`. Such an outcome must not be judged again, cached or recorded.
bool RedactOutcome(Outcome& outcome);

/// Redacts the expectation, cells and differences of `row`, and sets `row.is_redacted` if judged data
/// changed. Statuses and the case's name are preserved, because they identify the cells.
void RedactRow(CaseResult& row);

/// Redacts the origin, the error and a free-form version of `runner`.
void RedactRunner(RunnerResult& runner);

/// Redacts the rows, runners and diagnostics of `run`.
void RedactRun(RunResult& run);

}  // namespace lockstep
