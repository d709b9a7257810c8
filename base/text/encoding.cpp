#include "base/text/encoding.h"

#include <algorithm>
#include <format>
#include <optional>

#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "base/io/files.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

using namespace std::string_view_literals;

constexpr size_t kSignatureBytes = 64;
constexpr const char* kSaveAsUtf8 = "save it as UTF-8";

struct EncodingProblem {
  const char* predicate;
  const char* fix;
};

// Returns how much of a file must be inspected. Only UTF-8 validation needs more than the signature.
size_t GetInspectedBytes(AcceptedEncodings accepted) {
  return std::ranges::contains(accepted, Encoding::kInvalidUtf8) ? kSignatureBytes : kMaxDocumentBytes;
}

std::optional<EncodingProblem> FindEncodingProblem(std::string_view bytes, AcceptedEncodings accepted) {
  Encoding encoding = DetectEncoding(bytes);
  if (encoding == Encoding::kUtf8WithBom && std::ranges::contains(accepted, encoding) && !IsUtf8(bytes))
    encoding = Encoding::kInvalidUtf8;
  if (encoding == Encoding::kUtf8 || std::ranges::contains(accepted, encoding)) return std::nullopt;
  switch (encoding) {
    case Encoding::kUtf8WithBom:
      return EncodingProblem{"starts with a byte order mark", "save it as UTF-8 without a BOM"};
    case Encoding::kInvalidUtf8:
      return EncodingProblem{"is not valid UTF-8", kSaveAsUtf8};
    case Encoding::kLfsPointer:
      return EncodingProblem{"is a Git LFS pointer", "run `git lfs pull`"};
    default:
      return EncodingProblem{"is in UTF-16 or UTF-32, or is binary", kSaveAsUtf8};
  }
}

std::string ConvertUtf16ToUtf8(std::string_view bytes, const std::string& file) {
  const auto load = bytes.front() == '\xFF' ? boost::endian::load_little_u16 : boost::endian::load_big_u16;
  std::u16string code_units(bytes.size() / 2, 0);
  for (size_t i = 0; i < code_units.size(); ++i)
    code_units[i] = load(reinterpret_cast<const unsigned char*>(&bytes[2 * i]));
  try {
    if (bytes.size() % 2 != 0) throw boost::locale::conv::conversion_error();
    return boost::locale::conv::utf_to_utf<char>(code_units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw Error(Location{file}, "the file has a UTF-16 byte order mark but is not valid UTF-16", kSaveAsUtf8);
  }
}

}  // namespace

Encoding DetectEncoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.substr(0, 2).contains('\0'))
    return Encoding::kWideOrBinary;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return Encoding::kUtf16WithBom;
  if (bytes.starts_with(kByteOrderMark)) return Encoding::kUtf8WithBom;
  if (bytes.starts_with("version https://git-lfs.github.com/spec/")) return Encoding::kLfsPointer;
  return IsUtf8(bytes) ? Encoding::kUtf8 : Encoding::kInvalidUtf8;
}

void ValidateEncoding(std::string_view bytes, const std::string& file, AcceptedEncodings accepted) {
  if (const auto problem = FindEncodingProblem(bytes.substr(0, GetInspectedBytes(accepted)), accepted))
    throw Error({file, 1}, std::format("the file {}", problem->predicate), problem->fix);
}

std::string FormatEncodingHint(const fs::path& file, AcceptedEncodings accepted) {
  const auto problem = FindEncodingProblem(ReadFilePrefix(file, GetInspectedBytes(accepted)), accepted);
  return problem ? std::format("{} {}: {}", FormatDisplayPath(file), problem->predicate, problem->fix) : "";
}

std::string DecodeText(std::string_view bytes, const std::string& file) {
  ValidateEncoding(bytes, file, {Encoding::kUtf8WithBom, Encoding::kInvalidUtf8, Encoding::kUtf16WithBom});
  const bool is_utf16 = DetectEncoding(bytes.substr(0, kSignatureBytes)) == Encoding::kUtf16WithBom;
  std::string text = is_utf16 ? ConvertUtf16ToUtf8(bytes, file) : std::string(bytes);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.contains('\r')) text = ReplaceAll(ReplaceAll(text, "\r\n", "\n"), "\r", "\n");
  if (const size_t offset = text.find('\0'); offset != std::string::npos) {
    throw Error({file, GetLineNumber(text, offset)}, "the line contains a NUL byte",
                "remove it; if part of the file is in UTF-16, save the entire file as UTF-8");
  }
  return text;
}

void ValidateNoMergeConflict(std::string_view text, const std::string& file) {
  const size_t start = text.starts_with("<<<<<<< ") ? 0 : text.find("\n<<<<<<< ");
  if (start != std::string_view::npos)
    throw Error({file, GetLineNumber(text, start + 1)}, "a merge conflict starts here", "resolve it");
}

int GetLineNumber(std::string_view text, size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

}  // namespace lockstep
