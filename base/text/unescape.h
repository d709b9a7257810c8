#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep {

enum class Escaping {
  /// JSON, YAML, C and Markdown: \n, \x1b, \u00e9, \033, \".
  kBackslash,
  /// URLs and workflow commands: %2F.
  kPercent,
  /// XML and HTML: &amp;, &#10;, &#x27;.
  kEntity,
  /// A quote inside quotes in a shell command or YAML: '\'', '"'"', ''.
  kQuote,
};

inline constexpr std::array kEscapings = {Escaping::kBackslash, Escaping::kPercent, Escaping::kEntity,
                                          Escaping::kQuote};

struct UnescapedText {
  /// Returns the offset in the escaped source that corresponds to `offset` in `text`.
  size_t GetSourceOffset(size_t offset) const;

  std::string text;
  /// For each escape sequence, the offsets of its end in `text` and in the source.
  std::vector<std::pair<size_t, size_t>> sequence_ends;
};

/// Decodes each valid sequence of `escaping` in `source`. Returns std::nullopt if there is none.
std::optional<UnescapedText> UnescapeText(std::string_view source, Escaping escaping);

}  // namespace lockstep
