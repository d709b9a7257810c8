#pragma once

#include "runners/runner_extension.h"

namespace lockstep::ampel {

/// Returns the extension that interprets the results and errors of AMPEL's library and command line, and
/// probes their capabilities.
const RunnerExtension& GetRunnerExtension();

}  // namespace lockstep::ampel
