#pragma once

#include <filesystem>

#include "harness/config/config.h"

namespace lockstep {

/// Returns whether lockstep itself writes the absolute `path` under `config`: it is a requested report, a
/// report's temporary file, a file in the cache, or the file to which stdout or stderr is redirected.
bool IsLockstepOutputPath(const Config& config, const std::filesystem::path& path);

}  // namespace lockstep
