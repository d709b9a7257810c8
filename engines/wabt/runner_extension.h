#pragma once

#include "runners/runner_extension.h"

namespace lockstep::wasm {

/// Returns the extension that serves all steps of a script from one invocation of spectest-interp, which
/// evaluates the assertions itself.
const RunnerExtension& GetRunnerExtension();

}  // namespace lockstep::wasm
