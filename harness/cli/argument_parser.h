#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/cli/command_spec.h"

namespace lockstep {

/// Parses `arguments`, which exclude the program name, into the destinations of the options of `program`.
/// Returns the action of the selected command. For --help, --version or no command, prints the text and
/// returns an action that only returns the exit code. Throws Error for an invalid command line.
std::function<int()> ParseArguments(const CommandSpec& program, std::vector<std::string> arguments);

}  // namespace lockstep
