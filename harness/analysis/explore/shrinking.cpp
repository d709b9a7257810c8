#include "harness/analysis/explore/shrinking.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/unicode.h"
#include "harness/analysis/explore/value_children.h"

namespace lockstep {
namespace {

// Returns the candidate replacements for `value`, simplest first. Each has a shorter JSON encoding, which
// guarantees that shrinking terminates.
Value::List ListSimplerValues(const Value& value) {
  Value::List candidates = {0, 1, "", Value::List{}, Value::Map{}, "a", Value()};
  candidates.insert(candidates.end(), value.list().begin(), value.list().end());
  for (const auto& entry : value.map()) candidates.push_back(entry.second);
  if (const auto* number = value.As<double>(); number && std::abs(*number) < 1e15)
    candidates.emplace_back(static_cast<int64_t>(*number));
  const std::string& text = value.text();
  std::vector<size_t> offsets;
  for (std::string_view rest = text; !rest.empty(); TakeCodePoint(rest))
    offsets.push_back(text.size() - rest.size());
  if (offsets.size() > 1) {
    const size_t middle = offsets[offsets.size() / 2];
    candidates.insert(candidates.end(), {text.substr(0, middle), text.substr(middle), text.substr(offsets[1]),
                                         text.substr(0, offsets.back())});
  }
  const size_t size = ToJson(value).size();
  std::erase_if(candidates, [&](const Value& candidate) { return ToJson(candidate).size() >= size; });
  return candidates;
}

// Reduces nodes of `input` in place. Each method returns true if it modified `node`.
class Shrinker {
 public:
  Shrinker(const MutableInput& input, const InputPredicate& is_reproducible, Deadline deadline,
           bool can_replace = true)
      : input_(input), is_reproducible_(is_reproducible), deadline_(deadline), can_replace_(can_replace) {}

  bool RemoveUnneededChildren(Value& node) {
    const size_t initial_count = CountChildren(node);
    for (size_t chunk = initial_count; chunk > 0; chunk = chunk == 1 ? 0 : (chunk + 1) / 2) {
      for (size_t first = 0; first < CountChildren(node) && !IsExpired();) {
        if (!TryReplacement(node, RemoveChildren(node, first, chunk))) first += chunk;
      }
    }
    return CountChildren(node) < initial_count;
  }

  bool ShrinkSubtree(Value& node) {
    bool is_modified = RemoveUnneededChildren(node);
    for (size_t index = 0; index < CountChildren(node) && !IsExpired(); ++index)
      is_modified |= ShrinkSubtree(GetChild(node, index));
    if (!can_replace_ || IsExpired()) return is_modified;
    for (Value& candidate : ListSimplerValues(node)) {
      if (TryReplacement(node, std::move(candidate))) return true;
    }
    return is_modified;
  }

 private:
  bool IsExpired() const { return Deadline::clock::now() >= deadline_; }

  bool TryReplacement(Value& node, Value candidate) {
    if (IsExpired()) return false;
    std::swap(node, candidate);
    if (is_reproducible_(input_)) return true;
    std::swap(node, candidate);
    return false;
  }

  const MutableInput& input_;
  const InputPredicate& is_reproducible_;
  Deadline deadline_;
  bool can_replace_;
};

bool ShrinkFields(MutableInput& input, const InputPredicate& is_reproducible, Deadline deadline) {
  Shrinker shrinker(input, is_reproducible, deadline);
  bool is_modified = shrinker.RemoveUnneededChildren(input.fields);
  for (auto& [name, value] : *input.fields.As<Value::Map>()) {
    is_modified |= std::ranges::contains(input.data_fields, name) ? shrinker.ShrinkSubtree(value)
                                                                  : shrinker.RemoveUnneededChildren(value);
  }
  return is_modified;
}

bool ShrinkDocument(MutableInput& input, MutableInput::Document& document,
                    const InputPredicate& is_reproducible, Deadline deadline) {
  const MutableInput::Document original = document;
  const auto content = std::make_shared<Value>(*document.content);
  document.content = content;
  document.is_modified = true;
  // Everything outside `mutable_key` is preserved, so that the file remains valid in its format.
  const bool is_modified = Shrinker(input, is_reproducible, deadline, /*can_replace=*/!document.is_policy)
                               .ShrinkSubtree(GetChild(*content, document.mutable_key));
  if (!is_modified) document = original;
  return is_modified;
}

}  // namespace

void ShrinkInput(MutableInput& input, const InputPredicate& is_reproducible, Deadline deadline) {
  for (bool is_modified = true; is_modified;) {
    is_modified = ShrinkFields(input, is_reproducible, deadline);
    const std::string fields = ToJson(input.fields);
    std::erase_if(input.documents, [&](const auto& entry) { return !fields.contains(ToJson(entry.first)); });
    for (auto& entry : input.documents)
      is_modified |= ShrinkDocument(input, entry.second, is_reproducible, deadline);
  }
}

}  // namespace lockstep
