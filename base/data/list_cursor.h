#pragma once

#include <span>
#include <string_view>

#include "lockstep/value.h"

namespace lockstep {

/// Returns whether `value` is a list. Unlike As<Value::List>(), it does not unpack a large list.
bool IsList(const Value& value);

/// Iterates over a list. Unlike Value::list(), it holds only one element of a packed list in memory.
class ListCursor {
 public:
  /// `list` must outlive the cursor. A value of another type has no elements.
  explicit ListCursor(const Value& list);

  /// Returns the next element, which is valid until the next call, or nullptr at the end of the list.
  const Value* ReadNext();

 private:
  std::span<const Value> remaining_items_;
  // Starts at the bracket or comma before the next element.
  std::string_view remaining_json_;
  Value current_item_;
};

}  // namespace lockstep
