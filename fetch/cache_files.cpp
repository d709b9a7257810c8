#include "fetch/cache_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/data/json.h"
#include "base/io/files.h"
#include "base/text/regex.h"
#include "lockstep/error.h"

namespace lockstep::cache_files {
namespace {

[[noreturn]] void ThrowLockError(const fs::path& lock_file) {
  throw Error({lock_file}, "cannot lock the cache: " + FormatErrno(errno),
              "set LOCKSTEP_CACHE_DIR to a writable directory");
}

}  // namespace

EntryLock::EntryLock(const fs::path& entry) : path_(entry.native() + ".lock") {
  CreateDirectories(entry.parent_path());
  descriptor_ = FileDescriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!descriptor_) ThrowLockError(path_);
}

bool EntryLock::TryLock() const {
  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) ThrowLockError(path_);
  return false;
}

Value TryReadJson(const fs::path& file) {
  if (access(file.c_str(), R_OK) != 0) return {};
  try {
    return TryParseJson(ReadFile(file)).value_or(Value());
  } catch (const Error&) {
    return {};  // Pruned concurrently.
  }
}

std::chrono::seconds GetAge(const fs::path& path) {
  struct stat status{};
  const bool is_known = stat(path.c_str(), &status) == 0 && status.st_mtime <= std::time(nullptr);
  return is_known ? std::chrono::seconds(std::time(nullptr) - status.st_mtime) : std::chrono::seconds::max();
}

bool IsManagedPath(const fs::path& path) {
  static const Regex managed_name(R"(\A(?:[0-9a-f]{16}(?:[0-9a-f]{16}|\.json)?|lockstep-\w{6})\z)");
  return managed_name.Matches(path.filename().native());
}

std::vector<fs::path> ListExpiredPaths(const fs::path& directory, std::chrono::seconds min_age) {
  std::vector<fs::path> paths = ListDirectory(directory);
  std::erase_if(paths, [&](const fs::path& path) { return !IsManagedPath(path) || GetAge(path) < min_age; });
  return paths;
}

void InheritParentMode(const fs::path& directory) {
  std::error_code ignored;
  fs::permissions(directory, fs::status(directory.parent_path()).permissions(), ignored);
}

void WriteCacheTag(const fs::path& directory) {
  if (!IsFile(directory / "CACHEDIR.TAG"))
    WriteFile(directory / "CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");
}

}  // namespace lockstep::cache_files
