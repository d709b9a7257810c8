#pragma once

#include <string>
#include <vector>

#include "lockstep/options.h"
#include "lockstep/result.h"

namespace lockstep {

/// Runs every suite under `directory` on every runner, writes the reports in `options.reports`, and returns
/// the result without printing it. `listener` may be null; the caller retains ownership.
///
/// Throws Error, before any case runs, if the options, the configuration or a suite is invalid. An
/// unavailable runner does not cause an exception: see RunnerResult::missing and RunResult::exit_code().
/// Also throws Error, after the run, if a report cannot be written.
RunResult Run(const std::string& directory, const Options& options = {}, Listener* listener = nullptr);

/// Returns the version of the lockstep library.
std::string LockstepVersion();

}  // namespace lockstep
