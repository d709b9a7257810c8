#include "base/data/yaml_value.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <format>
#include <limits>

#include "base/data/json.h"
#include "base/data/number.h"
#include "base/io/digest.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

std::optional<Value> ParseYamlKeyword(const std::string& text) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const auto is_keyword = [&](std::string_view lower, std::string_view capitalized) {
    return text == lower || text == capitalized || (text.size() == lower.size() && text == ToUpper(lower));
  };
  if (text.empty() || text == "~" || is_keyword("null", "Null")) return Value();
  if (is_keyword("true", "True")) return true;
  if (is_keyword("false", "False")) return false;
  if (is_keyword(".nan", ".NaN")) return std::numeric_limits<double>::quiet_NaN();
  if (is_keyword(".inf", ".Inf") || is_keyword("+.inf", "+.Inf")) return kInfinity;
  if (is_keyword("-.inf", "-.Inf")) return -kInfinity;
  return std::nullopt;
}

// Removes a leading sign from `text`. Returns "-" if it is a minus sign, and otherwise an empty string.
std::string TakeSign(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative ? "-" : "";
}

std::optional<Value> ParseYamlInteger(std::string_view text) {
  // yaml.v3 also accepts the sign after these two prefixes.
  const bool allows_inner_sign = text.starts_with("0b") || text.starts_with("0o");
  std::string sign = TakeSign(text);
  int base = text.size() > 1 && text.front() == '0' ? 8 : 10;
  const std::string prefix = ToLower(text.substr(0, 2));
  if (prefix == "0x") base = 16;
  if (prefix == "0b") base = 2;
  if (prefix == "0x" || prefix == "0b" || prefix == "0o") text.remove_prefix(2);
  if (allows_inner_sign) sign = TakeSign(text);
  uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), magnitude, base);
  if (error == std::errc::invalid_argument || end != text.end()) return std::nullopt;
  if (error == std::errc()) return TryParseJson(sign + std::to_string(magnitude));
  return base == 10 ? TryParseJson(sign + std::string(text)) : std::nullopt;
}

// The spelling of `text` changes only where JSON requires it: +.5 becomes 0.5, and 08 becomes 8.0.
std::optional<Value> ParseYamlFloat(std::string_view text) {
  if (text.find_first_not_of("0123456789.eE+-") != std::string_view::npos) return std::nullopt;
  const std::string sign = TakeSign(text);
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  const std::string_view exponent = text.substr(mantissa.size());
  auto [integer_part, fraction] = SplitOnce(mantissa, '.');
  if ((integer_part.empty() && fraction.empty()) || mantissa.contains('-')) return std::nullopt;
  integer_part.remove_prefix(std::min(integer_part.find_first_not_of('0'), integer_part.size()));
  std::string literal = sign + std::string(integer_part.empty() ? "0" : integer_part);
  if (mantissa.contains('.') || exponent.empty())
    literal.append(".").append(fraction.empty() ? "0" : fraction);
  return TryParseJson(literal.append(exponent));
}

bool IsTimestamp(const std::string& text) {
  if (text.size() < 8 || text[4] != '-') return false;
  static const Regex pattern(
      R"(\A(\d{4}-\d\d?-\d\d?)(?:[Tt](?:[01]?\d|2[0-3])(?::[0-5]?\d){2}(?:\.\d+)?(?:Z|[+-]\d\d:\d\d))"
      R"(| (?:[01]?\d|2[0-3])(?::[0-5]?\d){2}(?:\.\d+)?)?\z)");
  const auto date = pattern.Find(text);
  if (!date) return false;
  const std::vector<std::string> components = Split(*date, '-');
  return (std::chrono::year(std::stoi(components[0])) / std::stoi(components[1]) / std::stoi(components[2]))
      .ok();
}

Value ResolvePlainScalar(const std::string& text) {
  if (auto keyword = ParseYamlKeyword(text)) return *keyword;
  if (text.find_first_of("0123456789+-.") != 0) return text;
  if (IsTimestamp(text)) return Value::Timestamp{text};
  const std::string digits = ReplaceAll(text, "_", "");
  if (auto integer = ParseYamlInteger(digits)) return *integer;
  const std::optional<Value> real = ParseYamlFloat(digits);
  // Without a plus sign, text that overflows a double may be a commit hash, such as 123e4567.
  return real && (real->As<double>() || text.contains('+')) ? *real : text;
}

Value ResolveScalar(const YamlNode& node) {
  if (node.tag == "?") return ResolvePlainScalar(node.text);
  if (!IsOneOf(node.tag, {"binary", "bool", "float", "int", "null", "timestamp"})) return node.text;
  Value value = ResolvePlainScalar(node.text);
  if (const auto data = DecodeBase64(node.text); data && node.tag == "binary") return Value::Bytes{*data};
  if (node.tag == "float") {
    if (value.As<double>()) return value;
    if (auto real = ParseYamlFloat(value.number() ? FormatNumber(value) : node.text)) return *real;
  }
  if ((node.tag == "int" && value.number() && !value.As<double>()) ||
      (node.tag == "bool" && value.As<bool>()) || (node.tag == "null" && value.is_null()) ||
      (node.tag == "timestamp" && value.As<Value::Timestamp>())) {
    return value;
  }
  throw Error(std::format("\"{}\" is not a valid !!{}", TruncateMiddle(node.text, 60), node.tag),
              "remove the tag");
}

// Converts a !!pairs list, which represents a map with duplicate keys.
Value ResolvePairs(const YamlNode& node) {
  Value::Map map;
  for (const YamlNode::Child& child : node.children) {
    const Value pair = ToValue(*child.node);
    if (pair.map().size() != 1)
      throw Error("an element of !!pairs is not a map with one key", "write !!pairs [a: 1, a: 2]");
    map.push_back(pair.map().front());
  }
  return map;
}

}  // namespace

Value ToValue(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::kNull) return {};
  if (node.kind == YamlNode::Kind::kScalar) return ResolveScalar(node);
  if (node.tag == "pairs") return ResolvePairs(node);
  if (node.kind == YamlNode::Kind::kList) {
    Value::List list;
    list.reserve(node.children.size());
    for (const YamlNode::Child& child : node.children) list.push_back(ToValue(*child.node));
    return list;
  }
  Value::Map map;
  map.reserve(node.children.size());
  for (const YamlNode::Child& child : node.children) map.emplace_back(child.key, ToValue(*child.node));
  return map;
}

}  // namespace lockstep
