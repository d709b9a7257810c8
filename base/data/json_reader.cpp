// General-purpose JSON libraries round numbers, reject invalid UTF-8 and report no offsets of values, so
// they can neither preserve a result nor pack a list.
#include <algorithm>
#include <charconv>
#include <format>
#include <unordered_map>

#include "base/data/json.h"
#include "base/data/number.h"
#include "base/data/value_storage.h"
#include "base/out_of_memory.h"
#include "base/text/encoding.h"
#include "base/text/unicode.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

// An unpacked element needs up to 20 times the memory of its text. The minimum count prevents the chain of
// short lists around a large one from being parsed again at each level.
constexpr size_t kMinPackedBytes = size_t{64} << 10U;
constexpr size_t kMinPackedElements = 16;

enum class JsonSource { kDocument, kEngine };

void AppendUtf8(std::string& text, unsigned code_point) {
  if (code_point < 0x80) return text.push_back(static_cast<char>(code_point));
  unsigned trailing_count = code_point < 0x800 ? 1 : 2;
  if (code_point >= 0x10000) trailing_count = 3;
  text += static_cast<char>((0xFF80U >> trailing_count) | (code_point >> (6 * trailing_count)));
  while (trailing_count-- > 0)
    text += static_cast<char>(0x80U | ((code_point >> (6 * trailing_count)) & 0x3FU));
}

// Each Parse method consumes the start of `remaining_`, and returns false after a syntax error.
class JsonParser {
 public:
  JsonParser(std::string_view text, JsonSource source, size_t max_nesting = kMaxNesting)
      : remaining_(text), is_engine_output_(source == JsonSource::kEngine), max_nesting_(max_nesting) {
    Consume("\xEF\xBB\xBF");
    SkipWhitespace();
  }

  bool ParseDocument(Value& value) {
    return ParseValue(value, 0) && (remaining_.empty() || SetError("unexpected text after the value"));
  }

  // Also consumes the whitespace around the value.
  bool ParseValue(Value& value, size_t depth) {
    SkipWhitespace();
    const char first = remaining_.empty() ? '\0' : remaining_.front();
    const bool is_container = first == '[' || first == '{';
    if (is_container && depth == max_nesting_)
      return SetError(std::format("the document is nested more than {} levels deep", max_nesting_));
    if (first == '[' && !ParseList(value, depth + 1)) return false;
    if (first == '{' && !ParseMap(value, depth + 1)) return false;
    if (!is_container && !ParseScalar(value)) return false;
    SkipWhitespace();
    return true;
  }

  std::string_view remaining() const { return remaining_; }
  const std::string& error_message() const { return error_message_; }

 private:
  bool SetError(std::string message) {
    error_message_ = remaining_.empty() ? "unexpected end of input" : std::move(message);
    return false;
  }

  bool Consume(std::string_view token) {
    if (!remaining_.starts_with(token)) return false;
    remaining_.remove_prefix(token.size());
    return true;
  }

  void SkipWhitespace() {
    const auto is_whitespace = [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; };
    while (!remaining_.empty() && is_whitespace(remaining_.front())) remaining_.remove_prefix(1);
  }

  bool ParseScalar(Value& value) {
    if (remaining_.starts_with('"')) {
      value = std::string();
      return ParseString(*value.As<std::string>());
    }
    if (const std::string_view literal = TakeJsonNumber(remaining_); !literal.empty()) {
      value = ParseNumberLiteral(literal);
    } else if (Consume("true")) {
      value = true;
    } else if (Consume("false")) {
      value = false;
    } else if (Consume("null")) {
      value = Value();
    } else {
      return SetError("expected a value");
    }
    return true;
  }

  // Consumes the opening bracket, and the elements up to `close`, each with `parse_element`.
  bool ParseElements(std::string_view close, const auto& parse_element) {
    remaining_.remove_prefix(1);
    SkipWhitespace();
    if (Consume(close)) return true;
    while (parse_element()) {
      if (!Consume(",")) return Consume(close) || SetError(std::format("expected , or {}", close));
    }
    return false;
  }

  bool ParseList(Value& value, size_t depth) {
    const std::string_view start = remaining_;
    const auto get_text = [&] { return start.substr(0, start.size() - remaining_.size()); };
    Value::List items;
    bool is_packed = false;
    const bool is_valid = ParseElements("]", [&] {
      is_packed |=
          is_engine_output_ && items.size() >= kMinPackedElements && get_text().size() >= kMinPackedBytes;
      if (is_packed) items.clear();
      return ParseValue(items.emplace_back(), depth);
    });
    if (is_valid) value = is_packed ? ValueStorage::MakePackedList(get_text()) : Value(std::move(items));
    return is_valid;
  }

  bool ParseMap(Value& value, size_t depth) {
    Value::Map map;
    const bool is_valid = ParseElements("}", [&] {
      auto& [key, item] = map.emplace_back();
      SkipWhitespace();
      if (!ParseString(key)) return false;
      SkipWhitespace();
      return Consume(":") ? ParseValue(item, depth) : SetError("expected : after the key");
    });
    if (!is_engine_output_) RemoveDuplicateKeys(map);
    value = std::move(map);
    return is_valid;
  }

