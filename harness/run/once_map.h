#pragma once

#include <future>
#include <map>
#include <mutex>

namespace lockstep {

/// A thread-safe map whose values are computed on first use, without holding a lock.
template <typename Key, typename Result>
class OnceMap {
 public:
  /// Returns the value for `key`. The first caller runs `compute`, and concurrent callers with the same `key`
  /// wait for it. An exception from `compute` is rethrown to every caller.
  const Result& GetOrCompute(const Key& key, const auto& compute) {
    std::packaged_task<Result()> task;
    std::unique_lock lock(mutex_);
    std::shared_future<Result>& future = futures_[key];
    if (!future.valid()) {
      task = std::packaged_task<Result()>(compute);
      future = task.get_future().share();
    }
    lock.unlock();
    if (task.valid()) task();
    return future.get();
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::shared_future<Result>> futures_;
};

}  // namespace lockstep
