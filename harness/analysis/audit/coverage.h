#pragma once

#include <string>
#include <vector>

#include "harness/config/config.h"
#include "lockstep/result.h"
#include "suites/case_extension.h"

namespace lockstep {

struct UncoveredRule {
  std::string file;
  Rule rule;
  /// Whether `file` contains rules of more than one policy.
  bool is_multi_policy_file = false;
};

/// Branch coverage of policy rules. Each rule has two branches: it passes, or it fails on evidence that it
/// evaluated. A vacuous verdict, missing evidence, an evaluation error and a skip cover neither.
///
/// A file whose rules are unknown counts as one rule, numbered 0, that passes if the verdict accepts.
struct Coverage {
  /// Returns the percentage of covered branches, rounded down to one decimal so that 100 means all of them.
  double ComputePercentage() const;

  size_t policy_count = 0;
  size_t rule_count = 0;
  size_t covered_branch_count = 0;
  /// The files that no case uses as its policy. Their rules are not repeated in the two lists below.
  std::vector<std::string> untested_policies;
  std::vector<UncoveredRule> never_passed;
  std::vector<UncoveredRule> never_failed;
};

/// Returns the coverage of every policy that is under `config.root` or is named by a case of `run`. Paths are
/// relative to that root. Only ok cells count, and not those of `expect: SAME`.
Coverage ComputeCoverage(const RunResult& run, const Config& config, const CaseExtension& extension);

}  // namespace lockstep
