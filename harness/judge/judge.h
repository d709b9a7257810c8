#pragma once

#include "harness/judge/differences.h"
#include "lockstep/result.h"

namespace lockstep {

/// Returns whether the outcome of `cell` is "unsupported", regardless of the cell's status.
bool IsUnsupported(const Cell& cell);

/// Returns whether the judged `row` satisfies `expect: SAME` only because every runner reports an engine
/// error, as they would for a typo in the input.
bool IsEngineErrorOnAllRunners(const CaseResult& row);

/// Returns whether the statuses of the cells in `row` depend on the outcomes of all other runners.
bool NeedsEveryRunner(const CaseResult& row, const RunResult& run);

/// Sets the status and note of each cell in `row`, and the row's differences. `runner_order` is the result of
/// ComputeRunnerOrder(run). `prerequisite` is the judged row of the case's prerequisite, or nullptr. The
/// result depends only on the arguments, so stored results can be judged again.
void JudgeRow(CaseResult& row, const RunResult& run, const RunnerOrder& runner_order,
              const CaseResult* prerequisite);

/// Computes the runner order and judges a single `row`.
void JudgeRow(CaseResult& row, const RunResult& run, const CaseResult* prerequisite);

}  // namespace lockstep
