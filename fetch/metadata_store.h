#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "lockstep/value.h"

namespace lockstep {

/// Small JSON records that persist between runs, by key. Threads and processes can share one store.
/// Records are only an optimization, so I/O errors are not reported.
class MetadataStore {
 public:
  struct Record {
    Value value;
    /// The time since the record was stored.
    std::chrono::seconds age;
  };

  explicit MetadataStore(const std::filesystem::path& cache_directory)
      : directory_(cache_directory / "notes") {}

  /// Returns the record stored under `key`, or std::nullopt if it is missing or unreadable.
  std::optional<Record> LoadRecord(const std::string& key) const;

  /// Returns the value stored under `key`, or null if it is missing or unreadable.
  Value LoadValue(const std::string& key) const;

  /// Atomically replaces the value under `key` with `value`.
  void StoreRecord(const std::string& key, const Value& value) const;

  /// Replaces the value under `key` with `update(old_value)`, while holding an inter-process lock.
  void UpdateRecord(const std::string& key, const std::function<Value(const Value&)>& update) const;

  /// Removes the records that were stored at least `min_age` ago.
  void Prune(std::chrono::seconds min_age) const;

 private:
  std::filesystem::path GetRecordPath(const std::string& key) const;

  std::filesystem::path directory_;
};

}  // namespace lockstep
