#pragma once

#include <vector>

#include "lockstep/error.h"

namespace lockstep {

/// Accumulates configuration and suite errors, so that one run reports all of them. Not thread-safe.
class Diagnostics {
 public:
  void Add(Fault diagnostic) { diagnostics_.push_back(std::move(diagnostic)); }

  /// Adds the diagnostics of `error`. Those without a file get `default_location`.
  void Add(const Error& error, const Location& default_location = {});

  /// Adds one occurrence of an error that may occur in many locations. All occurrences with the same message
  /// and fix are reported as one diagnostic, with their count and the first three locations.
  void AddRepeated(Fault diagnostic) { repeated_.push_back(std::move(diagnostic)); }

  /// The number of diagnostics added so far, counting each occurrence.
  size_t size() const { return diagnostics_.size() + repeated_.size(); }

  /// Throws Error with the diagnostics, deduplicated and sorted by file and line. Does nothing if there are
  /// none.
  void ThrowIfAny() const;

 private:
  std::vector<Fault> diagnostics_;
  std::vector<Fault> repeated_;
};

}  // namespace lockstep
