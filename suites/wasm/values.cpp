#include "suites/wasm/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <map>
#include <ranges>

#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep::wasm {
namespace {

// Returns the bit width of `type`, or 0 if it is not numeric.
size_t GetBitWidth(const std::string& type) {
  static const std::map<std::string, size_t> widths = {{"i8", 8},   {"i16", 16}, {"i32", 32},
                                                       {"i64", 64}, {"f32", 32}, {"f64", 64}};
  const auto found = widths.find(type);
  return found == widths.end() ? 0 : found->second;
}

uint64_t MakeBitMask(size_t width) { return width >= 64 ? UINT64_MAX : (uint64_t{1} << width) - 1; }

std::optional<uint64_t> ParseBits(const Value& value, size_t width) {
  const std::string& text = value.text();
  uint64_t bits = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits);
  if (error != std::errc() || end != text.data() + text.size() || bits > MakeBitMask(width))
    return std::nullopt;
  return bits;
}

bool IsNanPattern(const std::string& type, const Value& value) {
  return type.starts_with('f') && (value.text() == "nan:canonical" || value.text() == "nan:arithmetic");
}

bool MatchesNumber(const std::string& type, const Value& expected, uint64_t bits) {
  const size_t width = GetBitWidth(type);
  if (!IsNanPattern(type, expected)) return ParseBits(expected, width) == bits;
  const uint64_t quiet_nan = width == 32 ? 0x7fc00000 : 0x7ff8000000000000;
  const uint64_t mask = expected.text() == "nan:canonical" ? MakeBitMask(width - 1) : quiet_nan;
  return (bits & mask) == quiet_nan;
}

bool MatchesVector(const Value& expected, const Value::List& halves) {
  const std::string& type = expected["lane_type"].text();
  const size_t width = GetBitWidth(type);
  if (halves.size() != 2) return false;
  size_t offset = 0;
  for (const Value& lane : expected["value"].list()) {
    const auto half = ParseBits(halves.at(offset / 64), 64);
    if (!half || !MatchesNumber(type, lane, (*half >> (offset % 64)) & MakeBitMask(width))) return false;
    offset += width;
  }
  return true;
}

bool IsWellFormed(const Value& value, bool allow_nan_pattern) {
  const auto is_number = [&](const std::string& type, const Value& number) {
    return (allow_nan_pattern && IsNanPattern(type, number)) ||
           ParseBits(number, GetBitWidth(type)).has_value();
  };
  const std::string& type = value["type"].text();
  if (type != "v128") return GetBitWidth(type) == 0 ? type.ends_with("ref") : is_number(type, value["value"]);
  const std::string& lane_type = value["lane_type"].text();
  const Value::List& lanes = value["value"].list();
  return lanes.size() * GetBitWidth(lane_type) == 128 &&
         std::ranges::all_of(lanes, [&](const Value& lane) { return is_number(lane_type, lane); });
}

void ValidateValue(const Value& value, bool allow_nan_pattern) {
  if (IsWellFormed(value, allow_nan_pattern)) return;
  throw Error(std::format("invalid WebAssembly value {}", TruncateMiddle(ToJson(value), 200)),
              R"(write the bits as an unsigned decimal string: {"type": "i32", "value": "4294967295"})");
}

std::string FormatNumber(const std::string& type, const Value& value) {
  const size_t width = GetBitWidth(type);
  const auto bits = width == 0 ? std::nullopt : ParseBits(value, width);
  if (!bits) return value.text();
  if (type.starts_with('f')) return std::format("0x{:0{}x}", *bits, width / 4);
  if (*bits <= MakeBitMask(width - 1)) return std::to_string(*bits);
  return std::format("-{}", (0 - *bits) & MakeBitMask(width));
}

std::string FormatValue(const Value& value) {
  const std::string& type = value["type"].text();
  if (type != "v128") return type + ":" + FormatNumber(type, value["value"]);
  const std::string& lane_type = value["lane_type"].text();
  std::vector<std::string> lanes;
  // A result has no lane type; "f64" formats its 64-bit halves in hexadecimal.
  for (const Value& lane : value["value"].list())
    lanes.push_back(FormatNumber(lane_type.empty() ? "f64" : lane_type, lane));
  return std::format("v128:{}[{}]", lane_type, Join(lanes, " "));
}

}  // namespace

Value ConvertArgument(const Value& value) {
  ValidateValue(value, false);
  if (value["type"].text() != "v128") return value;
  const size_t width = GetBitWidth(value["lane_type"].text());
  std::array<uint64_t, 2> halves{};
  size_t offset = 0;
  for (const Value& lane : value["value"].list()) {
    halves.at(offset / 64) |= ParseBits(lane, width).value_or(0) << (offset % 64);
    offset += width;
  }
  return Value::Map{{"type", "v128"},
                    {"value", Value::List{std::to_string(halves[0]), std::to_string(halves[1])}}};
}

void ValidateExpected(const Value& expected) { ValidateValue(expected, true); }

bool MatchesExpected(const Value& expected, const Value& result) {
  const std::string& type = expected["type"].text();
  const Value& actual = result["value"];
  if (result["type"].text() != type) return false;
  if (type == "v128") return MatchesVector(expected, actual.list());
  if (const size_t width = GetBitWidth(type); width != 0) {
    const auto bits = ParseBits(actual, width);
    return bits.has_value() && MatchesNumber(type, expected["value"], *bits);
  }
  const std::string& expected_text = expected["value"].text();
  if (actual.text().empty()) return false;
  // Only an externref has an identity that a script can specify.
  if (type == "externref" && !expected_text.empty()) return actual.text() == expected_text;
  return (actual.text() == "null") == (expected_text == "null");
}

std::string FormatValues(const Value::List& values) {
  return "(" + Join(values | std::views::transform(FormatValue) | std::ranges::to<std::vector>(), ", ") + ")";
}

}  // namespace lockstep::wasm
