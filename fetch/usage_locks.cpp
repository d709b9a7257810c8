#include "fetch/usage_locks.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/process/interrupt.h"

namespace lockstep {
namespace {

// Returns this process's descriptor of `file`, or -1. It is never closed, because closing any descriptor of a
// file releases all of the process's record locks on it.
int GetLockDescriptor(const fs::path& file) {
  static std::mutex mutex;
  static std::map<std::pair<dev_t, ino_t>, int> descriptors;
  const std::scoped_lock lock(mutex);
  struct stat status{};
  if (stat(file.c_str(), &status) == 0 && descriptors.contains({status.st_dev, status.st_ino}))
    return descriptors[{status.st_dev, status.st_ino}];
  int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  // Read access suffices for a shared lock in another user's cache.
  if (descriptor < 0) descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0 && fstat(descriptor, &status) == 0)
    descriptors[{status.st_dev, status.st_ino}] = descriptor;
  return descriptor;
}

// Returns false, with errno set, if the lock of `type` is not granted. The offset depends only on the name of
// `directory`, because containers can mount one cache at different paths.
bool SetRecordLock(const fs::path& file, const fs::path& directory, short type) {
  struct flock range{};
  range.l_type = type;
  range.l_start = std::stoll(ComputeShortHash(directory.filename().native()).substr(0, 15), nullptr, 16);
  range.l_len = 1;
  return fcntl(GetLockDescriptor(file), F_SETLK, &range) == 0;
}

}  // namespace

void UsageLocks::MarkInUse(const fs::path& directory) const {
  while (!SetRecordLock(file_, directory, F_RDLCK) && (errno == EAGAIN || errno == EACCES))
    SleepInterruptibly(std::chrono::milliseconds(20));
}

void UsageLocks::RemoveIfUnused(const fs::path& directory, const std::function<void()>& remove) const {
  if (!SetRecordLock(file_, directory, F_WRLCK)) return;
  remove();
  SetRecordLock(file_, directory, F_UNLCK);
}

}  // namespace lockstep
