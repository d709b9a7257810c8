#pragma once

#include <chrono>
#include <filesystem>
#include <vector>

#include "fetch/generated_file_cache.h"
#include "fetch/metadata_store.h"
#include "fetch/program_cache.h"

namespace lockstep {

/// The three stores in lockstep's cache directory.
struct Cache {
  /// Returns $LOCKSTEP_CACHE_DIR if it is set, otherwise lockstep's XDG cache directory.
  static std::filesystem::path GetDefaultDirectory();

  /// A relative `path` is resolved against the working directory.
  explicit Cache(const std::filesystem::path& path);

  /// Removes the programs and generated files not used for `min_idle_time`, unless another running process
  /// uses them, and the metadata records written at least that long ago. Returns the removed programs.
  std::vector<ProgramCache::EntryInfo> Prune(std::chrono::seconds min_idle_time) const;

  std::filesystem::path directory;
  ProgramCache programs{directory};
  GeneratedFileCache generated{directory};
  MetadataStore metadata{directory};
};

}  // namespace lockstep
