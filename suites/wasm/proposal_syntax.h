#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lockstep::wasm {

/// Returns a description of the syntax, such as a proposal name, that wast2json implements only in part and
/// that occurs in the command at `line` of the script `text`. Returns std::nullopt if there is none or the
/// parentheses are unbalanced: a conversion error in such a command is an error in the file.
std::optional<std::string> FindUnsupportedSyntax(std::string_view text, int line);

}  // namespace lockstep::wasm
