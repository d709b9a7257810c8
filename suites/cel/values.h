#pragma once

#include <optional>

#include "lockstep/value.h"
#include "suites/cel/textproto.h"

namespace lockstep::cel {

/// Converts the CEL `Value` in `message` to the workers' representation, which distinguishes {int: "1"},
/// {uint: "1"} and {double: 1}. Returns std::nullopt if it contains an object or an enum. Throws Error if it
/// is malformed.
std::optional<Value> ReadValue(const ProtoField& message);

}  // namespace lockstep::cel
