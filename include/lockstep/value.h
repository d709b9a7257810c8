#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace lockstep {

/// A JSON or YAML value. It preserves the type and spelling of a number, and the order of a map's keys.
///
/// Accessors never throw: an absent key yields null, and a value of another type yields an empty result.
/// Returned pointers and references are valid until the value is modified or destroyed. Const methods are
/// thread-safe.
class Value {
 public:
  /// An integer outside the range of int64_t, or a number outside the range of a double, in decimal.
  struct BigInteger {
    std::string digits;
  };
  /// Binary data. It is written to JSON as a base64 string.
  struct Bytes {
    std::string data;
  };
  /// An unquoted YAML timestamp. It is read and compared as a string, and is written to YAML as a timestamp.
  struct Timestamp {
    std::string text;
  };
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<std::string, Value>>;

  /// Constructs null.
  Value();
  template <std::same_as<bool> T>
  Value(T flag) : data_(flag) {}
  template <std::signed_integral T>
  Value(T number) : data_(int64_t{number}) {}
  Value(double number);
  Value(const char* text);
  Value(std::string text);
  Value(BigInteger number);
  Value(Bytes bytes);
  Value(Timestamp timestamp);
  Value(List list);
  Value(Map map);
  Value(const std::vector<std::string>& strings);

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  /// Returns a pointer to the value if its type is T, and nullptr otherwise. T is bool, int64_t, double,
  /// std::string or one of the nested types.
  template <typename T>
  const T* As() const {
    if constexpr (std::same_as<T, int64_t> || std::same_as<T, double>) {
      if (const auto* literal = std::get_if<Literal<T>>(&data_)) return &literal->number;
    }
    if constexpr (std::same_as<T, List>) {
      if (const List* items = UnpackList()) return items;
    }
    return std::get_if<T>(&data_);
  }
  template <typename T>
  T* As() {
    if constexpr (std::same_as<T, int64_t> || std::same_as<T, double>) {
      if (auto* literal = std::get_if<Literal<T>>(&data_)) return &literal->number;
    }
    if constexpr (std::same_as<T, List>) {
      if (const List* items = UnpackList()) *this = *items;
    }
    return std::get_if<T>(&data_);
  }

  bool is_null() const { return data_.index() == 0; }
  /// Whether this is the boolean true.
  bool is_true() const;
  /// The content of a string or a timestamp.
  const std::string& text() const;
  const List& list() const;
  const Map& map() const;
  /// The text() of each element of a list.
  std::vector<std::string> texts() const;
  /// A number of any type, rounded to a double; std::nullopt for other values.
  std::optional<double> number() const;

  /// Returns the value of `key` in a map, or nullptr if it is absent. Of duplicate keys, the last is used.
  const Value* Find(std::string_view key) const;
  /// Like Find, but returns a null Value if `key` is absent.
  const Value& operator[](std::string_view key) const;
  /// Returns the value at the JSON `pointer` (RFC 6901), such as "/result/0/value", or nullptr if there is
  /// none.
  const Value* At(std::string_view pointer) const;

  /// Sets `key` to `value`. If this is not a map, it is first replaced by an empty map.
  void Set(std::string key, Value value);

  /// Compares structurally: NaN equals NaN, and the order of keys is ignored. Numbers compare by exact
  /// decimal value, so 1 equals 1.0; a computed double has the value of the shortest literal that rounds to
  /// it.
  bool operator==(const Value& other) const;

 private:
  friend struct ValueStorage;

  // A parsed number whose `text` differs from the default format. `text` applies until `number` is modified.
  template <typename T>
  struct Literal {
    T number;
    T parsed_number;
    std::shared_ptr<const std::string> text;
  };
  // A large list that is stored as JSON text, which all copies share.
  struct PackedList;

  // Returns the elements of a packed list, which are parsed on first use, or nullptr for any other value.
  const List* UnpackList() const;

  std::variant<std::monostate, bool, int64_t, double, std::string, BigInteger, Bytes, Timestamp, List, Map,
               Literal<int64_t>, Literal<double>, std::shared_ptr<PackedList>>
      data_;
};

/// Parses `text` as strict JSON. Throws Error, with `file` and the line, if it is malformed or nested more
/// than 400 levels deep.
Value ParseJson(std::string_view text, const std::string& file = {});

/// Returns `value` as single-line JSON. A parsed number has its original spelling. Invalid UTF-8 becomes
/// U+FFFD; NaN and infinities become null.
std::string ToJson(const Value& value);

}  // namespace lockstep
