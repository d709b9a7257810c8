#pragma once

#include <string>
#include <vector>

#include "harness/cli/command_spec.h"

namespace lockstep {

/// Returns the tokens that may follow `command`: its long flags, the choices of its positional arguments, and
/// its subcommands with their tokens.
std::vector<std::string> ListCompletions(const CommandSpec& command);

/// Returns the completion script of `program` for `shell`, which is "bash", "zsh" or "fish".
std::string MakeCompletionScript(const std::string& shell, const CommandSpec& program);

}  // namespace lockstep
