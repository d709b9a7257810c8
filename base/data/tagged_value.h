#pragma once

#include "lockstep/value.h"

namespace lockstep {

/// Returns a form of `value` that JSON can represent. NaN and the infinities become the strings "$NaN",
/// "$Infinity" and "$-Infinity", bytes become "$bytes:BASE64", and a string or key that is not valid UTF-8
/// becomes "$text:BASE64". Any other string or key that starts with "$" gets a second "$".
Value EncodeTags(const Value& value);

/// The inverse of EncodeTags. Throws Error if `value` contains an unknown or malformed tag.
Value DecodeTags(const Value& value);

}  // namespace lockstep
