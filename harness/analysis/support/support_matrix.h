#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/config/runner_provider.h"
#include "lockstep/result.h"

namespace lockstep {

/// The result of one case on one version when the case's requirements are ignored.
struct SupportCell {
  /// Ordered by increasing severity.
  enum class Kind {
    kCorrect,
    /// The runner could not be prepared, the input cannot be passed to it, or there is no outcome to compare
    /// with.
    kUnknown,
    kIncorrect,
    /// The version accepts an input that the case expects it to reject.
    kFalseAccept,
  };

  Kind kind = Kind::kUnknown;
  /// Why `lockstep run` skips the cell; empty if it does not.
  std::string skip_reason;
  bool is_known_difference = false;
  /// Whether `kind` is kUnknown because the runners disagree without a majority.
  bool has_no_majority = false;
  /// Whether `kind` is kUnknown because lockstep cannot pass the input, or an earlier step's, to the runner.
  bool is_inexpressible = false;
  /// For example, "expected FAIL, got PASS".
  std::string summary;
  /// The engine's explanation.
  std::string reason;
};

/// Every selected case on every version.
struct SupportMatrix {
  struct Row {
    std::shared_ptr<const Case> test;
    /// One for each runner.
    std::vector<SupportCell> cells;
  };

  /// The run with requirements applied. Its runners are sorted by ascending version.
  RunResult run;
  std::vector<Row> rows;
  /// Indexes into `rows`, by policy path.
  std::map<std::string, std::vector<size_t>> rows_by_policy;
  /// Whether --changed deselected every case.
  bool is_unaffected = false;
};

/// Runs the selected cases, and then reruns those with a skipped cell without their requirements. Uses the
/// last ten releases if no runners are configured. Throws VersionResolutionError, or Error for invalid input.
SupportMatrix BuildSupportMatrix(const RunnerProvider& provider);

}  // namespace lockstep
