#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "lockstep/result.h"

namespace lockstep {

/// The `known-differences:` list of lockstep.yaml.
class KnownDifferences {
 public:
  KnownDifferences() = default;

  /// Parses `list`, and adds errors to its document. `root_prefix` is the path of the run's root relative to
  /// the directory of lockstep.yaml, such as "osv" or ".". Throws Error if interrupted.
  KnownDifferences(const YamlField& list, std::string root_prefix);

  /// Returns the first entry that matches `test` on `run.runners[runner]`, or nullptr. An entry without
  /// `runner` matches only runners of the suite's engine. An entry with a wildcard does not match a case that
  /// expects the entry's `outcome`, because it could only hide an incorrect reason or a vacuous verdict
  /// there.
  std::shared_ptr<const KnownDifference> Find(const Case& test, const RunResult& run, size_t runner) const;

  /// Returns a placeholder case for each entry that can never apply: it matches none of `cases`, an earlier
  /// entry shadows it for every case, or its `runner` is not in a non-empty `runner_names`. A run in a
  /// subdirectory checks only the entries that start with its path. Throws Error if interrupted.
  std::vector<Case> FindUnmatched(const std::vector<Case>& cases,
                                  const std::vector<std::string>& runner_names) const;

  /// Returns the name of `test` that an entry's `case` pattern is matched against.
  std::string GetCaseName(const Case& test) const;

 private:
  class Index;

  // Shared, because every plan has a copy. Null if there are no entries.
  std::shared_ptr<const Index> index_;
  std::string root_prefix_ = ".";
};

/// Returns whether `outcome` has the verdict, values or engine error of `expectation`. If its cell fails
/// nevertheless, the cause is its reason or phase, or a vacuous verdict. Returns false for `expect: SAME`.
bool DiffersAtMostInReason(const Expectation& expectation, const Outcome& outcome);

}  // namespace lockstep
