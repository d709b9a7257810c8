#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lockstep/value.h"

namespace lockstep {

/// The maximum nesting depth of lists and maps in any document format.
inline constexpr size_t kMaxNesting = 400;

/// The YAML tag of a string that is not valid UTF-8. The scalar is the string in base64.
inline constexpr std::string_view kBase64TextTag = "!base64-text";

/// Like ParseJson, but returns std::nullopt if `text` is not valid JSON.
std::optional<Value> TryParseJson(std::string_view text);

/// Like ParseJson, for `text` that contains engine results. It retains duplicate keys, invalid UTF-8 and
/// unpaired surrogates, packs large lists (see ListCursor), and allows `extra_depth` more levels.
Value ParseEngineJson(std::string_view text, const std::string& file, size_t extra_depth);

/// Removes one value and the whitespace around it from the start of `text`, and returns it as
/// ParseEngineJson does. Returns std::nullopt if it is malformed or nested deeper than `max_nesting`.
std::optional<Value> TakeEngineJson(std::string_view& text, size_t max_nesting);

/// Parses zero or more concatenated values as ParseEngineJson does. Returns std::nullopt if any of them is
/// malformed.
std::optional<Value::List> TryParseJsonStream(std::string_view text);

/// Returns whether two entries of `map` have the same key.
bool HasDuplicateKeys(const Value::Map& map);

/// Replaces each duplicate key in `map` with one entry that has the first position and the last value, as
/// JSON parsers do.
void RemoveDuplicateKeys(Value::Map& map);

/// Returns whether ToJson preserves `value`: it contains no NaN, infinity, bytes or invalid UTF-8.
bool IsJsonRepresentable(const Value& value);

/// Returns `value` as indented JSON. Values nested deeper than `indent_depth` are written on one line.
std::string ToIndentedJson(const Value& value, int indent_depth = kMaxNesting);

/// Returns `value` as the input of an engine that reads JSON or, if `allow_non_finite`, also JSON5's NaN,
/// Infinity and -Infinity. Throws Error if `value` contains anything that this cannot represent.
std::string ToExactJson(const Value& value, bool allow_non_finite = false);

/// Returns `value` as single-line, flow-style YAML, from which ParseYaml restores any value exactly.
std::string ToFlowYaml(const Value& value);

/// Returns `value` on one line for display: as JSON if that preserves it, and otherwise as flow-style YAML.
std::string FormatValue(const Value& value);

}  // namespace lockstep
