#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lockstep/input.h"
#include "lockstep/outcome.h"

namespace lockstep {

/// An engine that is linked into the test program.
struct Library {
  /// The name of the engine's profile, such as "jq".
  std::string engine;
  /// Runs one case. It is called in a child process, forked from the test program, that runs one case at a
  /// time. It therefore need not be thread-safe, and a crash, an exception or an infinite loop fails only one
  /// cell.
  std::function<Outcome(const Input&)> run;
  /// If this is not a version number, the library is ordered after every release.
  std::string version;
  /// Capabilities in addition to those that the profile derives from the version or detects with a probe.
  std::vector<std::string> capabilities;
};

/// Registers `library` as the `head` runner of its engine. Call it before the run, from main or from a static
/// initializer.
void RegisterLibrary(Library library);

}  // namespace lockstep
