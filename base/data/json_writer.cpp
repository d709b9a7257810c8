#include <algorithm>
#include <cmath>
#include <format>

#include "base/data/json.h"
#include "base/data/list_cursor.h"
#include "base/data/number.h"
#include "base/io/digest.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

// JSON5 adds NaN and the infinities to JSON, and flow-style YAML adds tags for every other value.
enum class OutputSyntax { kJson, kJson5, kYaml };

class JsonWriter {
 public:
  explicit JsonWriter(OutputSyntax syntax, int indent_depth = 0)
      : syntax_(syntax), indent_depth_(indent_depth) {}

  std::string Write(const Value& value) && {
    WriteValue(value, 0);
    return std::move(out_);
  }

 private:
  void WriteValue(const Value& value, int depth) {
    if (IsList(value)) {
      WriteList(value, depth);
    } else if (const auto* map = value.As<Value::Map>()) {
      WriteMap(*map, depth);
    } else {
      WriteScalar(value);
    }
  }

  void WriteList(const Value& list, int depth) {
    out_ += '[';
    size_t count = 0;
    for (ListCursor cursor(list); const Value* item = cursor.ReadNext();) {
      WriteSeparator(count++, depth);
      WriteValue(*item, depth + 1);
    }
    WriteClosingBracket(']', count, depth);
  }

  void WriteMap(const Value::Map& map, int depth) {
    const bool is_pairs = is_yaml() && HasDuplicateKeys(map);
    out_ += is_pairs ? "!!pairs [" : "{";
    size_t count = 0;
    for (const auto& [key, value] : map) {
      WriteSeparator(count++, depth);
      if (is_pairs) out_ += '{';
      const size_t start = out_.size();
      WriteString(key);
      // YAML limits an implicit key to 1024 characters, so a longer one needs the explicit key indicator.
      if (is_yaml() && out_.size() - start > 1000) out_.insert(start, "? ");
      out_ += uses_spaces() ? ": " : ":";
      WriteValue(value, depth + 1);
      if (is_pairs) out_ += '}';
    }
    WriteClosingBracket(is_pairs ? ']' : '}', count, depth);
  }

  // Writes what precedes the element at `index` in a container at `depth`.
  void WriteSeparator(size_t index, int depth) {
    if (index > 0) out_ += ',';
    if (depth < indent_depth_) {
      WriteNewline(depth + 1);
    } else if (index > 0 && uses_spaces()) {
      out_ += ' ';
    }
  }

  void WriteClosingBracket(char bracket, size_t element_count, int depth) {
    if (depth < indent_depth_ && element_count > 0) WriteNewline(depth);
    out_ += bracket;
  }

  void WriteScalar(const Value& value) {
    if (value.is_null()) {
      out_ += "null";
    } else if (const auto* flag = value.As<bool>()) {
      out_ += *flag ? "true" : "false";
    } else if (IsNonFinite(value)) {
      out_ += FormatNonFinite(*value.As<double>());
    } else if (value.number()) {
      const std::string literal = FormatNumber(value);
      // Without a tag, YAML may read a number that overflows a double, such as 1e999, as a string.
      if (is_yaml() && value.As<Value::BigInteger>() && literal.find_first_of(".eE") != std::string::npos &&
          !literal.contains('+')) {
        out_ += "!!float ";
      }
      out_ += literal;
    } else if (const auto* bytes = value.As<Value::Bytes>()) {
      if (is_yaml()) out_ += "!!binary ";
      WriteString(EncodeBase64(bytes->data));
    } else {
      if (is_yaml() && value.As<Value::Timestamp>()) out_ += "!!timestamp ";
      WriteString(value.text());
    }
  }

  std::string_view FormatNonFinite(double number) const {
    if (syntax_ == OutputSyntax::kJson) return "null";
    if (std::isnan(number)) return is_yaml() ? ".nan" : "NaN";
    if (number < 0) return is_yaml() ? "-.inf" : "-Infinity";
    return is_yaml() ? ".inf" : "Infinity";
  }

  void WriteString(std::string_view text) {
    if (is_yaml() && !IsUtf8(text)) {
      out_ += std::format("{} \"{}\"", kBase64TextTag, EncodeBase64(text));
      return;
    }
    // Growing in steps would need up to three times the memory of a very large string.
    if (text.size() > out_.capacity()) out_.reserve(out_.size() + text.size() + (text.size() / 4));
    out_ += '"';
    while (!text.empty()) {
      if (const char c = text.front(); c >= ' ' && c <= '~') {
        if (c == '"' || c == '\\') out_ += '\\';
        out_ += c;
        text.remove_prefix(1);
        continue;
      }
      const std::string_view rest = text;
      const char32_t c = TakeCodePoint(text);
      if (c == '\n') {
        out_ += "\\n";
      } else if (c == kNotUtf8) {
        out_ += "\\ufffd";
      } else if (c <= 0x9F || c == 0x2028 || c == 0x2029 || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF) {
        // YAML treats some of these as line breaks, and does not allow the others.
        out_ += std::format("\\u{:04x}", static_cast<unsigned>(c));
      } else {
        out_ += rest.substr(0, rest.size() - text.size());
      }
    }
    out_ += '"';
  }

  void WriteNewline(int depth) { out_.append("\n").append(2 * static_cast<size_t>(depth), ' '); }
  bool is_yaml() const { return syntax_ == OutputSyntax::kYaml; }
  bool uses_spaces() const { return is_yaml() || indent_depth_ > 0; }

  OutputSyntax syntax_;
  int indent_depth_;
  std::string out_;
};

// Returns the first scalar or key in `value` that `syntax`, JSON or JSON5, cannot represent.
std::optional<Value> FindUnrepresentable(const Value& value, OutputSyntax syntax) {
  if (value.As<Value::Bytes>() || !IsUtf8(value.text()) ||
      (syntax == OutputSyntax::kJson && IsNonFinite(value)))
    return value;
  for (ListCursor cursor(value); const Value* item = cursor.ReadNext();) {
    if (auto found = FindUnrepresentable(*item, syntax)) return found;
  }
  for (const auto& [key, item] : value.map()) {
    if (!IsUtf8(key)) return key;
    if (auto found = FindUnrepresentable(item, syntax)) return found;
  }
  return std::nullopt;
}

}  // namespace

bool IsJsonRepresentable(const Value& value) { return !FindUnrepresentable(value, OutputSyntax::kJson); }

std::string ToJson(const Value& value) { return JsonWriter(OutputSyntax::kJson).Write(value); }

std::string ToIndentedJson(const Value& value, int indent_depth) {
  return JsonWriter(OutputSyntax::kJson, indent_depth).Write(value);
}

std::string ToExactJson(const Value& value, bool allow_non_finite) {
  const OutputSyntax syntax = allow_non_finite ? OutputSyntax::kJson5 : OutputSyntax::kJson;
  if (const auto found = FindUnrepresentable(value, syntax)) {
    throw Error(std::format("the input contains {}, which this runner's JSON cannot represent",
                            TruncateMiddle(ToFlowYaml(*found), 80)),
                "write it as a string in the case");
  }
  return JsonWriter(syntax).Write(value);
}

std::string ToFlowYaml(const Value& value) { return JsonWriter(OutputSyntax::kYaml).Write(value); }

std::string FormatValue(const Value& value) {
  return IsJsonRepresentable(value) ? ToJson(value) : ToFlowYaml(value);
}

}  // namespace lockstep
