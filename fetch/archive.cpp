// libarchive is used only for reading: its disk writer creates links that escape the output directory, and
// has no size limit.
#include "fetch/archive.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <vector>

#include <archive.h>
#include <archive_entry.h>

#include "base/io/file_descriptor.h"
#include "base/io/files.h"
#include "base/process/interrupt.h"
#include "base/text/utf8_locale.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

constexpr size_t kMaxArchiveEntries = 200'000;

class ArchiveExtractor {
 public:
  // `formats` are the libarchive functions that enable the accepted formats.
  ArchiveExtractor(const fs::path& file, std::vector<int (*)(archive*)> formats, size_t max_bytes)
      : file_name_(file.filename()), max_bytes_(max_bytes) {
    formats.insert(formats.end(), {archive_read_support_filter_gzip, archive_read_support_filter_xz,
                                   archive_read_support_filter_bzip2, archive_read_support_filter_zstd});
    for (const auto enable_support : formats) {
      enable_support(reader_.get());
    }
    if (archive_read_open_filename(reader_.get(), file.c_str(), 65536) != ARCHIVE_OK) ThrowReadError();
  }

  // Requires the raw format. Returns false if the file is not compressed.
  bool Decompress(const fs::path& output_file) {
    if (archive_filter_code(reader_.get(), 0) == ARCHIVE_FILTER_NONE) return false;
    archive_entry* entry = nullptr;
    if (archive_read_next_header(reader_.get(), &entry) != ARCHIVE_OK) ThrowReadError();
    CreateDirectories(output_file.parent_path());
    WriteData(output_file, 0755);
    return true;
  }

  void ExtractAll(const fs::path& output_directory) {
    root_ = fs::canonical(output_directory);
    archive_entry* entry = nullptr;
    for (size_t entry_count = 0;; ++entry_count) {
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) break;
      if (status != ARCHIVE_OK) ThrowReadError();
      if (entry_count == kMaxArchiveEntries)
        ThrowError(std::format("it contains more than {} entries", kMaxArchiveEntries));
      // Checking the declared size fails before the disk fills up, and also covers data that is skipped.
      declared_bytes_ += std::min<size_t>(archive_entry_size(entry), max_bytes_ + 1);
      ValidateSize(declared_bytes_);
      ExtractEntry(entry);
    }
    // Symbolic links are created last, so that no file is written through one.
    for (const auto& [link, target] : links_) {
      ValidateLinkTarget(link.parent_path(), link);
      fs::create_directories(link.parent_path());
      fs::create_symlink(target, link);
    }
    for (const auto& [link, target] : links_)
      ValidateLinkTarget(fs::canonical(link.parent_path()) / target, link);
  }

 private:
  [[noreturn]] void ThrowError(const std::string& cause) const {
    throw Error(std::format("cannot extract {}: {}", file_name_, cause));
  }

  [[noreturn]] void ThrowReadError() const {
    const char* cause = archive_error_string(reader_.get());
    ThrowError(cause ? cause : "it is corrupt");
  }

  void ValidateSize(size_t bytes) const {
    if (bytes > max_bytes_)
      ThrowError(std::format("its content exceeds the limit of {} MiB", max_bytes_ >> 20U));
  }

  void ValidateLinkTarget(const fs::path& path, const fs::path& link) const {
    if (!IsWithin(fs::weakly_canonical(path), root_)) {
      ThrowError(std::format("the link \"{}\" escapes the output directory",
                             link.lexically_relative(root_).string()));
    }
  }

  fs::path ResolveEntryPath(const char* name) const {
    const fs::path path = name ? name : "";
    if (path.empty() || path.is_absolute() || std::ranges::contains(path, "..")) {
      ThrowError(std::format("the path \"{}\" escapes the output directory", path.string()));
    }
    return ResolvePath(root_, path);
  }

  void ExtractEntry(archive_entry* entry) {
    const fs::path path = ResolveEntryPath(archive_entry_pathname(entry));
    if (archive_entry_filetype(entry) == AE_IFDIR) {
      fs::create_directories(path);
    } else if (const char* target = archive_entry_symlink(entry)) {
      links_[path] = target;
    } else if (const char* original = archive_entry_hardlink(entry)) {
      fs::create_directories(path.parent_path());
      fs::create_hard_link(ResolveEntryPath(original), path);
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      fs::create_directories(path.parent_path());
      WriteData(path, (archive_entry_perm(entry) & 0111U) != 0 ? 0755 : 0644);
    } else {
      ThrowError(std::format("\"{}\" is not a file, directory or link", archive_entry_pathname(entry)));
    }
  }

  void WriteData(const fs::path& path, mode_t mode) {
    const FileDescriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode));
    if (!file) ThrowError(FormatErrno(errno));
    std::array<char, 65536> buffer;
    while (const la_ssize_t size = archive_read_data(reader_.get(), buffer.data(), buffer.size())) {
      ThrowIfInterrupted();
      if (size < 0) ThrowReadError();
      written_bytes_ += size;
      ValidateSize(written_bytes_);
      if (!WriteAll(file.get(), {buffer.data(), static_cast<size_t>(size)})) ThrowError(FormatErrno(errno));
    }
  }

  // libarchive returns no name for a zip entry that the thread's locale cannot encode.
  ScopedUtf8Locale locale_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(), archive_read_free};
  std::string file_name_;
  fs::path root_;
  size_t max_bytes_;
  size_t declared_bytes_ = 0;
  size_t written_bytes_ = 0;
  std::map<fs::path, fs::path> links_;
};

}  // namespace

bool IsArchiveName(std::string_view name) {
  constexpr std::array kExtensions = {".tar", ".tar.gz",  ".tgz",     ".tar.xz",
                                      ".txz", ".tar.bz2", ".tar.zst", ".zip"};
  return std::ranges::any_of(kExtensions, [&](const char* extension) { return name.ends_with(extension); });
}

bool IsTarFile(const fs::path& file) {
  constexpr std::string_view kMagic = "ustar";
  constexpr size_t kMagicOffset = 257;
  return ReadFilePrefix(file, kMagicOffset + kMagic.size()).find(kMagic, kMagicOffset) == kMagicOffset;
}

bool TryDecompressFile(const fs::path& file, const fs::path& output_file, size_t max_bytes) {
  return ArchiveExtractor(file, {archive_read_support_format_raw, archive_read_support_format_empty},
                          max_bytes)
      .Decompress(output_file);
}

void ExtractArchive(const fs::path& archive, const fs::path& output_directory, size_t max_bytes) {
  CreateDirectories(output_directory);
  try {
    ArchiveExtractor(archive, {archive_read_support_format_tar, archive_read_support_format_zip}, max_bytes)
        .ExtractAll(output_directory);
  } catch (const fs::filesystem_error& error) {
    throw Error(std::format("cannot extract {}: {}: {}", archive.filename().string(),
                            error.path1().filename().string(), error.code().message()));
  }
}

}  // namespace lockstep
