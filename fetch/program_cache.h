#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fetch/metadata_store.h"
#include "fetch/usage_locks.h"

namespace lockstep {

/// An executable in the cache.
struct InstalledProgram {
  std::filesystem::path program;
  /// The digest of the download, or of the source code that was built.
  std::string digest;
  /// A description for reports, such as "downloaded from GitHub".
  std::string origin;
};

/// Downloaded and built programs that persist between runs. Threads and processes can share one cache.
///
/// An entry consists of an installation directory and a manifest that refers to it. The manifest is written
/// last and atomically, so an interrupted installation is never mistaken for a complete one. No other process
/// removes a program that was returned to a running process.
class ProgramCache {
 public:
  struct Key {
    std::string engine;
    std::string version;
    /// All other inputs that determine the program.
    std::string identity;
  };

  struct EntryInfo {
    std::string engine;
    std::string version;
    /// Empty for an incomplete installation.
    std::string origin;
    std::filesystem::path directory;
    uintmax_t bytes = 0;
    std::chrono::seconds idle_time{};
  };

  using Validator = std::function<bool(const InstalledProgram&)>;
  using Installer = std::function<InstalledProgram(const std::filesystem::path& directory)>;

  explicit ProgramCache(const std::filesystem::path& cache_directory)
      : directory_(cache_directory / "engines"), metadata_(cache_directory), usage_locks_(cache_directory) {}

  /// Returns the program cached under `key`, or std::nullopt if it is missing or was modified after its
  /// installation.
  std::optional<InstalledProgram> Find(const Key& key) const;

  /// Returns the program cached under `key` if it satisfies `is_valid`. Otherwise calls `install` with a new
  /// directory, which becomes the entry unless the cached program satisfies `is_valid` by then; concurrent
  /// callers wait for it. If `install` throws, the directory is removed and the exception propagates.
  InstalledProgram GetOrInstall(const Key& key, const Validator& is_valid, const Installer& install) const;

  /// Makes the entry that contains `program` incomplete, so that its next use installs it again.
  void Invalidate(const std::filesystem::path& program) const;

  std::vector<EntryInfo> ListEntries() const;

  /// Removes incomplete installations and the entries that have not been used for `min_idle_time`.
  /// Returns the removed entries.
  std::vector<EntryInfo> Prune(std::chrono::seconds min_idle_time) const;

 private:
  std::filesystem::path GetEntryDirectory(const Key& key) const;
  void RemoveUnreferencedFiles(const std::filesystem::path& entry) const;

  std::filesystem::path directory_;
  MetadataStore metadata_;
  UsageLocks usage_locks_;
};

}  // namespace lockstep
