#pragma once

#include <string>
#include <string_view>

#include "lockstep/value.h"

namespace lockstep {

/// Removes the JSON number at the start of `text` and returns it. Returns an empty view if there is none.
std::string_view TakeJsonNumber(std::string_view& text);

/// Returns the Value of `literal`, which must be a JSON number, with its spelling. An integer is an int64_t
/// and any other number a double; a number that overflows its type is a BigInteger.
Value ParseNumberLiteral(std::string_view literal);

/// Returns the finite `number` as a JSON number: the literal that it was parsed from or, for a computed
/// double, the shortest literal that rounds to it.
std::string FormatNumber(const Value& number);

/// Returns whether `value` is NaN or an infinity.
bool IsNonFinite(const Value& value);

/// Returns whether the numbers `a` and `b` have the same exact decimal value, as written by FormatNumber.
/// NaN equals NaN.
bool AreNumbersEqual(const Value& a, const Value& b);

}  // namespace lockstep
