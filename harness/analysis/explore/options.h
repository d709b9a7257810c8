#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace lockstep {

/// The flags of `lockstep explore` and `lockstep shrink`.
struct ExploreOptions {
  /// The search time of `explore` (default: 1 minute), or the total time of `shrink` (default: 5 minutes).
  std::optional<std::chrono::milliseconds> time_limit;
  /// The maximum number of variants to generate.
  std::optional<size_t> max_variant_count;
  /// The seed of the mutations. By default it is random; the result reports it.
  std::optional<uint32_t> seed;
  /// The parent directory of the reproducers. If empty, a new temporary directory is used.
  std::string output_directory;
  /// Whether equal verdicts with different reasons count as a difference.
  bool compares_reasons = false;
};

}  // namespace lockstep
