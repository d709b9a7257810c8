#include "base/data/tagged_value.h"

#include <cmath>
#include <format>
#include <limits>

#include "base/data/list_cursor.h"
#include "base/data/number.h"
#include "base/io/digest.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

// Returns `value` with `transform` applied to each scalar and key.
Value TransformScalars(const Value& value, Value (*transform)(const Value&)) {
  if (IsList(value)) {
    Value::List items;
    for (ListCursor cursor(value); const Value* item = cursor.ReadNext();)
      items.push_back(TransformScalars(*item, transform));
    return items;
  }
  if (!value.As<Value::Map>()) return transform(value);
  Value::Map map;
  map.reserve(value.map().size());
  for (const auto& [key, item] : value.map()) {
    const Value new_key = transform(key);
    if (!new_key.As<std::string>())
      throw Error(std::format("the tagged key \"{}\" is not a string", TruncateMiddle(key, 60)));
    map.emplace_back(new_key.text(), TransformScalars(item, transform));
  }
  return map;
}

Value EncodeScalarTag(const Value& scalar) {
  if (IsNonFinite(scalar)) {
    const double number = *scalar.As<double>();
    if (std::isnan(number)) return "$NaN";
    return number > 0 ? "$Infinity" : "$-Infinity";
  }
  if (const auto* bytes = scalar.As<Value::Bytes>()) return "$bytes:" + EncodeBase64(bytes->data);
  if (!IsUtf8(scalar.text())) return "$text:" + EncodeBase64(scalar.text());
  return scalar.text().starts_with('$') ? "$" + scalar.text() : scalar;
}

Value DecodeScalarTag(const Value& scalar) {
  const std::string& text = scalar.text();
  if (!text.starts_with('$')) return scalar;
  if (text.starts_with("$$")) return text.substr(1);
  if (text == "$NaN") return std::numeric_limits<double>::quiet_NaN();
  if (text == "$Infinity") return std::numeric_limits<double>::infinity();
  if (text == "$-Infinity") return -std::numeric_limits<double>::infinity();
  const auto [tag, encoded] = SplitOnce(text, ':');
  if (auto data = DecodeBase64(encoded)) {
    if (tag == "$bytes") return Value::Bytes{*std::move(data)};
    if (tag == "$text") return *std::move(data);
  }
  throw Error(std::format("\"{}\" is not a valid tagged value", TruncateMiddle(text, 60)),
              "use $NaN, $Infinity, $-Infinity, $bytes:BASE64 or $text:BASE64, or double the leading $");
}

}  // namespace

Value EncodeTags(const Value& value) { return TransformScalars(value, EncodeScalarTag); }

Value DecodeTags(const Value& value) { return TransformScalars(value, DecodeScalarTag); }

}  // namespace lockstep
