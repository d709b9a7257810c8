#include "base/process/interrupt.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <thread>

#include "lockstep/error.h"

namespace lockstep {
namespace {

constexpr std::array<int, 3> kSignals = {SIGINT, SIGTERM, SIGHUP};

// A signal handler can access only static, lock-free state.
std::atomic<int> received_signal;
std::atomic<int> scope_count;
std::array<std::atomic<pid_t>, 16384> child_groups;

struct sigaction previous_alarm_action;

void HandleAlarm(int /*number*/) { alarm(1); }

void HandleInterrupt(int signal_number) {
  const int error_number = errno;
  // Raise SIGALRM every second, so that a call that blocks on a pipe fails with EINTR and shutdown can
  // proceed.
  if (received_signal.exchange(signal_number) == 0) {
    struct sigaction action{};
    action.sa_handler = HandleAlarm;
    sigaction(SIGALRM, &action, &previous_alarm_action);
    alarm(1);
  }
  for (const auto& slot : child_groups) {
    if (const pid_t group = slot; group != 0) kill(-group, SIGKILL);
  }
  errno = error_number;
}

}  // namespace

InterruptScope::InterruptScope() {
  if (scope_count++ == 0) received_signal = 0;
  struct sigaction action{};
  action.sa_handler = HandleInterrupt;
  action.sa_flags = SA_RESTART;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &previous_actions_[i]);
    // nohup ignores SIGHUP on purpose.
    if (kSignals[i] != SIGHUP || previous_actions_[i].sa_handler != SIG_IGN)
      sigaction(kSignals[i], &action, nullptr);
  }
}

InterruptScope::~InterruptScope() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_actions_[i], nullptr);
  if (--scope_count > 0 || received_signal.exchange(0) == 0) return;
  alarm(0);
  sigaction(SIGALRM, &previous_alarm_action, nullptr);
}

void IgnoreBrokenPipes() { [[maybe_unused]] static const auto previous = std::signal(SIGPIPE, SIG_IGN); }

int GetInterruptSignal() { return received_signal; }

void ThrowIfInterrupted() {
  if (received_signal != 0) throw Error("interrupted");
}

void SleepInterruptibly(std::chrono::milliseconds duration) {
  constexpr std::chrono::milliseconds kPollInterval{20};
  for (; duration.count() > 0; duration -= kPollInterval) {
    ThrowIfInterrupted();
    std::this_thread::sleep_for(std::min(duration, kPollInterval));
  }
}

KillOnInterrupt::KillOnInterrupt(pid_t group) {
  for (auto& slot : child_groups) {
    if (pid_t unused = 0; slot.compare_exchange_strong(unused, group)) {
      slot_ = &slot;
      break;
    }
  }
  // The signal may have arrived while the child was starting.
  if (received_signal != 0) kill(-group, SIGKILL);
}

KillOnInterrupt::~KillOnInterrupt() {
  if (slot_) *slot_ = 0;
}

}  // namespace lockstep
