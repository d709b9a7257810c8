#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

namespace lockstep {

/// The results of boolean probes, such as the evidence probes of one runner. Thread-safe.
class ProbeCache {
 public:
  /// Returns the result for `key`, and calls `probe` if none is stored. Stores nothing if `probe` throws.
  /// Concurrent calls do not wait for each other, because each has its own deadline.
  bool GetOrProbe(const std::string& key, const std::function<bool()>& probe) {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto entry = results_.find(key); entry != results_.end()) return entry->second;
    }
    const bool result = probe();
    const std::scoped_lock lock(mutex_);
    return results_[key] = result;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, bool> results_;
};

}  // namespace lockstep
