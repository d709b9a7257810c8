#include "fetch/cache.h"

#include "base/io/files.h"
#include "base/process/environment.h"

namespace lockstep {

Cache::Cache(const fs::path& path) : directory(ResolvePath(".", path)) {}

fs::path Cache::GetDefaultDirectory() {
  if (const auto path = GetEnv("LOCKSTEP_CACHE_DIR")) return *path;
  return GetXdgDirectory("XDG_CACHE_HOME", ".cache");
}

std::vector<ProgramCache::EntryInfo> Cache::Prune(std::chrono::seconds min_idle_time) const {
  generated.Prune(min_idle_time);
  metadata.Prune(min_idle_time);
  return programs.Prune(min_idle_time);
}

}  // namespace lockstep
