#pragma once

#include <string>

#include "lockstep/value.h"

/// WebAssembly values in wast2json's format: a type, and the bit pattern as an unsigned decimal string.
namespace lockstep::wasm {

/// Returns `value` in the workers' format, in which a v128 is its low and high 64 bits. Throws Error if it is
/// malformed.
Value ConvertArgument(const Value& value);

/// Throws Error if `expected` is malformed.
void ValidateExpected(const Value& expected);

/// Whether `result` has the type of `expected`, and matches its bits or its NaN pattern.
bool MatchesExpected(const Value& expected, const Value& result);

/// Formats `values` for a message, such as "(i32:-2, f32:0x3f800000)".
std::string FormatValues(const Value::List& values);

}  // namespace lockstep::wasm
