#include "lockstep/value.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "base/data/list_cursor.h"
#include "base/data/number.h"
#include "base/data/value_storage.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

template <typename T>
const T& GetOrEmpty(const T* value) {
  static const T empty;
  return value ? *value : empty;
}

bool AreListsEqual(const Value& a, const Value& b) {
  const std::string* a_json = ValueStorage::FindPackedJson(a);
  const std::string* b_json = ValueStorage::FindPackedJson(b);
  if (a_json && b_json && *a_json == *b_json) return true;
  ListCursor a_cursor(a);
  ListCursor b_cursor(b);
  while (const Value* a_item = a_cursor.ReadNext()) {
    const Value* b_item = b_cursor.ReadNext();
    if (!b_item || *a_item != *b_item) return false;
  }
  return b_cursor.ReadNext() == nullptr;
}

bool AreMapsEqual(const Value::Map& a, const Value::Map& b) {
  // Keys usually have the same order, which needs no sorting.
  if (std::ranges::equal(a | std::views::keys, b | std::views::keys)) return a == b;
  const auto sort_entries = [](const Value::Map& map) {
    std::vector<const Value::Map::value_type*> entries;
    entries.reserve(map.size());
    for (const auto& entry : map) entries.push_back(&entry);
    // The order of duplicate keys is significant.
    std::ranges::sort(entries, [](const auto* x, const auto* y) {
      return x->first == y->first ? x < y : x->first < y->first;
    });
    return entries;
  };
  return std::ranges::equal(sort_entries(a), sort_entries(b),
                            [](const auto* x, const auto* y) { return *x == *y; });
}

bool IsString(const Value& value) { return value.As<std::string>() || value.As<Value::Timestamp>(); }

}  // namespace

Value::Value() = default;
Value::Value(double number) : data_(number) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(BigInteger number) : data_(std::move(number)) {}
Value::Value(Bytes bytes) : data_(std::move(bytes)) {}
Value::Value(Timestamp timestamp) : data_(std::move(timestamp)) {}
Value::Value(List list) : data_(std::move(list)) {}
Value::Value(Map map) : data_(std::move(map)) {}
Value::Value(const std::vector<std::string>& strings) : data_(List(strings.begin(), strings.end())) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

const Value::List* Value::UnpackList() const {
  if (!ValueStorage::FindPackedJson(*this)) return nullptr;
  PackedList& packed = *std::get<std::shared_ptr<PackedList>>(data_);
  std::call_once(packed.unpack_flag, [&] {
    List items;
    for (ListCursor cursor(*this); const Value* item = cursor.ReadNext();) items.push_back(*item);
    packed.items = std::move(items);
  });
  return &packed.items;
}

bool Value::is_true() const { return As<bool>() && *As<bool>(); }

const std::string& Value::text() const {
  const auto* timestamp = As<Timestamp>();
  return timestamp ? timestamp->text : GetOrEmpty(As<std::string>());
}

const Value::List& Value::list() const { return GetOrEmpty(As<List>()); }

const Value::Map& Value::map() const { return GetOrEmpty(As<Map>()); }

std::vector<std::string> Value::texts() const {
  std::vector<std::string> result;
  for (const Value& item : list()) result.push_back(item.text());
  return result;
}

std::optional<double> Value::number() const {
  if (const auto* integer = As<int64_t>()) return static_cast<double>(*integer);
  if (const auto* real = As<double>()) return *real;
  if (const auto* big = As<BigInteger>()) return std::strtod(big->digits.c_str(), nullptr);
  return std::nullopt;
}

const Value* Value::Find(std::string_view key) const {
  for (const auto& [name, value] : map() | std::views::reverse) {
    if (name == key) return &value;
  }
  return nullptr;
}

const Value& Value::operator[](std::string_view key) const { return GetOrEmpty(Find(key)); }

const Value* Value::At(std::string_view pointer) const {
  if (pointer.empty()) return this;
  if (pointer.front() != '/') return nullptr;
  const size_t end = std::min(pointer.find('/', 1), pointer.size());
  const std::string token = ReplaceAll(ReplaceAll(pointer.substr(1, end - 1), "~1", "/"), "~0", "~");
  const Value* next = Find(token);
  if (const auto index = ParseInteger(token); index && *index >= 0 && std::cmp_less(*index, list().size())) {
    next = &list()[*index];
  }
  return next ? next->At(pointer.substr(end)) : nullptr;
}

void Value::Set(std::string key, Value value) {
  if (!As<Map>()) data_ = Map{};
  Map& entries = std::get<Map>(data_);
  const auto entry = std::ranges::find(entries.rbegin(), entries.rend(), key, &Map::value_type::first);
  if (entry == entries.rend()) {
    entries.emplace_back(std::move(key), std::move(value));
  } else {
    entry->second = std::move(value);
  }
}

bool Value::operator==(const Value& other) const {
  if (number() && other.number()) return AreNumbersEqual(*this, other);
  if (IsString(*this) && IsString(other)) return text() == other.text();
  if (IsList(*this) && IsList(other)) return AreListsEqual(*this, other);
  if (data_.index() != other.data_.index()) return false;
  if (const auto* bytes = As<Bytes>()) return bytes->data == std::get<Bytes>(other.data_).data;
  return is_true() == other.is_true() && AreMapsEqual(map(), other.map());
}

}  // namespace lockstep
