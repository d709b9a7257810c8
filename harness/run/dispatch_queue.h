#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace lockstep {

/// Passes messages from many threads to one handler, in order and one at a time, without holding a lock while
/// the handler runs. There is no dispatcher thread, whose wake-up for each message would limit throughput: a
/// posting thread that finds no active dispatcher becomes the dispatcher until the queue is empty.
template <typename Message>
class DispatchQueue {
 public:
  /// `handler` must not throw.
  explicit DispatchQueue(std::function<void(Message&)> handler) : handler_(std::move(handler)) {}

  /// Thread-safe. Once all concurrent calls have returned, all of their messages have been handled.
  void Post(Message message) {
    std::unique_lock lock(mutex_);
    pending_.push_back(std::move(message));
    if (std::exchange(has_dispatcher_, true)) return;
    while (!pending_.empty()) {
      batch_.swap(pending_);
      lock.unlock();
      for (Message& next : batch_) handler_(next);
      batch_.clear();
      lock.lock();
    }
    has_dispatcher_ = false;
  }

 private:
  std::function<void(Message&)> handler_;
  // Accessed only by the current dispatcher.
  std::vector<Message> batch_;

  // Guards the members below.
  std::mutex mutex_;
  std::vector<Message> pending_;
  bool has_dispatcher_ = false;
};

}  // namespace lockstep
