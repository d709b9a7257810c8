#pragma once

#include <concepts>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/error.h"
#include "lockstep/library.h"
#include "lockstep/runner.h"

namespace lockstep {

/// Selects one or more runners. Set one of `spec`, `worker`, `library` and `custom`.
struct RunnerSpec {
  RunnerSpec() = default;
  RunnerSpec(const char* text) : spec(text) {}
  RunnerSpec(std::string text) : spec(std::move(text)) {}
  template <std::derived_from<Runner> T>
  RunnerSpec(std::shared_ptr<T> runner) : custom(std::move(runner)) {}

  /// A runner spec as on the command line, such as "stable", "old=v1.3.1" or "last:3".
  std::string spec;
  /// The command line of an installed worker.
  std::vector<std::string> worker;
  /// A linked library in addition to the one passed to RegisterLibrary. Requires `name`.
  std::optional<Library> library;
  /// A custom runner. lockstep shares ownership of it.
  std::shared_ptr<Runner> custom;

  /// The runner's name in reports. Equivalent to the prefix "NAME=" in `spec`.
  std::string name;
  /// The name of a built-in engine, or the path of a profile. Empty means the engine of the suite.
  std::string engine;
  /// Additional environment variables and command-line arguments for the engine.
  std::map<std::string, std::string> env;
  std::vector<std::string> args;

  /// The location of this spec in a configuration file, if any. Relative paths are resolved against that
  /// file's directory, or otherwise against the working directory.
  Location where;
};

}  // namespace lockstep
