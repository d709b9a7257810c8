#pragma once

#include <filesystem>
#include <string>

#include "base/text/encoding.h"

namespace lockstep::ampel {

/// Returns a description of the encoding problem that prevents AMPEL from reading `file`, which its own error
/// omits. Returns an empty string if there is none.
inline std::string GetFileEncodingHint(const std::filesystem::path& file) {
  return FormatEncodingHint(file, {Encoding::kInvalidUtf8});
}

}  // namespace lockstep::ampel
