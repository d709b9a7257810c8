#include "base/data/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "base/data/value_storage.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

// The number 0.`digits` * 10^`exponent`. `digits` has no leading or trailing zeros, and is empty for zero.
struct Decimal {
  bool is_negative = false;
  std::string digits;
  int64_t exponent = 0;
  // A written exponent of more than 18 digits. It is not included in `exponent`.
  std::string huge_exponent;

  bool operator==(const Decimal&) const = default;
};

Decimal ParseDecimal(std::string_view literal) {
  const bool is_negative = literal.starts_with('-');
  const std::string magnitude = ReplaceAll(ToLower(literal.substr(is_negative ? 1 : 0)), "+", "");
  const auto [mantissa, exponent_text] = SplitOnce(magnitude, 'e');
  const auto [integer_part, fraction] = SplitOnce(mantissa, '.');
  const std::string digits = std::string(integer_part).append(fraction);
  const size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return {};
  Decimal decimal{is_negative, digits.substr(first, digits.find_last_not_of('0') + 1 - first),
                  std::ssize(integer_part) - static_cast<int64_t>(first), ""};
  constexpr int64_t kExponentLimit = 1'000'000'000'000'000'000;
  if (const auto exponent = ParseInteger(exponent_text);
      exponent && *exponent > -kExponentLimit && *exponent < kExponentLimit) {
    decimal.exponent += *exponent;
  } else {
    decimal.huge_exponent = exponent_text;
  }
  return decimal;
}

std::string FormatShortestDouble(double number) {
  // std::format would write 100000.0 as 1e+05.
  std::string text = fmt::format("{}", number);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

}  // namespace

std::string_view TakeJsonNumber(std::string_view& text) {
  const auto is_one_of = [&](size_t offset, std::string_view characters) {
    return offset < text.size() && characters.contains(text[offset]);
  };
  // Returns the end of the digits at `offset`, or `fallback` if there are none.
  const auto skip_digits = [&](size_t offset, size_t fallback) {
    size_t end = offset;
    while (end < text.size() && text[end] >= '0' && text[end] <= '9') ++end;
    return end > offset ? end : fallback;
  };
  const size_t start = is_one_of(0, "-") ? 1 : 0;
  size_t end = is_one_of(start, "0") ? start + 1 : skip_digits(start, 0);
  if (end == 0) return {};
  if (is_one_of(end, ".")) end = skip_digits(end + 1, end);
  if (is_one_of(end, "eE")) end = skip_digits(end + (is_one_of(end + 1, "+-") ? 2 : 1), end);
  const std::string_view number = text.substr(0, end);
  text.remove_prefix(end);
  return number;
}

Value ParseNumberLiteral(std::string_view literal) {
  int64_t integer = 0;
  if (const auto [end, error] = std::from_chars(literal.begin(), literal.end(), integer);
      end == literal.end()) {
    if (error != std::errc()) return Value::BigInteger{std::string(literal)};
    return literal == "-0" ? ValueStorage::MakeLiteral(integer, literal) : integer;
  }
  double real = literal.starts_with('-') ? -0.0 : 0.0;
  if (std::from_chars(literal.begin(), literal.end(), real).ec != std::errc()) {
    const Decimal decimal = ParseDecimal(literal);
    const bool is_overflow =
        decimal.huge_exponent.empty() ? decimal.exponent > 0 : !decimal.huge_exponent.starts_with('-');
    if (is_overflow) return Value::BigInteger{std::string(literal)};
  }
  return FormatShortestDouble(real) == literal ? real : ValueStorage::MakeLiteral(real, literal);
}

std::string FormatNumber(const Value& number) {
  if (const std::string* literal = ValueStorage::FindLiteral(number)) return *literal;
  if (const auto* integer = number.As<int64_t>()) return std::to_string(*integer);
  if (const auto* big = number.As<Value::BigInteger>()) return big->digits;
  return FormatShortestDouble(number.number().value_or(0));
}

bool IsNonFinite(const Value& value) {
  const auto* real = value.As<double>();
  return real != nullptr && !std::isfinite(*real);
}

bool AreNumbersEqual(const Value& a, const Value& b) {
  if (a.As<int64_t>() && b.As<int64_t>()) return *a.As<int64_t>() == *b.As<int64_t>();
  if (IsNonFinite(a) || IsNonFinite(b)) {
    const auto* x = a.As<double>();
    const auto* y = b.As<double>();
    return x && y && (*x == *y || (std::isnan(*x) && std::isnan(*y)));
  }
  if (a.As<double>() && b.As<double>() && !ValueStorage::FindLiteral(a) && !ValueStorage::FindLiteral(b))
    return *a.As<double>() == *b.As<double>();
  const std::string a_literal = FormatNumber(a);
  const std::string b_literal = FormatNumber(b);
  return a_literal == b_literal || ParseDecimal(a_literal) == ParseDecimal(b_literal);
}

}  // namespace lockstep
