#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/io/files.h"
#include "harness/analysis/batch_runner.h"
#include "harness/analysis/explore/mutable_input.h"
#include "harness/analysis/explore/options.h"
#include "harness/analysis/explore/reproducer.h"
#include "harness/analysis/releases.h"

namespace lockstep {

/// An input derived from a case.
struct Variant {
  MutableInput input;
  /// The description that MutateInput returned. Empty if `input` is the case's own input.
  std::string mutation;
};

/// The differences that have the same signature, and so probably the same root cause.
struct DifferenceGroup {
  /// See ComputeDifferenceSignature.
  std::string signature;
  /// The indexes of the older and the newer runner.
  std::array<size_t, 2> runners{};
  /// The kind of the first difference. Shrinking preserves it, so "now accepts" cannot become "now rejects".
  Difference::Kind kind{};
  /// Whether one of the two runners timed out.
  bool has_timeout = false;
  /// The first few variants with a difference of that kind.
  std::vector<Variant> examples;
  size_t variant_count = 0;
  /// The ids of the cases from which the variants were derived.
  std::vector<std::string> case_ids;
  /// Whether the time limit ended before the difference was confirmed or refuted.
  bool is_undecided = false;
};

/// A group whose difference is deterministic, with one shrunk example.
struct ConfirmedDifference {
  Reproducer reproducer;
  Variant variant;
  /// False if shrinking timed out, or if only the unshrunk input could be confirmed.
  bool is_minimal = false;
  /// These two are copied from the DifferenceGroup.
  size_t variant_count = 0;
  std::vector<std::string> case_ids;
};

/// The common steps of `explore` and `shrink`: runs variants, groups their differences, and then confirms,
/// shrinks and exports one variant of each group. Methods that run cases throw Error on an interrupt.
class DifferenceSearch {
 public:
  /// `all_cases` includes those that are not selected. Throws VersionResolutionError, or Error if there are
  /// fewer than two runners or `options.out` is unusable.
  DifferenceSearch(const RunnerProvider& provider, const std::vector<Case>& all_cases,
                   ExploreOptions options);

  InputConverter& converter() { return converter_; }
  const std::vector<VersionedRunner>& releases() const { return releases_; }
  const std::vector<DifferenceGroup>& groups() const { return groups_; }
  const std::vector<ConfirmedDifference>& confirmed_differences() const { return confirmed_differences_; }

  /// Downloads and builds every runner, and with `warm` its warm runner.
  void PrepareRunners(bool warm) { batch_runner_.PrepareRunners(GetPlannedRunners(releases_), warm); }

  /// Runs `variants` on every runner and returns one row for each. The row of a variant that would be invalid
  /// in a suite has no case and no cells.
  RunResult RunVariants(const std::vector<Variant>& variants, const BatchOptions& options);

  /// Returns the differences of `row`, without those of reasons unless ExploreOptions::reasons is set.
  std::vector<Difference> GetRelevantDifferences(const CaseResult& row) const;

  /// Adds to groups() the relevant differences of `row`, which is the row of `variant` in `run`.
  void RecordDifferences(const Variant& variant, const CaseResult& row, const RunResult& run);

  /// Fills confirmed_differences() from groups(). Shrinking ends at `shrink_deadline`, and all other work a
  /// few seconds later. The groups that remain are marked as undecided.
  void ConfirmGroups(Deadline shrink_deadline);

 private:
  RunResult RunOnGroupRunners(const DifferenceGroup& group, Case test, BatchOptions options);
  bool MatchesGroup(const DifferenceGroup& group, const Case& origin, const RunResult& run) const;
  // Returns `std::nullopt` unless `input` has the difference of `group` in each of `options.repeat` runs.
  std::optional<RunResult> ReproduceDifference(const DifferenceGroup& group, const MutableInput& input,
                                               const BatchOptions& options);
  fs::path CreateReproducerDirectory(const std::string& case_name);
  std::optional<Reproducer> ExportReproducer(const DifferenceGroup& group, const MutableInput& input,
                                             const BatchOptions& trial_options);
  std::optional<Reproducer> ConfirmInput(const DifferenceGroup& group, const MutableInput& input,
                                         const BatchOptions& trial_options);
  std::optional<ConfirmedDifference> ConfirmGroup(const DifferenceGroup& group, Deadline shrink_deadline);

  const Config& config_;
  ExploreOptions options_;
  BatchRunner batch_runner_;
  InputConverter converter_;
  std::vector<VersionedRunner> releases_;
  TemporaryDirectory scratch_directory_;
  std::optional<TemporaryDirectory> default_output_directory_;
  // The time after which RunOnGroupRunners throws.
  Deadline confirmation_deadline_ = Deadline::max();
  std::vector<DifferenceGroup> groups_;
  std::vector<ConfirmedDifference> confirmed_differences_;
};

}  // namespace lockstep
