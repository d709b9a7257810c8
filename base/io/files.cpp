#include "base/io/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <format>

#include "base/io/file_descriptor.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

[[noreturn]] void ThrowUnreadable(const fs::path& file, const std::string& cause) {
  throw Error({file}, "cannot read the file: " + cause, "check the path and its permissions");
}

[[noreturn]] void ThrowUnwritable(const fs::path& path, const std::string& cause) {
  throw Error({path}, "cannot write to this path: " + cause,
              "check the path, its permissions and the free space");
}

void ReadRegularFile(const fs::path& file, size_t max_bytes,
                     const std::function<void(std::string_view)>& on_chunk) {
  // Without O_NONBLOCK, opening a named pipe would block indefinitely.
  const FileDescriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!input || fstat(input.get(), &status) != 0) ThrowUnreadable(file, FormatErrno(errno));
  if (!S_ISREG(status.st_mode)) ThrowUnreadable(file, "it is not a regular file");
  if (std::cmp_greater(status.st_size, max_bytes)) {
    throw Error({file}, std::format("the file is larger than the limit of {} MiB", max_bytes >> 20U),
                "split it into smaller files");
  }
  std::array<char, 65536> buffer;
  while (const ssize_t size = read(input.get(), buffer.data(), buffer.size())) {
    if (size < 0) ThrowUnreadable(file, FormatErrno(errno));
    on_chunk({buffer.data(), static_cast<size_t>(size)});
  }
}

}  // namespace

std::string ReadFile(const fs::path& file, size_t max_bytes) {
  std::string content;
  ReadRegularFile(file, max_bytes, [&](std::string_view chunk) { content += chunk; });
  return content;
}

std::string ReadFilePrefix(const fs::path& file, size_t max_bytes) {
  if (!IsFile(file)) return "";
  const FileDescriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::string prefix(std::min<size_t>(max_bytes, std::max<off_t>(0, lseek(input.get(), 0, SEEK_END))), '\0');
  prefix.resize(input ? std::max<ssize_t>(0, pread(input.get(), prefix.data(), prefix.size(), 0)) : 0);
  return prefix;
}

void ReadFileChunks(const fs::path& file, const std::function<void(std::string_view)>& on_chunk) {
  ReadRegularFile(file, SIZE_MAX, on_chunk);
}

bool AtomicFileWriter::IsStream(const fs::path& file) {
  std::error_code ignored;
  return file.native().starts_with("/dev/std") || fs::is_other(file, ignored);
}

AtomicFileWriter::AtomicFileWriter(fs::path file) : file_(std::move(file)) {
  std::error_code ignored;
  if (IsStream(file_)) {
    output_ = FileDescriptor(open(file_.c_str(), O_WRONLY | O_CLOEXEC | O_APPEND));
  } else {
    // Preserve a symlink, and the permissions of an existing file.
    const bool file_exists = IsFile(file_);
    file_ = file_exists ? fs::canonical(file_) : fs::absolute(file_);
    if (!file_.has_filename()) ThrowUnwritable(file_, "it is a directory");
    CreateDirectories(file_.parent_path());
    if (IsDirectory(file_)) ThrowUnwritable(file_, "it is a directory");
    // Creating the temporary file would not detect an invalid destination name.
    if (access(file_.c_str(), F_OK) != 0 && errno != ENOENT) ThrowUnwritable(file_, FormatErrno(errno));
    static std::atomic<unsigned> next_id;
    temporary_file_ = file_.parent_path() / std::format(".lockstep-{}-{}.tmp", getpid(), next_id++);
    output_ = FileDescriptor(
        open(temporary_file_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_TRUNC | O_NOFOLLOW, 0666));
    if (output_ && file_exists) fs::permissions(temporary_file_, fs::status(file_).permissions(), ignored);
  }
  if (!output_) ThrowUnwritable(file_, FormatErrno(errno));
}

AtomicFileWriter::~AtomicFileWriter() {
  if (!temporary_file_.empty()) unlink(temporary_file_.c_str());
}

void AtomicFileWriter::Write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= 65536) Flush();
}

void AtomicFileWriter::Flush() {
  if (!WriteAll(output_.get(), buffer_)) ThrowUnwritable(file_, FormatErrno(errno));
  buffer_.clear();
}

void AtomicFileWriter::Commit() {
  Flush();
  if (!temporary_file_.empty() && rename(temporary_file_.c_str(), file_.c_str()) != 0)
    ThrowUnwritable(file_, FormatErrno(errno));
  temporary_file_.clear();
}

void WriteFile(const fs::path& file, std::string_view content) {
  AtomicFileWriter writer(file);
  writer.Write(content);
  writer.Commit();
}

void CopyWritable(const fs::path& source, const fs::path& destination) {
  if (IsDirectory(source)) {
    CreateDirectories(destination);
    for (const fs::path& child : ListDirectory(source)) CopyWritable(child, destination / child.filename());
    return;
  }
  AtomicFileWriter copy(destination);
  ReadFileChunks(source, [&](std::string_view chunk) { copy.Write(chunk); });
  copy.Commit();
  fs::permissions(destination, fs::status(source).permissions() | fs::perms::owner_write);
}

void CreateDirectories(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) ThrowUnwritable(directory, error.message());
}

bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool IsDirectory(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool IsWithin(const fs::path& path, const fs::path& directory) {
  return (path / "").native().starts_with((directory / "").native());
}

std::vector<fs::path> ListDirectory(const fs::path& directory) {
  std::error_code ignored;
  std::vector<fs::path> children(fs::directory_iterator(directory, ignored), fs::directory_iterator{});
  std::ranges::sort(children);
  return children;
}

std::string GetFileFingerprint(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return "";
  return std::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

fs::path ResolvePath(const fs::path& base, const fs::path& path) {
  const fs::path normal = fs::absolute(base / path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

std::string FormatDisplayPath(const fs::path& path) {
  std::error_code ignored;
  const std::string working_directory = fs::current_path(ignored) / "";
  const std::string& text = path.native();
  return working_directory.size() > 1 && text.starts_with(working_directory)
             ? text.substr(working_directory.size())
             : text;
}

std::string FormatErrno(int error_number) { return std::generic_category().message(error_number); }

TemporaryDirectory::TemporaryDirectory(const fs::path& parent) {
  CreateDirectories(parent);
  std::string name = fs::absolute(parent / "lockstep-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) ThrowUnwritable(parent, FormatErrno(errno));
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  if (!is_persistent_) fs::remove_all(path_, ignored);
}

}  // namespace lockstep
