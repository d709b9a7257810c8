#pragma once

#include <expected>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/analysis/bisect/commit_search.h"
#include "harness/config/runner_provider.h"
#include "lockstep/result.h"

namespace lockstep {

/// An outcome change between two releases.
struct ReleaseChange {
  /// The last release with the old outcome, any skipped releases, and the first release with the new outcome.
  std::vector<BisectSample> samples;
  Difference::Kind kind{};
  /// The commits that caused it, or why they were not found. `std::nullopt` if there is no checkout.
  std::optional<std::expected<std::vector<CommitChange>, std::string>> commits;
};

struct BisectResult {
  Case test;
  size_t release_count = 0;
  /// The releases that were evaluated, oldest first.
  std::vector<BisectSample> samples;
  /// The names of the oldest and the newest release that have an outcome, if two do.
  std::optional<std::pair<std::string, std::string>> endpoints;
  /// Whether `endpoints` are the first and the last of all releases.
  bool covers_all_releases = false;
  /// Oldest first.
  std::vector<ReleaseChange> changes;
  /// The older endpoint, if it crashes for a reason that is unrelated to `changes`.
  std::optional<BisectSample> unrelated_failure;
  /// The names of the releases whose download had an incorrect digest.
  std::vector<std::string> digest_mismatches;
};

/// Finds the releases at which the outcome of the case `case_query` changes. Searches the runners that a flag
/// or variable selects, or else all releases. Then searches the commits of `checkout` or, if that is empty,
/// of the checkout that a runner is built from. Throws VersionResolutionError, or Error for invalid input.
BisectResult BisectCase(const RunnerProvider& provider, const std::string& case_query,
                        const std::string& checkout);

}  // namespace lockstep
