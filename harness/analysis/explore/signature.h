#pragma once

#include <string>

#include "lockstep/result.h"
#include "suites/input_schema.h"

namespace lockstep {

/// Returns a deduplication key for `difference`, which belongs to `row` of `run`. Differences that probably
/// have the same root cause get the same key, and shrinking the input does not change it.
///
/// The key contains both runner names. An engine error or a crash adds its message, without input data. Two
/// results add their rules, the types of the first values that differ, and the policy and query of `origin`,
/// the case from which the input was derived. All numbers that differ only beyond double precision share one
/// key.
std::string ComputeDifferenceSignature(const Difference& difference, const CaseResult& row,
                                       const RunResult& run, const Case& origin, const InputSchema& schema);

}  // namespace lockstep
