#pragma once

#include "harness/cli/arguments.h"
#include "harness/cli/command_spec.h"

namespace lockstep {

/// Returns the description of all commands. Its options and actions refer to `arguments`, which must outlive
/// it.
CommandSpec MakeProgramSpec(Arguments& arguments);

}  // namespace lockstep
