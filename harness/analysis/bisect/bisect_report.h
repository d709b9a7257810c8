#pragma once

#include <string>

#include "harness/analysis/bisect/bisect.h"

namespace lockstep {

std::string FormatText(const BisectResult& result);
Value::Map FormatJson(const BisectResult& result);

/// Returns kExitMissingRunner after a digest mismatch, or if no change was found and the oldest or newest
/// release has no outcome. Otherwise returns kExitFailed if no change was found or a commit search failed.
int GetExitCode(const BisectResult& result);

}  // namespace lockstep
