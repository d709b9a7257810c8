#pragma once

#include <string>
#include <vector>

#include "harness/analysis/support/support_matrix.h"

namespace lockstep {

/// The results of one version on the cases of one policy.
struct PolicySupport {
  SupportCell::Kind worst_kind = SupportCell::Kind::kCorrect;
  size_t correct_count = 0;
  /// The names of the cases of kind kFalseAccept, and of kind kIncorrect.
  std::vector<std::string> false_accepts;
  std::vector<std::string> incorrect_cases;
  /// The names of the cases whose input lockstep cannot pass to this version.
  std::vector<std::string> inexpressible_cases;

  bool operator==(const PolicySupport&) const = default;
};

struct PolicyTable {
  std::string policy;
  size_t case_count = 0;
  /// One for each runner.
  std::vector<PolicySupport> versions;
};

/// A problem in a suite or a policy.
struct SupportIssue {
  /// A case id or a policy path.
  std::string subject;
  /// The labels of the affected runners.
  std::vector<std::string> versions;
  std::string detail;
};

struct SupportResult {
  std::string engine;
  /// Sorted by ascending version.
  std::vector<RunnerResult> runners;
  /// For each runner, its version, or its full label if the version alone is ambiguous.
  std::vector<std::string> runner_labels;
  size_t case_count = 0;
  std::vector<PolicyTable> tables;

  std::vector<SupportIssue> false_accepts;
  /// Incorrect results on versions that a requirement could exclude, because newer versions are correct.
  std::vector<SupportIssue> missing_requirements;
  /// The other incorrect results, and cells without a majority.
  std::vector<SupportIssue> incorrect_results;
  /// Cases that are correct on no version and appear in none of the three lists above.
  std::vector<SupportIssue> unproven_cases;
  /// Requirements that skip cells that would be correct.
  std::vector<SupportIssue> unneeded_requirements;
  /// Cases whose result is unknown because lockstep cannot pass their input to a version.
  std::vector<SupportIssue> inexpressible_cases;

  /// Whether a cell in one of the first three lists is not a known difference.
  bool has_failures = false;
  /// Whether any cell has a kind other than kUnknown.
  bool has_judged_cells = false;
  /// See SupportMatrix::is_unaffected.
  bool is_unaffected = false;
};

/// Determines which versions support each policy of `matrix`, and which requirements are missing or unneeded.
SupportResult AnalyzeSupport(const SupportMatrix& matrix);

}  // namespace lockstep
