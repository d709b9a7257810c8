#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/analysis/audit/coverage.h"
#include "harness/config/runner_provider.h"

namespace lockstep {

/// A case that an audit reports.
struct AuditFinding {
  std::shared_ptr<const Case> test;
  /// The names of the runners to which the finding applies.
  std::vector<std::string> runners;
  /// Whether `runners` are all runners that did not skip the case.
  bool is_on_all_runners = false;
  /// May be empty.
  std::string reason;
};

struct AuditResult {
  Coverage coverage;
  /// The required coverage in percent.
  std::optional<double> min_coverage;
  size_t case_count = 0;
  /// Cases whose expected rejection is caused only by missing evidence or evaluation errors.
  std::vector<AuditFinding> vacuous_failures;
  /// Cases that also pass without their evidence.
  std::vector<AuditFinding> vacuous_passes;
  /// Cases that do not meet their expectation.
  std::vector<AuditFinding> failing_cases;
  std::vector<RunnerResult> runners;
};

/// Runs the selected cases, measures their rule coverage, and finds cases that meet their expectation
/// vacuously. `min_coverage` is copied to the result. Throws Error for invalid input.
AuditResult AuditSuites(const RunnerProvider& provider, std::optional<double> min_coverage);

}  // namespace lockstep
