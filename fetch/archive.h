#pragma once

#include <filesystem>
#include <string_view>

namespace lockstep {

/// Returns whether `name` has the file extension of a tar or zip archive.
bool IsArchiveName(std::string_view name);

/// The default limit on the unpacked size of a download.
inline constexpr size_t kMaxUnpackedBytes = size_t{4} << 30U;

/// Returns whether `file` has the header of an uncompressed tar archive.
bool IsTarFile(const std::filesystem::path& file);

/// Writes the content of `file` to `output_file` if it is compressed with gzip, xz, bzip2 or zstd, and
/// otherwise returns false. Throws Error if it is corrupt or expands to more than `max_bytes`.
bool TryDecompressFile(const std::filesystem::path& file, const std::filesystem::path& output_file,
                       size_t max_bytes = kMaxUnpackedBytes);

/// Extracts `archive`, a tar (plain, gzip, xz, bzip2 or zstd) or zip file, into the new directory
/// `output_directory`. Throws Error if it is corrupt, contains a path or link that escapes that directory, or
/// expands to more than `max_bytes`.
void ExtractArchive(const std::filesystem::path& archive, const std::filesystem::path& output_directory,
                    size_t max_bytes = kMaxUnpackedBytes);

}  // namespace lockstep
