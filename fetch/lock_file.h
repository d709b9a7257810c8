#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lockstep {

/// Digests by platform, such as "linux-amd64". The digest of a source tree has the key kEveryPlatform.
using Digests = std::map<std::string, std::string>;
inline constexpr const char* kEveryPlatform = "source";

/// Returns the platform of this machine, such as "linux-amd64".
std::string GetHostPlatform();

/// Returns the entry of `digests` that applies to this machine, or an empty string.
std::string GetHostDigest(const Digests& digests);

/// One engine's section of a lock file.
struct EnginePins {
  /// The resolved versions of each floating runner, such as "stable" or "last:3".
  std::map<std::string, std::vector<std::string>> runners;
  /// Digests by version, then by source name.
  std::map<std::string, std::map<std::string, Digests>> versions;
};

/// The content of lockstep.lock, by engine name.
using LockFile = std::map<std::string, EnginePins>;

/// Parses `file`. Throws Error with all diagnostics if it is unreadable or invalid.
LockFile ReadLockFile(const std::filesystem::path& file);

/// Returns `lock` as YAML, with one entry per line in a deterministic order.
std::string FormatLockFile(const LockFile& lock);

}  // namespace lockstep
