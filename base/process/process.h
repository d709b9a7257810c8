#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "base/process/command.h"
#include "base/process/spawn.h"

namespace lockstep {

/// Owns a child process and its process group. Deadlines exclude the time that this process is suspended. Not
/// thread-safe.
class Process {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  /// Takes ownership of `child`. Kills the child and throws Error if it cannot be monitored.
  explicit Process(ChildHandle child);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Kills the process group.
  ~Process();

  /// Writes `request` to the child's stdin, and returns the next line of its stdout without the newline.
  /// Returns std::nullopt if the child exits, `deadline` passes or the line exceeds kMaxDocumentBytes; call
  /// Finish in that case.
  std::optional<std::string> Exchange(std::string request, Deadline deadline);

  /// Returns the child's stderr output since the previous call.
  std::string TakeStderr();

  /// Writes `input`, closes stdin and waits for the child to exit. At `deadline`, sends SIGTERM to the
  /// process group, and SIGKILL after a grace period. Remaining members of the group are always killed.
  ProcessResult Finish(std::string input, Deadline deadline);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Runs `command` until it exits or `timeout` expires. Throws Error if it cannot be started.
ProcessResult RunProcess(const Command& command, std::chrono::steady_clock::duration timeout);

/// Like the other overload, until `deadline`.
ProcessResult RunProcess(const Command& command, Process::Deadline deadline);

/// Runs a build tool or package manager, located with FindTool, and returns its stdout.
/// Throws Error, which includes the tool's output, unless it succeeds within `timeout`.
std::string RunTool(Command command, std::chrono::seconds timeout);

}  // namespace lockstep
