#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/config/config.h"
#include "lockstep/result.h"

namespace lockstep {

/// Removes from `cases` those that --filter, --tag, --changed and --rerun-failed exclude. Returns whether
/// --changed removed all cases that the other options select. Throws Error if git fails for --changed.
bool SelectCases(const Config& config, std::vector<Case>& cases);

/// Returns whether `test` matches `filter`: a substring of its id, or a glob for its id or name.
bool MatchesFilter(const Case& test, const std::string& filter);

/// Removes from `cases` those that fail `predicate`, except the prerequisites and earlier job steps of the
/// cases that remain.
void FilterCases(std::vector<Case>& cases, const std::function<bool(const Case&)>& predicate);

/// Records the cells that failed in `run`, for --rerun-failed. Records of cells that did not run are
/// retained.
void StoreFailures(const Config& config, const RunResult& run);

}  // namespace lockstep
