#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <variant>

#include "lockstep/value.h"

namespace lockstep {

struct Value::PackedList {
  /// A list that ParseEngineJson accepts.
  std::string json;
  std::once_flag unpack_flag;
  List items;
};

/// Gives the parsers and writers in this directory access to the representations that Value::As hides.
struct ValueStorage {
  /// Returns `number`, an int64_t or a double, with the spelling `literal`.
  template <typename T>
  static Value MakeLiteral(T number, std::string_view literal) {
    Value value;
    value.data_ = Value::Literal<T>{number, number, std::make_shared<const std::string>(literal)};
    return value;
  }

  /// Returns the spelling that MakeLiteral stored in `value`, or nullptr if there is none or the number was
  /// modified since.
  static const std::string* FindLiteral(const Value& value) {
    const auto get_text = [](const auto* literal) {
      return literal && literal->number == literal->parsed_number ? literal->text.get() : nullptr;
    };
    const std::string* text = get_text(std::get_if<Value::Literal<double>>(&value.data_));
    return text ? text : get_text(std::get_if<Value::Literal<int64_t>>(&value.data_));
  }

  /// Returns a list that is stored as the text `json` until its elements are accessed.
  static Value MakePackedList(std::string_view json) {
    auto list = std::make_shared<Value::PackedList>();
    list->json = json;
    Value value;
    value.data_ = std::move(list);
    return value;
  }

  /// Returns the text that MakePackedList stored in `value`, or nullptr if `value` is not a packed list.
  static const std::string* FindPackedJson(const Value& value) {
    const auto* list = std::get_if<std::shared_ptr<Value::PackedList>>(&value.data_);
    return list && *list ? &(*list)->json : nullptr;
  }
};

}  // namespace lockstep
