#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>

namespace lockstep {

/// Handles SIGINT, SIGTERM and SIGHUP during its lifetime, for a graceful shutdown. The handler kills the
/// child process groups, which do not receive Ctrl-C from the terminal, and records the signal for
/// GetInterruptSignal.
class InterruptScope {
 public:
  InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  std::array<struct sigaction, 3> previous_actions_{};
};

/// Ignores SIGPIPE, so that a write to a pipe without a reader fails with EPIPE.
void IgnoreBrokenPipes();

/// Returns the signal received in the current InterruptScope, or 0.
int GetInterruptSignal();

/// Throws Error if GetInterruptSignal() is not 0.
void ThrowIfInterrupted();

/// Sleeps for `duration`. Throws Error as soon as an interrupt signal is received.
void SleepInterruptibly(std::chrono::milliseconds duration);

/// Registers the process group `group`, during this object's lifetime, to be killed on an interrupt signal.
class KillOnInterrupt {
 public:
  explicit KillOnInterrupt(pid_t group);
  KillOnInterrupt(const KillOnInterrupt&) = delete;
  KillOnInterrupt& operator=(const KillOnInterrupt&) = delete;
  ~KillOnInterrupt();

 private:
  std::atomic<pid_t>* slot_ = nullptr;
};

}  // namespace lockstep
