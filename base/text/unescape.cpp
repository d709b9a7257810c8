#include "base/text/unescape.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <span>

#include <boost/locale/utf.hpp>

namespace lockstep {
namespace {

struct EscapeSequence {
  // In bytes of the source.
  size_t length = 0;
  std::string decoded;
};

using EscapeTable = std::span<const std::pair<std::string_view, char>>;

std::optional<EscapeSequence> ReadListedSequence(std::string_view text, EscapeTable table) {
  for (const auto& [sequence, decoded] : table) {
    if (text.starts_with(sequence)) return EscapeSequence{sequence.size(), {decoded}};
  }
  return std::nullopt;
}

// Parses exactly `count` digits at `offset` of `text`.
std::optional<uint32_t> ParseEscapeDigits(std::string_view text, size_t offset, size_t count, int base = 16) {
  if (offset + count > text.size()) return std::nullopt;
  const std::string_view digits = text.substr(offset, count);
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return number;
}

std::optional<EscapeSequence> MakeByteSequence(size_t length, std::optional<uint32_t> byte) {
  if (!byte) return std::nullopt;
  return EscapeSequence{length, {static_cast<char>(*byte)}};
}

std::optional<EscapeSequence> MakeCodePointSequence(size_t length, std::optional<uint32_t> code_point) {
  namespace utf = boost::locale::utf;
  if (!code_point || !utf::is_valid_codepoint(*code_point)) return std::nullopt;
  EscapeSequence sequence{.length = length};
  utf::utf_traits<char>::encode(*code_point, std::back_inserter(sequence.decoded));
  return sequence;
}

std::optional<EscapeSequence> ReadUtf16Sequence(std::string_view text) {
  const auto high = ParseEscapeDigits(text, 2, 4);
  if (!high || *high < 0xD800 || *high > 0xDBFF) return MakeCodePointSequence(6, high);
  const auto low = text.substr(6).starts_with("\\u") ? ParseEscapeDigits(text, 8, 4) : std::nullopt;
  if (!low || *low < 0xDC00 || *low > 0xDFFF) return std::nullopt;
  return MakeCodePointSequence(12, 0x10000 + ((*high - 0xD800) << 10U) + (*low - 0xDC00));
}

std::optional<EscapeSequence> ReadBackslashSequence(std::string_view text) {
  constexpr std::string_view kLetters = "ntrbfave";
  constexpr std::string_view kControlCharacters = "\n\t\r\b\f\a\v\x1b";
  if (text.size() < 2) return std::nullopt;
  const char code = text[1];
  if (const size_t index = kLetters.find(code); index != std::string_view::npos)
    return EscapeSequence{2, {kControlCharacters[index]}};
  if (code == 'x') return MakeByteSequence(4, ParseEscapeDigits(text, 2, 2));
  if (code == 'u') return ReadUtf16Sequence(text);
  if (code == 'U') return MakeCodePointSequence(10, ParseEscapeDigits(text, 2, 8));
  if (code >= '0' && code <= '3') return MakeByteSequence(4, ParseEscapeDigits(text, 1, 3, 8));
  return EscapeSequence{2, {code}};
}

std::optional<EscapeSequence> ReadPercentSequence(std::string_view text) {
  return MakeByteSequence(3, ParseEscapeDigits(text, 1, 2));
}

std::optional<EscapeSequence> ReadEntitySequence(std::string_view text) {
  static constexpr auto kEntities = std::to_array<EscapeTable::value_type>(
      {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}});
  if (!text.starts_with("&#")) return ReadListedSequence(text, kEntities);
  const size_t end = text.substr(0, 12).find(';');
  if (end == std::string_view::npos) return std::nullopt;
  return MakeCodePointSequence(end + 1, text[2] == 'x' ? ParseEscapeDigits(text, 3, end - 3)
                                                       : ParseEscapeDigits(text, 2, end - 2, 10));
}

std::optional<EscapeSequence> ReadQuoteSequence(std::string_view text) {
  static constexpr auto kQuotes =
      std::to_array<EscapeTable::value_type>({{R"('\'')", '\''}, {R"('"'"')", '\''}, {"''", '\''}});
  return ReadListedSequence(text, kQuotes);
}

}  // namespace

size_t UnescapedText::GetSourceOffset(size_t offset) const {
  const auto next = std::ranges::upper_bound(sequence_ends, offset, {}, &std::pair<size_t, size_t>::first);
  if (next == sequence_ends.begin()) return offset;
  const auto [end, source_end] = *std::prev(next);
  return source_end + (offset - end);
}

std::optional<UnescapedText> UnescapeText(std::string_view source, Escaping escaping) {
  struct Syntax {
    // The first character of every sequence.
    char introducer;
    decltype(&ReadBackslashSequence) read_sequence;
  };
  static constexpr std::array kSyntaxes = {Syntax{'\\', ReadBackslashSequence},
                                           Syntax{'%', ReadPercentSequence}, Syntax{'&', ReadEntitySequence},
                                           Syntax{'\'', ReadQuoteSequence}};
  const Syntax& syntax = kSyntaxes.at(std::to_underlying(escaping));
  UnescapedText result;
  size_t copied_bytes = 0;
  for (size_t offset = source.find(syntax.introducer); offset != std::string_view::npos;
       offset = source.find(syntax.introducer, offset + 1)) {
    const auto sequence = syntax.read_sequence(source.substr(offset));
    if (!sequence) continue;
    result.text.append(source.substr(copied_bytes, offset - copied_bytes)).append(sequence->decoded);
    copied_bytes = offset + sequence->length;
    result.sequence_ends.emplace_back(result.text.size(), copied_bytes);
    offset = copied_bytes - 1;
  }
  if (result.sequence_ends.empty()) return std::nullopt;
  result.text.append(source.substr(copied_bytes));
  return result;
}

}  // namespace lockstep
