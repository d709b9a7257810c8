#pragma once

#include <filesystem>
#include <string_view>

#include "lockstep/value.h"

namespace lockstep::wasm {

inline constexpr std::string_view kStepsFileName = "steps.json";

/// Writes `commands` to kStepsFileName in `directory`, as input for any release of spectest-interp: a header
/// line, one line for each command, and a footer line. Source line numbers are not unique, so each command's
/// `line` is its 1-based step number. The line of a module definition is empty, and an `instance` command
/// becomes a `module` command, because most releases support neither.
void WriteStepsFile(const std::filesystem::path& directory, Value::List commands);

/// Whether `command` is a module that is validated but not instantiated.
bool IsModuleDefinition(const Value& command);

}  // namespace lockstep::wasm
