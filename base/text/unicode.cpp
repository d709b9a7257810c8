#include "base/text/unicode.h"

#include <algorithm>
#include <cwchar>
#include <format>

#include <boost/locale/utf.hpp>

#include "base/text/redactor.h"
#include "base/text/utf8_locale.h"

namespace lockstep {
namespace {

// Returns the length of the ANSI escape sequence (ESC [ ... letter) at the start of `text`, or 0.
size_t GetEscapeSequenceLength(std::string_view text) {
  if (!text.starts_with("\x1b[")) return 0;
  const size_t end = text.find_first_not_of("0123456789;?", 2);
  return end != std::string_view::npos && text[end] >= '@' && text[end] <= '~' ? end + 1 : 0;
}

bool IsPrintable(char32_t c) {
  if (c == '\n' || c == '\t') return true;
  return c >= 0x20 && (c < 0x7F || c > 0x9F) && c != 0xFFFE && c != 0xFFFF && c != kNotUtf8;
}

size_t GetCodePointWidth(char32_t c) {
  if (c < 0x80) return 1;
  const ScopedUtf8Locale locale;
  const int columns = wcwidth(static_cast<wchar_t>(c));
  return columns < 0 ? 1 : columns;
}

}  // namespace

char32_t TakeCodePoint(std::string_view& text) {
  namespace utf = boost::locale::utf;
  const auto* next = text.begin();
  const utf::code_point c = utf::utf_traits<char>::decode(next, text.end());
  const bool valid = c != utf::illegal && c != utf::incomplete;
  text.remove_prefix(valid ? next - text.begin() : 1);
  return valid ? c : kNotUtf8;
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    if (TakeCodePoint(text) == kNotUtf8) return false;
  }
  return true;
}

std::string EscapeControlCharacters(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    if (const size_t skip = text.starts_with("\r\n") ? 1 : GetEscapeSequenceLength(text); skip > 0) {
      text.remove_prefix(skip);
      continue;
    }
    const std::string_view rest = text;
    const bool printable = IsPrintable(TakeCodePoint(text));
    for (const char byte : rest.substr(0, rest.size() - text.size())) {
      if (printable) {
        result += byte;
      } else {
        result += std::format("\\x{:02x}", static_cast<unsigned char>(byte));
      }
    }
  }
  return result;
}

std::string CollapseWhitespace(std::string_view text) {
  std::string result;
  bool has_pending_space = false;
  while (!text.empty()) {
    const std::string_view rest = text;
    const char32_t c = TakeCodePoint(text);
    if (c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == 0xA0) {
      has_pending_space = !result.empty();
      continue;
    }
    if (has_pending_space) result += ' ';
    has_pending_space = false;
    result += rest.substr(0, rest.size() - text.size());
  }
  return result;
}

std::string_view TakeColumns(std::string_view& text, size_t width) {
  const std::string_view original = text;
  std::string_view lookahead = text;
  for (size_t used_columns = 0;
       !lookahead.empty() && (used_columns += GetCodePointWidth(TakeCodePoint(lookahead))) <= width;)
    text = lookahead;
  return original.substr(0, original.size() - text.size());
}

std::string TruncateToWidth(std::string_view text, size_t width) {
  std::string_view rest = text;
  TakeColumns(rest, width);
  if (rest.empty()) return std::string(text);
  const size_t prefix_width = width - std::min<size_t>(width, 3);
  rest = text;
  const std::string redacted = GetRedactor().RedactRange(text, 0, TakeColumns(rest, prefix_width).size());
  // The replacement of a short secret is wider than the secret.
  rest = redacted;
  return std::string(TakeColumns(rest, prefix_width)) + "...";
}

size_t GetDisplayWidth(std::string_view text) {
  size_t columns = 0;
  while (!text.empty()) columns += GetCodePointWidth(TakeCodePoint(text));
  return columns;
}

}  // namespace lockstep
