#include "engines/ampel/declared_context.h"

#include <algorithm>
#include <format>
#include <optional>
#include <ranges>

#include "base/text/text.h"
#include "engines/ampel/policy.h"

namespace lockstep::ampel {
namespace {

std::string NormalizeContextName(const std::string& name) {
  std::string normalized = ToLower(name);
  std::erase_if(normalized, [](char c) { return c == '_' || c == '-' || c == '.' || c == ' '; });
  return normalized;
}

// Returns the item of `context:` in the case `item` that sets `name`.
std::optional<YamlField> FindInlineEntry(const YamlField& item, const std::string& name) {
  for (const YamlField& entry : item["context"].GetItems()) {
    if (entry.is_map() && entry["name"].ReadString() == name) return entry;
  }
  return std::nullopt;
}

// Returns the largest edit distance at which a name counts as a misspelling of a declared name of `length`. A
// context file can serve several policies, so its names, such as min_lines and max_lines, need more
// similarity.
size_t GetMaxTypoDistance(size_t length, bool is_inline) {
  if (length < 3) return 0;
  return is_inline && length >= 7 ? 2 : 1;
}

}  // namespace

DeclaredContext::DeclaredContext(const Value::List& policy_documents) {
  for (const Value* element : ListElements(policy_documents)) {
    has_remote_reference_ |= HasRemoteReference(*element);
    for (const Value* context : {&(*element)["context"], &(*element)["common"]["context"]}) {
      for (const std::string& name : context->map() | std::views::keys)
        normalized_names_.emplace(name, NormalizeContextName(name));
    }
  }
}

void DeclaredContext::ValidateNames(const YamlField& item, const Value& context) const {
  for (const std::string& name : context.map() | std::views::keys) {
    if (normalized_names_.contains(name)) continue;
    const std::string normalized = NormalizeContextName(name);
    const std::optional<YamlField> entry = FindInlineEntry(item, name);
    const auto is_near_match = [&](const auto& declared) {
      if (declared.second == normalized) return true;
      // A remote policy may declare the name. If a context file also sets the declared name (key1 and key2),
      // `name` is not a misspelling.
      if (has_remote_reference_ || (!entry && context.Find(declared.first))) return false;
      const size_t max_distance = GetMaxTypoDistance(declared.second.size(), entry.has_value());
      return normalized.size() <= declared.second.size() + max_distance &&
             ComputeEditDistance(normalized, declared.second) <= max_distance;
    };
    const auto near_match = std::ranges::find_if(normalized_names_, is_near_match);
    if (near_match == normalized_names_.end()) continue;
    const YamlField field = entry.value_or(item["context-files"]);
    field.AddError(std::format(R"({}: the policy declares no "{}", so its value would be ignored)",
                               entry ? "context" : "context-files", name),
                   std::format(R"(did you mean "{}"?)", near_match->first));
  }
}

}  // namespace lockstep::ampel
