#pragma once

#include <string>

#include "lockstep/input.h"
#include "runners/probe_cache.h"
#include "runners/profile/profile.h"

namespace lockstep {

/// Applies a profile's `volatile` patterns, and rereads a file only if its fingerprint changes. Thread-safe.
class VolatilityChecker {
 public:
  /// `profile` must outlive this object.
  explicit VolatilityChecker(const Profile& profile) : profile_(profile) {}

  /// Returns whether the outcome of `input` may depend on more than its fields and files: the profile has no
  /// `volatile` key, a pattern matches its field or a file at the field's path, or such a file is unreadable.
  bool IsVolatile(const Input& input);

 private:
  bool IsFileVolatile(const std::string& field, const std::string& file, const Regex& pattern);

  const Profile& profile_;
  // By field, path and file fingerprint.
  ProbeCache file_results_;
};

}  // namespace lockstep
