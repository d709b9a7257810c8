#pragma once

#include <string>
#include <string_view>

namespace lockstep {

/// Returns a suggested fix for `text`, for which yaml-cpp reported `parser_message` at `line`.
std::string SuggestYamlSyntaxFix(std::string_view text, int line, std::string_view parser_message);

}  // namespace lockstep
