#include "suites/cel/values.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <format>

#include "base/io/digest.h"
#include "base/text/text.h"

namespace lockstep::cel {
namespace {

Value MakeTypedValue(std::string type, Value content) {
  return Value::Map{{std::move(type), std::move(content)}};
}

[[noreturn]] void ThrowInvalidNumber(const ProtoField& field, std::string fix) {
  throw Error(field.where, std::format(R"("{}" cannot be "{}")", field.name, field.ReadString()),
              std::move(fix));
}

// Parses a decimal, octal or hexadecimal literal, and returns it in decimal.
template <typename Integer>
std::string ReadInteger(const ProtoField& field) {
  std::string text = ToLower(field.ReadString());
  const size_t start = text.starts_with('-') ? 1 : 0;
  int base = text.substr(start, 1) == "0" ? 8 : 10;
  if (text.substr(start, 2) == "0x") {
    base = 16;
    text.erase(start, 2);
  }
  const std::string_view digits = text;
  Integer number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  if (error == std::errc() && end == digits.end()) return std::to_string(number);
  ThrowInvalidNumber(field, std::format("write an integer from {} to {}", std::numeric_limits<Integer>::min(),
                                        std::numeric_limits<Integer>::max()));
}

// Magnitudes of 1e16 and above are returned as strings in exponent notation, because JSON writers pad them
// with zeros, which changes the value.
Value ReadDouble(const ProtoField& field) {
  const std::string_view text = field.ReadString();
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc::invalid_argument || !IsOneOf(std::string_view(end, text.end()), {"", "f", "F"}))
    ThrowInvalidNumber(field, "write a number, inf or nan");
  // As in protobuf, an overflow is an infinity and an underflow is zero. from_chars stores neither.
  if (error == std::errc::result_out_of_range) number = std::strtod(field.scalar.c_str(), nullptr);
  if (std::isnan(number)) return "NaN";
  if (number == 0 && std::signbit(number)) return "-0";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  if (std::abs(number) < 1e16) return number;
  std::array<char, 32> buffer{};
  return std::string(buffer.begin(),
                     std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::scientific).ptr);
}

std::optional<Value> ReadList(const ProtoField& message) {
  message.ValidateFields({"values"});
  Value::List items;
  for (const ProtoField& field : message.fields) {
    auto item = ReadValue(field);
    if (!item) return std::nullopt;
    items.push_back(std::move(*item));
  }
  return items;
}

// Returns a key such as "int:1". Keys are strings so that map comparison ignores order.
std::string ReadMapKey(const ProtoField& field) {
  const Value key = ReadValue(field).value_or(Value());
  if (key.As<std::string>() != nullptr) return "string:" + key.text();
  if (key.As<bool>() != nullptr) return "bool:" + ToJson(key);
  for (const char* type : {"int", "uint"}) {
    if (const Value* digits = key.Find(type)) return std::format("{}:{}", type, digits->text());
  }
  throw Error(field.where, "\"key\" has a type that is invalid for a map key",
              "use a string, a bool, an int or a uint");
}

std::optional<Value> ReadMap(const ProtoField& message) {
  message.ValidateFields({"entries"});
  Value entries = Value::Map{};
  for (const ProtoField& entry : message.fields) {
    entry.ValidateFields({"key", "value"});
    const std::string key = ReadMapKey(entry.GetRequired("key", "{ string_value: \"k\" }"));
    if (entries.Find(key) != nullptr)
      throw Error(entry.where, std::format("duplicate map key {}", key), "remove one of the entries");
    auto value = ReadValue(entry.GetRequired("value", "{ int64_value: 1 }"));
    if (!value) return std::nullopt;
    entries.Set(key, std::move(*value));
  }
  return MakeTypedValue("map", std::move(entries));
}

}  // namespace

std::optional<Value> ReadValue(const ProtoField& message) {
  static const std::vector<std::string> kinds = {
      "null_value",  "bool_value", "int64_value", "uint64_value", "double_value", "string_value",
      "bytes_value", "list_value", "map_value",   "type_value",   "enum_value",   "object_value"};
  message.ValidateFields(kinds);
  const ProtoField* field = message.FindOneOf(kinds);
  if (!field)
    throw Error(message.where, std::format("\"{}\" is empty", message.name),
                "add a field, such as int64_value: 0");
  if (field->name == "null_value") return Value();
  if (field->name == "bool_value") return Value(field->ReadBool());
  if (field->name == "int64_value") return MakeTypedValue("int", ReadInteger<int64_t>(*field));
  if (field->name == "uint64_value") return MakeTypedValue("uint", ReadInteger<uint64_t>(*field));
  if (field->name == "double_value") return MakeTypedValue("double", ReadDouble(*field));
  if (field->name == "string_value") return Value(field->ReadString());
  if (field->name == "bytes_value") return MakeTypedValue("bytes", EncodeBase64(field->ReadBytes()));
  if (field->name == "type_value") return MakeTypedValue("type", field->ReadString());
  if (field->name == "list_value") return ReadList(*field);
  if (field->name == "map_value") return ReadMap(*field);
  return std::nullopt;
}

}  // namespace lockstep::cel
