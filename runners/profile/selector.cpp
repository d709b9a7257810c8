#include "runners/profile/selector.h"

#include <algorithm>
#include <format>
#include <span>
#include <utility>

#include "base/data/json.h"
#include "base/data/list_cursor.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

void CollectMatches(const Value& root, std::span<const std::string> segments, Value::List& matches) {
  const Value* value = root.At(segments.front());
  if (!value) return;
  if (segments.size() == 1) return matches.push_back(*value);
  for (ListCursor cursor(*value); const Value* item = cursor.ReadNext();)
    CollectMatches(*item, segments.subspan(1), matches);
}

}  // namespace

const std::optional<Value::List>& CallOutput::GetJsonValues(Stream stream) {
  const std::optional<std::string>& source = text(stream);
  if (!std::exchange(is_parsed_.at(stream), true) && source) parsed_.at(stream) = TryParseJsonStream(*source);
  return parsed_.at(stream);
}

std::optional<Value::List> CallOutput::TakeJsonValues(Stream stream) {
  GetJsonValues(stream);
  is_parsed_.at(stream) = false;
  return std::exchange(parsed_.at(stream), std::nullopt);
}

Selector::Selector(const std::string& text) {
  static const std::vector<std::string> names = {"stdout", "stderr", "output"};
  const auto [name, pointer] = SplitOnce(text, '#');
  const auto stream = std::ranges::find(names, name);
  if (stream == names.end() || (!pointer.empty() && !pointer.starts_with('/'))) {
    throw Error(std::format("\"{}\" is not an output selector", text),
                "use stdout, stderr or output, optionally with a JSON pointer: \"stdout#/result/0\"");
  }
  stream_ = static_cast<CallOutput::Stream>(stream - names.begin());
  if (text.contains("#")) segments_.emplace_back();
  const std::vector<std::string> tokens = Split(pointer, '/');
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i] == "*") {
      segments_.emplace_back();
    } else {
      segments_.back() += "/" + tokens[i];
    }
  }
}

std::optional<Value::List> Selector::SelectValues(CallOutput& output) const {
  if (segments_.empty()) return output.TakeJsonValues(stream_);
  const std::optional<Value::List>& documents = output.GetJsonValues(stream_);
  if (!documents || documents->empty()) return std::nullopt;
  Value::List matches;
  for (const Value& document : *documents) CollectMatches(document, segments_, matches);
  return matches;
}

std::optional<std::string> Selector::SelectText(CallOutput& output) const {
  if (segments_.empty()) return output.text(stream_);
  const auto values = SelectValues(output);
  if (!values || values->empty()) return std::nullopt;
  std::vector<std::string> lines;
  for (const Value& value : *values) lines.push_back(value.As<std::string>() ? value.text() : ToJson(value));
  return Join(lines, "\n");
}

}  // namespace lockstep
