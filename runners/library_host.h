#pragma once

#include <optional>
#include <string>

#include "base/process/environment.h"
#include "lockstep/library.h"

namespace lockstep {

/// Returns the library that RegisterLibrary() registered for `engine`, if any.
std::optional<Library> FindRegisteredLibrary(const std::string& engine);

/// Serves `library` over the worker protocol until stdin is closed. Replaces this process's environment with
/// `environment` and redirects its standard streams, so call it only in a newly forked process.
void ServeLibrary(const Library& library, const Environment& environment);

}  // namespace lockstep
