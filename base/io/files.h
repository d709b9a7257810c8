#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/file_descriptor.h"

namespace lockstep {

namespace fs = std::filesystem;

/// The maximum size of a document that lockstep reads: a suite, configuration, policy, evidence or engine
/// output.
inline constexpr size_t kMaxDocumentBytes = size_t{64} << 20U;

/// Returns the content of `file`. Throws Error if it is unreadable, not a regular file, or larger than
/// `max_bytes`.
std::string ReadFile(const fs::path& file, size_t max_bytes = kMaxDocumentBytes);

/// Returns up to `max_bytes` from the start of `file`, or an empty string if it is unreadable.
std::string ReadFilePrefix(const fs::path& file, size_t max_bytes);

/// Calls `on_chunk` with consecutive chunks of `file`, which may have any size. Throws like ReadFile.
void ReadFileChunks(const fs::path& file, const std::function<void(std::string_view)>& on_chunk);

/// Writes to a temporary file that atomically replaces `file` on Commit, and creates missing parent
/// directories. A device or a pipe, such as /dev/stdout, is written directly. The constructor and the
/// non-static methods throw Error on failure.
class AtomicFileWriter {
 public:
  explicit AtomicFileWriter(fs::path file);
  AtomicFileWriter(const AtomicFileWriter&) = delete;
  AtomicFileWriter& operator=(const AtomicFileWriter&) = delete;
  ~AtomicFileWriter();

  /// Returns whether `file` is a device or a pipe, which cannot be written atomically.
  static bool IsStream(const fs::path& file);

  void Write(std::string_view text);
  /// Writes the buffered data, so that Commit needs no additional disk space.
  void Flush();
  void Commit();

 private:
  fs::path file_;
  fs::path temporary_file_;
  FileDescriptor output_;
  std::string buffer_;
};

/// Atomically writes `content` to `file`. Throws Error on failure.
void WriteFile(const fs::path& file, std::string_view content);

/// Recursively copies `source` to `destination`, following symlinks, and makes the copy writable by its
/// owner. Throws Error on failure.
void CopyWritable(const fs::path& source, const fs::path& destination);

/// Creates `directory` and its missing parents. Throws Error on failure.
void CreateDirectories(const fs::path& directory);

/// Unlike their std::filesystem equivalents, these return false on error.
bool IsFile(const fs::path& path);
bool IsDirectory(const fs::path& path);

/// Returns whether `path` is `directory` or a descendant of it. The test is lexical: symlinks and ".." are
/// not resolved.
bool IsWithin(const fs::path& path, const fs::path& directory);

/// Returns the sorted entries of `directory`, or an empty list if it cannot be opened.
std::vector<fs::path> ListDirectory(const fs::path& directory);

/// Returns a string of the inode, size and change time of `file`, or an empty string if it does not exist.
std::string GetFileFingerprint(const fs::path& file);

/// Returns `base / path` as an absolute, lexically normal path without a trailing separator.
fs::path ResolvePath(const fs::path& base, const fs::path& path);

/// Returns `path` relative to the working directory if it is inside it, and unchanged otherwise.
std::string FormatDisplayPath(const fs::path& path);

/// Returns the system's message for the errno value `error_number`.
std::string FormatErrno(int error_number);

/// Creates a directory with mode 0700 in `parent`, and removes it recursively on destruction.
class TemporaryDirectory {
 public:
  explicit TemporaryDirectory(const fs::path& parent = fs::temp_directory_path());
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const fs::path& path() const { return path_; }

  /// Prevents the destructor from removing the directory.
  void Keep() { is_persistent_ = true; }

 private:
  fs::path path_;
  bool is_persistent_ = false;
};

}  // namespace lockstep
