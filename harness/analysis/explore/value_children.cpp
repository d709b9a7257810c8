#include "harness/analysis/explore/value_children.h"

#include <algorithm>

namespace lockstep {

size_t CountChildren(const Value& value) { return value.list().size() + value.map().size(); }

Value& GetChild(Value& value, size_t index) {
  auto* list = value.As<Value::List>();
  return list ? list->at(index) : value.As<Value::Map>()->at(index).second;
}

Value& GetChild(Value& value, const std::string& key) {
  if (key.empty()) return value;
  const auto entry = std::ranges::find(value.map(), key, &Value::Map::value_type::first);
  return GetChild(value, static_cast<size_t>(entry - value.map().begin()));
}

Value RemoveChildren(const Value& value, size_t first, size_t count) {
  const auto copy_remaining = [&]<typename Children>(const Children& children) {
    Children remaining;
    for (size_t i = 0; i < children.size(); ++i) {
      if (i < first || i - first >= count) remaining.push_back(children[i]);
    }
    return Value(std::move(remaining));
  };
  return value.As<Value::List>() ? copy_remaining(value.list()) : copy_remaining(value.map());
}

}  // namespace lockstep
