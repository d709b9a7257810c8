#pragma once

#include <string>

#include "runners/runner_extension.h"

namespace lockstep::ampel {

/// Returns whether `outcome` is vacuous, or has a decisive tenet whose code returned no result.
bool CanResultFromUnreadEvidence(const Outcome& outcome);

/// Runs a probe policy over each file in the local evidence sources of `input`, because the engine ignores
/// files that it cannot load and does not report them. Returns a message that names the first such file, or
/// an empty string. `cache` stores the result for each file. Throws if `run_probe` does.
std::string ProbeEvidenceSources(const Input& input, const ProbeFunction& run_probe, ProbeCache& cache);

}  // namespace lockstep::ampel
