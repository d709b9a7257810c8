#pragma once

#include <string>

#include "lockstep/value.h"

/// Uniform access to the children of a Value: the items of a list or the values of a map. A scalar has none.
namespace lockstep {

size_t CountChildren(const Value& value);

/// Returns the child at `index`, which must exist.
Value& GetChild(Value& value, size_t index);

/// Returns the child under `key`, which must exist, or `value` itself if `key` is empty.
Value& GetChild(Value& value, const std::string& key);

/// Returns a copy of `value` without up to `count` children, starting at index `first`.
Value RemoveChildren(const Value& value, size_t first, size_t count);

}  // namespace lockstep
