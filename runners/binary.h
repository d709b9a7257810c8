#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "lockstep/runner.h"
#include "runners/profile/profile.h"
#include "runners/program.h"

namespace lockstep {

/// A program that is started once for each case.
struct Binary {
  std::string path;
  /// The value of {here}.
  std::filesystem::path profile_directory;
  BinaryCall call;
  /// The variables that the profile sets.
  Environment environment;
  RunnerOverrides overrides;
  std::vector<std::string> capabilities;
};

/// Returns a shell command line that runs `binary` on `input`, with the program's path taken from the shell
/// variable named `variable`. The command must run in `input.folder`.
std::string FormatCallWithVariable(const Binary& binary, const Input& input, const std::string& variable);

/// Returns an instance that starts `binary` for each input and applies the profile's outcome rules.
std::unique_ptr<Instance> StartBinary(Binary binary);

}  // namespace lockstep
