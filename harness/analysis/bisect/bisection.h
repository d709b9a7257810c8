#pragma once

#include <expected>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/outcome.h"

namespace lockstep {

/// The outcome of a case on one release or commit.
struct BisectSample {
  std::string version_name;
  /// An error message if the version is unavailable or incompatible, the input cannot be passed to it, or its
  /// outcome is flaky.
  std::expected<Outcome, std::string> outcome;
};

/// An inclusive range of indexes into a history.
struct BisectRange {
  size_t first = 0;
  size_t last = 0;
};

/// A binary search for outcome changes in a history whose indexes run from oldest to newest.
///
/// It skips an index that has no outcome, or whose crash or engine error matches neither bound of the current
/// range. The reasons of results are compared only if the endpoints differ in nothing else.
class Bisection {
 public:
  /// Searches the indexes [0, `size`). Calls `evaluate` at most once for each index.
  Bisection(size_t size, std::function<BisectSample(size_t)> evaluate);

  /// The oldest and the newest index that have an outcome; `std::nullopt` if fewer than two do.
  const std::optional<BisectRange>& endpoints() const { return endpoints_; }
  /// The changes between the endpoints, oldest first; empty if the endpoints have equal outcomes. In each
  /// range, `first` has the old outcome, `last` has the new one, and all other indexes were skipped.
  const std::vector<BisectRange>& changes() const { return changes_; }
  /// The evaluated samples, by index.
  const std::map<size_t, BisectSample>& samples() const { return samples_; }

  /// Returns the outcome at `index`, which must be an endpoint or a bound of a change.
  const Outcome& GetOutcome(size_t index) const { return samples_.at(index).outcome.value(); }

  /// Returns the samples of `change`, which must be one of changes(), including both bounds.
  std::vector<BisectSample> GetSamples(const BisectRange& change) const;

 private:
  // Returns null if the sample has no outcome.
  const Outcome* EvaluateIndex(size_t index);
  bool IsEquivalent(const Outcome& a, const Outcome& b) const;
  BisectRange NarrowRange(BisectRange range);

  std::function<BisectSample(size_t)> evaluate_;
  bool compares_reasons_ = false;
  std::optional<BisectRange> endpoints_;
  std::vector<BisectRange> changes_;
  std::map<size_t, BisectSample> samples_;
};

}  // namespace lockstep
