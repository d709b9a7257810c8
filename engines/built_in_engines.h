#pragma once

#include "runners/profile/engine_registry.h"

namespace lockstep {

/// Returns the registry of the engines in this directory. Thread-safe.
const EngineRegistry& GetBuiltInEngines();

}  // namespace lockstep
