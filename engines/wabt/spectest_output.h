#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace lockstep::wasm {

/// The reason for each failed step, by step number.
using StepFailures = std::map<int64_t, std::string>;

/// The commands of a script, other than `register`.
struct CommandCounts {
  size_t total = 0;
  size_t modules = 0;
};

/// Parses `output`, the stdout of spectest-interp for a script with `counts` commands. Most passing commands
/// print nothing, so this throws Error unless the summary line is consistent with `counts` and the listed
/// failures.
StepFailures ParseSpectestOutput(std::string_view output, CommandCounts counts);

/// Whether `reason`, from StepFailures, reports a module that could not be decoded or validated.
bool IsModuleReadFailure(std::string_view reason);

}  // namespace lockstep::wasm
