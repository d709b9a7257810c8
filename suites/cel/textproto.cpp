#include "suites/cel/textproto.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <format>

#include <boost/locale/encoding_utf.hpp>

#include "base/data/json.h"
#include "base/text/encoding.h"
#include "base/text/text.h"
#include "base/text/unicode.h"

namespace lockstep {
namespace {

class TextprotoParser {
 public:
  TextprotoParser(std::string_view text, const std::string& file) : remaining_(text), location_{file, 1} {}

  ProtoField ParseFile() {
    ProtoField root{.where = location_, .is_message = true};
    while (SkipToToken()) ParseField(root, 1);
    return root;
  }

  std::string FindFirstMessage() {
    for (ProtoField skipped; SkipToToken();) {
      TextprotoParser lookahead = *this;
      std::string name = lookahead.ParseName();
      lookahead.Consume(':');
      lookahead.Consume('[');
      if (lookahead.Consume('{') || lookahead.Consume('<')) return name;
      ParseField(skipped, 1);
    }
    return "";
  }

 private:
  [[noreturn]] void ThrowSyntaxError(std::string message, std::string fix) const {
    throw Error(location_, std::move(message), std::move(fix));
  }

  [[noreturn]] void ThrowUnexpectedToken(std::string_view expected, std::string fix) const {
    const std::string found =
        TruncateToWidth(EscapeControlCharacters(Trim(SplitOnce(remaining_, '\n').first)), 30);
    ThrowSyntaxError(std::format("expected {}, but found {}", expected,
                                 remaining_.empty() ? "the end of the file" : found),
                     std::move(fix));
  }

  // Skips whitespace and comments. Returns false at the end of the input.
  bool SkipToToken() {
    for (bool in_comment = false; !remaining_.empty(); remaining_.remove_prefix(1)) {
      const auto next = static_cast<unsigned char>(remaining_.front());
      if (next == '\n') ++location_.line;
      in_comment = next == '#' || (in_comment && next != '\n');
      if (!in_comment && std::isspace(next) == 0) return true;
    }
    return false;
  }

  bool Consume(char symbol) {
    if (!SkipToToken() || remaining_.front() != symbol) return false;
    remaining_.remove_prefix(1);
    return true;
  }

  // Consumes and returns a run of letters, digits and `extra_characters`.
  std::string ConsumeToken(std::string_view extra_characters) {
    if (!SkipToToken()) return "";
    const auto is_token_character = [&](char c) {
      return std::isalnum(static_cast<unsigned char>(c)) != 0 || extra_characters.contains(c);
    };
    std::string token(remaining_.begin(), std::ranges::find_if_not(remaining_, is_token_character));
    remaining_.remove_prefix(token.size());
    return token;
  }

  // The name of an extension, or the type URL of an Any, is in brackets.
  std::string ParseName() {
    const bool bracketed = Consume('[');
    const std::string name = ConsumeToken(bracketed ? "_./-" : "_");
    if (name.empty() || (bracketed && !Consume(']')))
      ThrowUnexpectedToken("a field name",
                           "write name: value, and check that the brackets above are balanced");
    return bracketed ? "[" + name + "]" : name;
  }

  void ParseField(ProtoField& message, size_t depth) {
    const std::string name = ParseName();
    const Location where = location_;
    const bool has_colon = Consume(':');
    if (!Consume('[')) {
      message.fields.push_back(ParseValue({name, where}, has_colon, depth));
    } else if (!Consume(']')) {
      for (bool has_next = true; has_next; has_next = Consume(',')) {
        if (SkipToToken()) message.fields.push_back(ParseValue({name, location_}, has_colon, depth));
      }
      if (!Consume(']'))
        ThrowUnexpectedToken(", or ]", "separate list values with commas, and end the list with ]");
    }
    if (!Consume(',')) Consume(';');
  }

