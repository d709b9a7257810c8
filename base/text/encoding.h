#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace lockstep {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

enum class Encoding {
  /// Valid UTF-8 without a byte order mark (BOM).
  kUtf8,
  kUtf8WithBom,
  /// ASCII-compatible but not valid UTF-8, such as Latin-1.
  kInvalidUtf8,
  kUtf16WithBom,
  /// UTF-32, UTF-16 without a BOM, or binary data.
  kWideOrBinary,
  /// A Git LFS pointer in place of the content.
  kLfsPointer,
};

/// The encodings that a reader accepts in addition to kUtf8, which every reader accepts.
using AcceptedEncodings = std::initializer_list<Encoding>;

/// Returns the encoding of `bytes`. A prefix of 64 bytes decides everything but kUtf8 against kInvalidUtf8.
Encoding DetectEncoding(std::string_view bytes);

/// Throws Error, located in `file`, unless the encoding of `bytes` is `accepted`.
void ValidateEncoding(std::string_view bytes, const std::string& file, AcceptedEncodings accepted);

/// For a file that an engine reads itself. Returns "FILE PROBLEM: FIX" if its encoding is not `accepted`, and
/// an empty string if it is accepted or the file is unreadable.
std::string FormatEncodingHint(const std::filesystem::path& file, AcceptedEncodings accepted);

/// Converts `bytes` from UTF-8 or UTF-16 with a BOM to UTF-8 with no BOM and LF line endings. Invalid UTF-8
/// sequences are preserved. Throws Error, located in `file`, for any other encoding and for a NUL byte.
std::string DecodeText(std::string_view bytes, const std::string& file);

/// Throws Error, with `file` and the line, if `text` contains a git merge conflict marker.
void ValidateNoMergeConflict(std::string_view text, const std::string& file);

/// Returns the 1-based line number of the byte at `offset` in `text`.
int GetLineNumber(std::string_view text, size_t offset);

}  // namespace lockstep
