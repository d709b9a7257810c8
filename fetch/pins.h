#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "fetch/lock_file.h"

namespace lockstep {

/// One engine's section of the lock file. Supplies the pinned versions and digests, and records those that a
/// run uses, for `lockstep lock`. Thread-safe.
class Pins {
 public:
  enum class Mode {
    /// There is no lock file, or it is ignored.
    kNone,
    /// The lock file is enforced, and a missing entry causes a warning.
    kEnforce,
    /// The lock file is enforced, and missing entries are added.
    kRecord,
  };

  /// The source name under which the library of a `head` runner is pinned.
  static constexpr const char* kLibrary = "library";

  Pins(Mode mode, EnginePins locked) : mode_(mode), locked_(std::move(locked)) {}

  bool is_recording() const { return mode_ == Mode::kRecord; }

  /// Returns the versions pinned for the floating runner `spec`, or std::nullopt. Records nothing.
  std::optional<std::vector<std::string>> FindVersions(const std::string& spec) const;

  /// Returns the versions pinned for the floating runner `spec`, otherwise the result of `resolve`, and
  /// records them as used.
  std::vector<std::string> GetOrResolveVersions(const std::string& spec,
                                                const std::function<std::vector<std::string>()>& resolve);

  /// Returns the digests pinned for `version`, by source name. The map is empty if it is not pinned.
  std::map<std::string, Digests> GetDigests(const std::string& version) const;

  /// Records that `version` was obtained from `source` with `digests`. Pinned digests are not overwritten.
  void Record(const std::string& version, const std::string& source, const Digests& digests);

  /// The versions and digests recorded so far: the content of a new lock file.
  EnginePins GetUsedPins() const;

 private:
  // `lock_flags` are the flags that `lockstep lock` needs to pin `name`.
  void WarnUnpinned(const std::string& name, const std::string& lock_flags = "") const;

  Mode mode_;
  EnginePins locked_;
  mutable std::mutex mutex_;
  EnginePins used_;
};

}  // namespace lockstep
