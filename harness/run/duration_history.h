#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

#include "fetch/metadata_store.h"
#include "lockstep/result.h"

namespace lockstep {

/// The most recent durations of the slow cases under one root directory.
class DurationHistory {
 public:
  DurationHistory(MetadataStore store, const std::filesystem::path& root);

  bool empty() const { return seconds_by_case_.empty(); }

  /// Returns the duration of `test`, or 0 if it is fast or has not run before.
  double GetSeconds(const Case& test) const;

  /// Stores the durations in `run` that differ from the recorded ones by a factor of two or more.
  void Update(const RunResult& run);

 private:
  MetadataStore store_;
  std::string record_key_;
  std::unordered_map<std::string, double> seconds_by_case_;
};

}  // namespace lockstep
