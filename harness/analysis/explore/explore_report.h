#pragma once

#include <string>

#include "harness/analysis/explore/explore.h"

namespace lockstep {

std::string FormatText(const ExploreResult& result);
Value::Map FormatJson(const ExploreResult& result);

/// Returns kExitFailed if a difference was confirmed, and kExitNothingRan if no variant was compared.
int GetExitCode(const ExploreResult& result);

std::string FormatText(const ShrinkResult& result);
Value::Map FormatJson(const ShrinkResult& result);

/// Returns kExitFailed if no difference was confirmed.
int GetExitCode(const ShrinkResult& result);

}  // namespace lockstep