  bool ParseString(std::string& text) {
    if (!Consume("\"")) return SetError("expected a key in double quotes");
    const auto is_special = [](char c) {
      return c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ';
    };
    while (true) {
      const auto size =
          static_cast<size_t>(std::ranges::find_if(remaining_, is_special) - remaining_.begin());
      text += remaining_.substr(0, size);
      remaining_.remove_prefix(size);
      if (Consume("\"")) break;
      if (!Consume("\\")) return SetError("a string contains an unescaped control character");
      if (!ParseEscape(text)) return SetError("a string contains an invalid escape sequence");
    }
    return is_engine_output_ || IsUtf8(text) || SetError("a string is not valid UTF-8");
  }

  bool ParseEscape(std::string& text) {
    constexpr std::string_view kEscapes = "\"\\/bfnrt";
    constexpr std::string_view kCharacters = "\"\\/\b\f\n\r\t";
    if (remaining_.empty()) return false;
    if (const size_t index = kEscapes.find(remaining_.front()); index != std::string_view::npos) {
      text += kCharacters[index];
      remaining_.remove_prefix(1);
      return true;
    }
    std::optional<unsigned> code_point = PeekCodeUnit("u");
    if (!code_point) return false;
    remaining_.remove_prefix(5);
    if (const auto low = PeekCodeUnit("\\u"); low && *code_point >> 10U == 0x36 && *low >> 10U == 0x37) {
      code_point = 0x10000 + ((*code_point & 0x3FFU) << 10U) + (*low & 0x3FFU);
      remaining_.remove_prefix(6);
    }
    AppendUtf8(text, *code_point);
    return true;
  }

  // Returns the value of the four hexadecimal digits after `prefix`, or std::nullopt if they are missing.
  std::optional<unsigned> PeekCodeUnit(std::string_view prefix) const {
    if (!remaining_.starts_with(prefix)) return std::nullopt;
    const std::string_view digits = remaining_.substr(prefix.size(), 4);
    unsigned code_unit = 0;
    if (digits.size() < 4 || std::from_chars(digits.begin(), digits.end(), code_unit, 16).ptr != digits.end())
      return std::nullopt;
    return code_unit;
  }

  std::string_view remaining_;
  bool is_engine_output_;
  size_t max_nesting_;
  std::string error_message_;
};

Value ParseJsonFile(std::string_view text, const std::string& file, JsonSource source, size_t max_nesting) {
  ValidateEncoding(text, file, {Encoding::kUtf8WithBom, Encoding::kInvalidUtf8});
  return TranslateBadAlloc(file, [&] {
    JsonParser parser(text, source, max_nesting);
    if (Value value; parser.ParseDocument(value)) return value;
    ValidateNoMergeConflict(text, file);
    const size_t offset = text.size() - parser.remaining().size();
    throw Error({file, GetLineNumber(text, offset)}, "not valid JSON: " + parser.error_message(),
                "correct the syntax; JSON must be UTF-8 and has no comments, NaN or trailing commas");
  });
}

}  // namespace

Value ParseJson(std::string_view text, const std::string& file) {
  return ParseJsonFile(text, file, JsonSource::kDocument, kMaxNesting);
}

Value ParseEngineJson(std::string_view text, const std::string& file, size_t extra_depth) {
  return ParseJsonFile(text, file, JsonSource::kEngine, kMaxNesting + extra_depth);
}

std::optional<Value> TryParseJson(std::string_view text) {
  if (Value value; JsonParser(text, JsonSource::kDocument).ParseDocument(value)) return value;
  return std::nullopt;
}

std::optional<Value> TakeEngineJson(std::string_view& text, size_t max_nesting) {
  JsonParser parser(text, JsonSource::kEngine, max_nesting);
  Value value;
  if (!parser.ParseValue(value, 0)) return std::nullopt;
  text = parser.remaining();
  return value;
}

std::optional<Value::List> TryParseJsonStream(std::string_view text) {
  Value::List values;
  for (JsonParser parser(text, JsonSource::kEngine); !parser.remaining().empty();) {
    if (!parser.ParseValue(values.emplace_back(), 0)) return std::nullopt;
  }
  return values;
}

bool HasDuplicateKeys(const Value::Map& map) {
  std::vector<std::string_view> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.emplace_back(entry.first);
  std::ranges::sort(keys);
  return std::ranges::adjacent_find(keys) != keys.end();
}

void RemoveDuplicateKeys(Value::Map& map) {
  if (!HasDuplicateKeys(map)) return;
  std::unordered_map<std::string, size_t> indexes;
  Value::Map unique_entries;
  for (auto& [key, value] : map) {
    const auto [index, is_new] = indexes.try_emplace(key, unique_entries.size());
    if (is_new) unique_entries.emplace_back(key, Value());
    unique_entries[index->second].second = std::move(value);
  }
  map = std::move(unique_entries);
}

}  // namespace lockstep
