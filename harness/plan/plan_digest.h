#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/config/config.h"
#include "lockstep/result.h"

/// The digests by which `lockstep merge` recognizes the shards of one tree. They do not depend on the
/// location of the tree, or on the reports in it.
namespace lockstep {

/// Returns RunResult::plan_digest for `rows`. It covers the content of suites, inputs and profiles only if
/// `config` requests a JSON report, since no other kind can be merged.
std::string ComputePlanDigest(const Config& config, const std::vector<CaseResult>& rows);

/// Returns RunResult::source_digests: those of each runner's files and of the tracked files of the git
/// checkout, which an engine or a case may import. The result is empty without a JSON report.
std::map<std::string, std::string> ComputeSourceDigests(const Config& config);

}  // namespace lockstep
