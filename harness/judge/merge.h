#pragma once

#include <string>
#include <vector>

#include "lockstep/result.h"

namespace lockstep {

/// The stored result of one shard, or of a subset of the runners.
struct PartialReport {
  std::string file;
  RunResult run;
};

/// Combines `reports`, which must not be empty, and judges each row again with all of its cells. Throws Error
/// if a report is incomplete, duplicated, missing or from another plan or tree, or if two reports have
/// different versions of one runner.
RunResult MergeReports(std::vector<PartialReport> reports);

}  // namespace lockstep
