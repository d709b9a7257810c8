#pragma once

#include <chrono>

namespace lockstep {

/// Extends a deadline by the time that this process spends suspended. SIGSTOP cannot be handled and the
/// steady clock does not stop, so a suspension is detected as a gap between two calls of Poll.
class DeadlineTimer {
 public:
  using Clock = std::chrono::steady_clock;

  /// A waiting thread must call Poll at least this often.
  static constexpr std::chrono::milliseconds kPollInterval{100};

  /// If `deadline` is the result of this thread's last call of MakeDeadline, the timer includes every
  /// suspension since that call.
  explicit DeadlineTimer(Clock::time_point deadline);
  DeadlineTimer(const DeadlineTimer&) = delete;
  DeadlineTimer& operator=(const DeadlineTimer&) = delete;

  /// Returns the remaining time, which is negative after the extended deadline.
  Clock::duration Poll();

  struct State {
    Clock::time_point deadline;
    Clock::time_point polled_at;
    Clock::duration suspended{};
  };

 private:
  State own_state_;
  State* state_;
};

/// Returns the deadline at which `timeout` expires, and starts to track suspensions for it on this thread.
std::chrono::steady_clock::time_point MakeDeadline(std::chrono::steady_clock::duration timeout);

/// Returns whether `deadline` has passed, not counting the time spent suspended.
bool HasExpired(std::chrono::steady_clock::time_point deadline);

}  // namespace lockstep
