#pragma once

#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "base/process/environment.h"
#include "harness/config/report_request.h"
#include "lockstep/options.h"

namespace lockstep {

/// Returns the reports in `options`, or else those in LOCKSTEP_REPORT. With LOCKSTEP_REPORT_PART=2, the file
/// "out.json" in that variable becomes "out.2.json", so that shards do not overwrite each other's reports.
/// Never throws, so it also serves to report that LoadConfig failed.
ReportRequests GetReportRequests(const Options& options,
                                 const Environment& environment = GetProcessEnvironment());

/// Sets the unset fields of `options`, except `reports`, from the LOCKSTEP_* variables in `environment`.
/// Throws Error if a variable is malformed.
void ApplyEnvironment(const Environment& environment, Options& options);

/// Sets the fields of `options` that are still unset from `root`, the root of lockstep.yaml. Errors are added
/// to the diagnostics of its document.
void ApplyConfigFile(const YamlField& root, const Environment& environment, Options& options);

/// Throws Error if `options.jobs`, `options.repeat` or `options.retries` is out of range.
void ValidateOptions(const Options& options);

/// Returns the shard in GoogleTest's or Bazel's sharding variables as "i/n", or an empty string. Creates the
/// shard status file, by which a test program declares that it supports sharding. Throws Error if the
/// variables are malformed.
std::string GetTestRunnerShard(const Environment& environment = GetProcessEnvironment());

}  // namespace lockstep
