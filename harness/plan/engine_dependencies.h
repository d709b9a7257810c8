#pragma once

#include <set>
#include <string>

#include "harness/config/config.h"

namespace lockstep {

/// The local files that determine the behaviour of a run's engines, and so affect every case.
struct EngineDependencies {
  /// Absolute paths of files and directories, which need not exist.
  std::set<std::string> paths;
  /// False if an engine includes local code that can read files outside `paths`: a worker, a binary, a linked
  /// library, a build command, an install command, or a file that an argument or variable names.
  bool is_complete = true;
};

/// Returns the dependencies of the settings, runners and tools of `config`. Starts no process.
EngineDependencies FindEngineDependencies(const Config& config);

/// Returns the git checkout that contains `config.root`, or else `config.config_directory`.
std::filesystem::path GetProjectDirectory(const Config& config);

}  // namespace lockstep
