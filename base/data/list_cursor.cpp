#include "base/data/list_cursor.h"

#include <cstdint>

#include "base/data/json.h"
#include "base/data/value_storage.h"

namespace lockstep {

bool IsList(const Value& value) { return ValueStorage::FindPackedJson(value) || value.As<Value::List>(); }

ListCursor::ListCursor(const Value& list) {
  if (const std::string* json = ValueStorage::FindPackedJson(list)) {
    remaining_json_ = *json;
  } else {
    remaining_items_ = list.list();
  }
}

const Value* ListCursor::ReadNext() {
  if (!remaining_items_.empty()) {
    const Value* item = remaining_items_.data();
    remaining_items_ = remaining_items_.subspan(1);
    return item;
  }
  if (remaining_json_.empty() || remaining_json_.front() == ']') return nullptr;
  remaining_json_.remove_prefix(1);
  // The syntax and the depth were validated when the list was packed.
  current_item_ = TakeEngineJson(remaining_json_, SIZE_MAX).value_or(Value());
  return &current_item_;
}

}  // namespace lockstep
