#pragma once

#include <sys/types.h>

#include <array>
#include <functional>

#include "base/io/file_descriptor.h"
#include "base/process/command.h"

namespace lockstep {

/// A new child process in its own process group, and the parent's ends of its stdin, stdout and stderr pipes.
/// The child inherits no other file descriptor, and has default signal dispositions.
struct ChildHandle {
  pid_t pid = 0;
  FileDescriptor in;
  FileDescriptor out;
  FileDescriptor err;
  /// The kernel kills the process group when this pipe is closed, so the child cannot outlive the parent,
  /// even if the parent receives SIGKILL.
  std::array<FileDescriptor, 2> parent_death_pipe;
};

/// Raises RLIMIT_NOFILE to at most 65536, and returns the number of concurrent child processes that it
/// allows.
size_t RaiseOpenFileLimit();

/// Starts `command`. The caller writes `command.input`. Throws Error if the program cannot be started.
ChildHandle Spawn(const Command& command);

/// Runs `body` in a forked child, which exits when `body` returns. Throws Error if the fork fails.
ChildHandle Fork(const std::function<void()>& body);

}  // namespace lockstep
