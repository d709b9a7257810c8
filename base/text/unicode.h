#pragma once

#include <string>
#include <string_view>

namespace lockstep {

/// The result of TakeCodePoint for invalid UTF-8.
inline constexpr char32_t kNotUtf8 = 0xFFFFFFFF;

/// Removes the first code point from `text`, which must not be empty, and returns it. For invalid UTF-8,
/// removes one byte and returns kNotUtf8.
char32_t TakeCodePoint(std::string_view& text);

bool IsUtf8(std::string_view text);

/// Returns `text` in a form that is safe for a terminal and for XML. Removes ANSI color sequences, and
/// escapes invalid UTF-8 and control characters other than tab and newline as \xNN.
std::string EscapeControlCharacters(std::string_view text);

/// Trims `text` and replaces each run of whitespace, including no-break spaces, with one space.
std::string CollapseWhitespace(std::string_view text);

/// Truncates `text` to `width` terminal columns, including a "..." suffix if it is truncated. Like
/// TruncateMiddle, it redacts truncated text.
std::string TruncateToWidth(std::string_view text, size_t width);

/// Removes the longest prefix of `text` that fits in `width` terminal columns, and returns it.
std::string_view TakeColumns(std::string_view& text, size_t width);

/// Returns the width of `text` in terminal columns: two for a wide character, and zero for a combining one.
size_t GetDisplayWidth(std::string_view text);

}  // namespace lockstep
