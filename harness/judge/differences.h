#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lockstep/result.h"

namespace lockstep {

/// Indexes into RunResult::runners, grouped by engine and then sorted from the oldest version to the newest.
using RunnerOrder = std::vector<size_t>;

/// Parses the version of each runner in `run` and returns their order. A version that does not parse sorts
/// last, and head sorts after a release of the same version.
RunnerOrder ComputeRunnerOrder(const RunResult& run);

/// Returns the differences between adjacent runners in `runner_order`, most dangerous first. Runners that
/// have no deterministic outcome in `row` are ignored.
std::vector<Difference> FindDifferences(const CaseResult& row, const RunResult& run,
                                        const RunnerOrder& runner_order);

/// Returns the kind of change from `older` to `newer` and the rules that caused it, or std::nullopt if they
/// are equal under Strictness::kReason. The runner indexes of the result are not set.
std::optional<Difference> ClassifyDifference(const Outcome& older, const Outcome& newer,
                                             const std::vector<std::string>& rejecting_verdicts);

/// Returns the verdicts that reject the input of `test_case`: its expected verdict if it sets
/// `asserts_refusal`, otherwise `engine_verdicts`, the rejecting verdicts of its engine. With
/// `rejects_on_true`, the result also contains "true".
std::vector<std::string> GetRejectingVerdicts(const Case& test_case,
                                              const std::vector<std::string>& engine_verdicts);

/// Returns whether `outcome` is a verdict or values, and does not reject its input.
bool IsAccepting(const Outcome& outcome, const std::vector<std::string>& rejecting_verdicts);

/// Returns, for example, "now accepts: v1.3.1 -> v1.3.3 (coverage)".
std::string FormatDifference(const Difference& difference, const RunResult& run);

/// Returns FormatDifference for each difference in `row`.
std::vector<std::string> FormatDifferences(const CaseResult& row, const RunResult& run);

}  // namespace lockstep
