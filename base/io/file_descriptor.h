#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <utility>

#include "base/process/interrupt.h"

namespace lockstep {

/// Owns a file descriptor, and closes it without changing errno. A negative value means no descriptor.
class FileDescriptor {
 public:
  explicit FileDescriptor(int fd = -1) : fd_(fd) {}
  FileDescriptor(FileDescriptor&& other) noexcept : fd_(other.Release()) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~FileDescriptor() {
    const int error_number = errno;
    if (fd_ >= 0) close(fd_);
    errno = error_number;
  }

  explicit operator bool() const { return fd_ >= 0; }
  int get() const { return fd_; }
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_;
};

/// Writes all of `data` to `fd`. Returns false, with errno set, on failure or after an interrupt.
inline bool WriteAll(int fd, std::string_view data) {
  while (!data.empty()) {
    const ssize_t size = write(fd, data.data(), data.size());
    if (size < 0 && (errno != EINTR || GetInterruptSignal() != 0)) return false;
    if (size > 0) data.remove_prefix(size);
  }
  return true;
}

}  // namespace lockstep
