#pragma once

#include <lockstep/library.h>

/// These return a rule engine on Lua. lua_host.cpp is compiled once for each version, and defines one of
/// them.
lockstep::Library Lua53();
lockstep::Library Lua54();
