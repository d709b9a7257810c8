#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "harness/analysis/explore/difference_search.h"
#include "harness/analysis/explore/options.h"
#include "harness/config/runner_provider.h"

namespace lockstep {

struct ExploreResult {
  /// A difference that was observed in a variant of the case `case_id`, and may not have been confirmed.
  struct Candidate {
    std::string older_runner;
    std::string newer_runner;
    std::string case_id;
    std::string mutation;
    /// See DifferenceGroup::is_undecided.
    bool is_undecided = false;
    bool has_timeout = false;
  };

  /// A variant on which every runner crashes or times out.
  struct CrashingVariant {
    std::string case_id;
    std::string mutation;
    std::string reason;
  };

  uint32_t seed = 0;
  std::vector<RunnerResult> runners;

  /// Whether --changed deselected every case.
  bool is_unaffected = false;
  size_t mutated_case_count = 0;
  /// The ids of the cases that were not mutated because they already have a difference.
  std::vector<std::string> differing_cases;
  /// The ids of the cases that were not mutated because they timed out, or did not finish within the time
  /// limit.
  std::vector<std::string> unfinished_cases;
  /// The number of other cases that were not mutated: they have no data, or no deterministic outcome on two
  /// runners.
  size_t excluded_case_count = 0;

  size_t variant_count = 0;
  /// The number of variants that the time limit stopped on at least one runner.
  size_t unfinished_variant_count = 0;
  /// The number of variants for which two runners were compared and at least one returned a result.
  size_t compared_variant_count = 0;
  std::chrono::steady_clock::duration search_duration{};
  /// The engine error of each case that had no other outcome in any variant, by case id.
  std::map<std::string, std::string> persistent_engine_errors;
  /// Only the first few.
  std::vector<CrashingVariant> crashing_variants;

  /// One for each difference group, confirmed or not.
  std::vector<Candidate> candidates;
  std::vector<ConfirmedDifference> differences;
  /// The signal that interrupted the search or the confirmation, or 0.
  int signal = 0;
};

struct ShrinkResult {
  /// One row: the unmodified case on every runner.
  RunResult run;
  std::string case_id;
  /// One for each difference group, confirmed or not.
  std::vector<ExploreResult::Candidate> candidates;
  /// Whether at least two runners ran the case, and the time limit stopped none.
  bool is_compared = false;
  std::vector<ConfirmedDifference> differences;
};

/// Mutates the data of the selected cases on which all runners agree, and writes a reproducer for each
/// resulting difference. Throws VersionResolutionError, or Error for invalid input.
ExploreResult ExploreCases(const RunnerProvider& provider, const ExploreOptions& options);

/// Writes a shrunk reproducer for each difference of the case `case_query`. Throws VersionResolutionError, or
/// Error for invalid input or an interrupt.
ShrinkResult ShrinkCase(const RunnerProvider& provider, const std::string& case_query,
                        const ExploreOptions& options);

}  // namespace lockstep
