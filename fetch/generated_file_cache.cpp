#include "fetch/generated_file_cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/io/digest.h"
#include "base/io/files.h"
#include "fetch/cache_files.h"
#include "lockstep/error.h"

namespace lockstep {

fs::path GeneratedFileCache::GetOrCreateDirectory(
    const std::string& key, const std::function<void(const fs::path&)>& generate) const {
  fs::path entry = directory_ / ComputeSha256(key).substr(0, 32);
  usage_locks_.MarkInUse(entry);
  // The modification time records the last use, for Prune.
  if (utimensat(AT_FDCWD, entry.c_str(), nullptr, 0) == 0 || IsDirectory(entry)) return entry;
  cache_files::WriteCacheTag(directory_);
  const TemporaryDirectory staging(directory_);
  // The first call had no effect if the cache directory did not exist.
  usage_locks_.MarkInUse(entry);
  usage_locks_.MarkInUse(staging.path());
  cache_files::InheritParentMode(staging.path());
  generate(staging.path());
  // If several processes generate the same entry, the first rename succeeds and the others use its result.
  if (rename(staging.path().c_str(), entry.c_str()) != 0 && !IsDirectory(entry))
    throw Error(Location{entry}, "cannot create the cache entry: " + FormatErrno(errno));
  return entry;
}

void GeneratedFileCache::Prune(std::chrono::seconds min_idle_time) const {
  for (const fs::path& entry : cache_files::ListExpiredPaths(directory_, min_idle_time)) {
    usage_locks_.RemoveIfUnused(entry, [&] {
      // Renamed first, so that an interrupted removal leaves no incomplete entry under a valid key.
      const fs::path discarded = directory_ / ComputeShortHash(entry.native() + GetFileFingerprint(entry));
      std::error_code ignored;
      fs::rename(entry, discarded, ignored);
      fs::remove_all(discarded, ignored);
    });
  }
}

}  // namespace lockstep
