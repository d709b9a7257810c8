#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "base/process/command.h"
#include "lockstep/library.h"

namespace lockstep {

/// A release, a build or a user's file. The profile's Invocation specifies how it is run.
struct ProgramFile {
  std::string path;
};

/// A command that implements the worker protocol.
struct WorkerCommand {
  std::vector<std::string> argv;
  /// The working directory. If empty, it is inherited.
  std::string directory;
};

/// One version of an engine, available on this machine.
struct Program {
  std::variant<ProgramFile, WorkerCommand, Library> target;
  /// Empty if the version has to be probed.
  std::string version;
  std::string origin;
  /// Whether it is a cached build or download of a fixed version.
  bool is_immutable = false;
};

/// The environment variables and arguments that a runner adds to those of its profile.
struct RunnerOverrides {
  Environment environment;
  std::vector<std::string> args;
  /// The `pass-env` variables. Their values never appear in output.
  Environment passed_variables;
};

/// Returns whether `file` is a statically linked executable. The behavior of a script, a symbolic link or a
/// dynamically linked executable can change while the file itself does not.
bool IsSelfContained(const std::string& file);

/// Returns the complete environment of an engine process. `overrides` take precedence over
/// `profile_environment`.
Environment MakeProcessEnvironment(const Environment& profile_environment, const RunnerOverrides& overrides);

/// Returns a POSIX shell command line that runs `command`. It sets only the variables in
/// `profile_environment` and `overrides.environment`.
std::string FormatShellCommand(const Command& command, const Environment& profile_environment,
                               const RunnerOverrides& overrides);

/// Returns the crash or timeout outcome of a process that terminated without a result. `process_description`
/// starts the reason: "the worker".
Outcome MakeFailureOutcome(const ProcessResult& result, const std::string& process_description);

/// The maximum size of stdout, and of stderr, that is retained for a cell.
inline constexpr size_t kMaxRetainedOutputBytes = 4096;

/// Joins `out` and `err`, each truncated to kMaxRetainedOutputBytes.
std::string TruncateOutput(std::string_view out, std::string_view err);

}  // namespace lockstep
