#pragma once

#include <string>

#include "lockstep/result.h"

namespace lockstep {

struct RunComparison {
  /// Console text: the runners whose version changed, then the new failures and the fixed, changed, added and
  /// removed cells.
  std::string text;
  /// Whether a cell fails only in the newer run, or the newer run fails for a reason other than its cells.
  bool has_regression = false;
};

/// Compares the cells of `older` and `newer`, matched by suite, case name and runner name.
RunComparison CompareRuns(const RunResult& older, const RunResult& newer);

}  // namespace lockstep
