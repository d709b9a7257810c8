#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lockstep/case.h"
#include "suites/wasm/script.h"

namespace lockstep::wasm {

/// Returns a case for each command of `script` except `register`, all in one job. `file` and `suite` are the
/// suite's path and name. Throws Error if a command is malformed or there
/// are no commands.
std::vector<Case> MakeCases(const Script& script, const std::filesystem::path& file,
                            const std::string& suite);

/// Returns the only case of `file`, which every runner skips for `reason`.
Case MakeSkippedCase(const std::filesystem::path& file, const std::string& suite, const Fault& reason);

}  // namespace lockstep::wasm