  ProtoField ParseValue(ProtoField field, bool has_colon, size_t depth) {
    const bool braced = Consume('{');
    field.is_message = braced || Consume('<');
    if (field.is_message) {
      if (depth > kMaxNesting)
        ThrowSyntaxError(std::format("messages are nested more than {} levels deep", kMaxNesting),
                         "flatten the data");
      const char closing_bracket = braced ? '}' : '>';
      while (!Consume(closing_bracket)) {
        if (!SkipToToken())
          throw Error(field.where, std::format("unterminated message \"{}\"", field.name),
                      std::format("end it with {}", closing_bracket));
        ParseField(field, depth + 1);
      }
      return field;
    }
    if (!has_colon)
      ThrowUnexpectedToken(std::format("a colon after \"{}\"", field.name), "write name: value");
    if (!IsAtString()) {
      field.scalar = Consume('-') ? "-" : "";
      const std::string token = ConsumeToken("_.+-");
      if (token.empty())
        ThrowUnexpectedToken(std::format("a value for \"{}\"", field.name), "enclose strings in quotes");
      field.scalar += token;
      return field;
    }
    while (IsAtString()) field.scalar += ParseString();
    return field;
  }

  bool IsAtString() { return SkipToToken() && (remaining_.front() == '"' || remaining_.front() == '\''); }

  char ConsumeStringCharacter() {
    if (remaining_.empty() || remaining_.front() == '\n')
      ThrowSyntaxError("unterminated string",
                       "add the closing quote on the same line, and write a newline as \\n");
    const char next = remaining_.front();
    remaining_.remove_prefix(1);
    return next;
  }

  std::string ParseString() {
    const char quote = ConsumeStringCharacter();
    std::string bytes;
    for (char next = ConsumeStringCharacter(); next != quote; next = ConsumeStringCharacter())
      bytes += next == '\\' ? ParseEscape() : std::string(1, next);
    return bytes;
  }

  std::string ParseEscape() {
    constexpr std::string_view kEscapeLetters = "abfnrtv?\\'\"";
    constexpr std::string_view kEscapeValues = "\a\b\f\n\r\t\v?\\'\"";
    if (remaining_.find_first_of("01234567") == 0) return {static_cast<char>(ConsumeDigits(8, 1, 3, 0xFF))};
    const char letter = ConsumeStringCharacter();
    if (const size_t index = kEscapeLetters.find(letter); index != std::string_view::npos)
      return {kEscapeValues[index]};
    if (letter == 'x' || letter == 'X') return {static_cast<char>(ConsumeDigits(16, 1, 2, 0xFF))};
    if (letter != 'u' && letter != 'U')
      ThrowSyntaxError(std::format("invalid escape sequence \\{}", EscapeControlCharacters({&letter, 1})),
                       "write a backslash as \\\\");
    const size_t digits = letter == 'u' ? 4 : 8;
    char32_t code = ConsumeDigits(16, digits, digits, 0x10FFFF);
    if (code >= 0xD800 && code < 0xDC00 && remaining_.starts_with("\\u")) {
      remaining_.remove_prefix(2);
      const uint32_t low = ConsumeDigits(16, 4, 4, 0xFFFF);
      if (low >= 0xDC00 && low <= 0xDFFF) code = 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
    }
    if (code >= 0xD800 && code <= 0xDFFF)
      ThrowSyntaxError(
          std::format("the escape sequence for U+{:04X} is an unpaired surrogate", uint32_t{code}),
          "write the character as \\U and eight digits");
    return boost::locale::conv::utf_to_utf<char>(std::u32string(1, code));
  }

  uint32_t ConsumeDigits(int base, size_t min_digits, size_t max_digits, uint32_t max_value) {
    const std::string_view digits = remaining_.substr(0, max_digits);
    uint32_t number = 0;
    const auto digit_count =
        static_cast<size_t>(std::from_chars(digits.begin(), digits.end(), number, base).ptr - digits.begin());
    if (digit_count < min_digits || number > max_value)
      ThrowSyntaxError(std::format("escape sequence \"{}\" has too few digits or is out of range",
                                   EscapeControlCharacters(digits.substr(0, digit_count))),
                       R"(write it like \377, \xff or \u00ff)");
    remaining_.remove_prefix(digit_count);
    return number;
  }

  std::string_view remaining_;
  Location location_;
};

}  // namespace

ProtoField ParseTextproto(std::string_view text, const std::string& file) {
  return TextprotoParser(DecodeText(text, file), file).ParseFile();
}

std::string FindFirstMessageName(std::string_view text, const std::string& file) {
  return TextprotoParser(DecodeText(text, file), file).FindFirstMessage();
}

}  // namespace lockstep
