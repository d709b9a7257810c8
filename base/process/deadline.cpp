#include "base/process/deadline.h"

namespace lockstep {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): constinit rules out an exception
constinit thread_local DeadlineTimer::State current_deadline_state;

}  // namespace

DeadlineTimer::DeadlineTimer(Clock::time_point deadline)
    : own_state_{deadline, Clock::now()},
      state_(current_deadline_state.deadline == deadline ? &current_deadline_state : &own_state_) {}

DeadlineTimer::Clock::duration DeadlineTimer::Poll() {
  const Clock::time_point now = Clock::now();
  const Clock::duration gap = now - state_->polled_at;
  // One interval always counts, so that the deadline also expires on an overloaded machine.
  if (gap > 2 * kPollInterval) state_->suspended += gap - kPollInterval;
  state_->polled_at = now;
  return state_->deadline - now + state_->suspended;
}

std::chrono::steady_clock::time_point MakeDeadline(std::chrono::steady_clock::duration timeout) {
  const auto now = std::chrono::steady_clock::now();
  current_deadline_state = {now + timeout, now};
  return current_deadline_state.deadline;
}

bool HasExpired(std::chrono::steady_clock::time_point deadline) {
  return DeadlineTimer(deadline).Poll().count() <= 0;
}

}  // namespace lockstep
