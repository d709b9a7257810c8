#pragma once

#include <vector>

#include "base/diagnostics.h"
#include "lockstep/case.h"
#include "suites/input_schema.h"

namespace lockstep {

/// Returns the cases of every suite under `context.root`, in name order, with a directory's files before its
/// subdirectories. Reads the files that ListCandidateFiles returns. Adds errors to `diagnostics`, each
/// with the engine's name. Formats that support it read up to `thread_count` files concurrently.
std::vector<Case> DiscoverCases(const FormatContext& context, Diagnostics& diagnostics, int thread_count = 1);

}  // namespace lockstep
