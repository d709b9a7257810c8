#pragma once

#include <expected>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "suites/wasm/script.h"

namespace lockstep::wasm {

/// Converts the `.wast` file `file` by running `wast2json`, and caches the result. Its proposals are
/// `proposals` plus a minimal set with which its modules are valid. Returns the reason instead if the file
/// has syntax of a proposal that `wast2json` cannot read. Throws Error for any other failure, such as a typo.
std::expected<Script, Fault> ConvertWast(const std::filesystem::path& file,
                                         const std::vector<std::string>& proposals,
                                         const std::filesystem::path& wast2json,
                                         const FormatContext& context);

/// Whether the wabt tool whose --help output is `help` enables `proposal` by default. It then rejects the
/// proposal's --enable flag.
bool IsEnabledByDefault(const std::string& proposal, std::string_view help);

}  // namespace lockstep::wasm
