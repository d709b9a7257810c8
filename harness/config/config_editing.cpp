#include "harness/config/config_editing.h"

#include <algorithm>
#include <format>

#include "base/data/json.h"
#include "base/data/yaml.h"
#include "base/io/files.h"
#include "base/process/interrupt.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "base/try_invoke.h"

namespace lockstep {
namespace {

constexpr const char* kKnownDifferencesKey = "known-differences";

// Returns the offset after the "[" of the list whose key is on line `key_line`, or std::nullopt if that is a
// block list or exactly "[]".
std::optional<size_t> FindFlowListStart(const std::string& text, int key_line) {
  static const Regex opening(
      R"(\A(?!known-differences: +\[ *\]).*?known-differences["']?\s*:(?:\s|#.*+|&\S++)*\[)");
  size_t start = 0;
  for (int line = 1; line < key_line; ++line) start = text.find('\n', start) + 1;
  const auto found = opening.Find(std::string_view(text).substr(start));
  return found ? std::optional(start + found->size()) : std::nullopt;
}

// Inserts at the start of the list, so that every comment stays next to the entry that it describes.
std::string InsertEntries(const std::string& text, const fs::path& file, const std::vector<Value>& entries) {
  const std::string line_end = text.contains("\r\n") ? "\r\n" : "\n";
  Diagnostics diagnostics;
  const YamlDocument document(text, file, diagnostics);
  const YamlField list = document.root()[kKnownDifferencesKey];
  std::vector<std::string> lines = Split(text.empty() || text.ends_with('\n') ? text : text + line_end, '\n');
  if (!list.is_present()) {
    return Join(lines, "\n") +
           ReplaceAll(std::format("{}:\n{}", kKnownDifferencesKey, FormatKnownDifferences(entries, "  ")),
                      "\n", line_end);
  }
  if (const auto start = FindFlowListStart(text, list.location().line)) {
    std::string items;
    for (const Value& entry : entries) items += std::format("{}    {},", line_end, ToFlowYaml(entry));
    if (list.GetItems().empty()) items.pop_back();
    if (text.find_first_of("\r\n", *start) != *start) items += line_end + "    ";
    return std::string(text).insert(*start, items);
  }
  const size_t key_line = list.location().line - 1;
  const auto is_item = [](const std::string& line) { return Trim(line).starts_with('-'); };
  const auto item = std::find_if(lines.begin() + static_cast<ptrdiff_t>(key_line), lines.end(), is_item);
  const bool has_items = !list.GetItems().empty() && item != lines.end();
  if (!has_items)
    lines.at(key_line) = Regex(R"((?<=differences:) +(\[ *\]|~|null))").RemoveMatches(lines.at(key_line));
  const std::string block = ReplaceAll(
      FormatKnownDifferences(entries, has_items ? item->substr(0, item->find('-')) : "  "), "\n", line_end);
  lines.at(key_line + 1).insert(0, block);
  return Join(lines, "\n");
}

}  // namespace

std::string FormatKnownDifferences(const std::vector<Value>& entries, const std::string& indent) {
  std::string text;
  for (const Value& entry : entries) {
    for (const auto& [key, value] : entry.map()) {
      text += std::format("{}{} {}: {}\n", indent, key == "case" ? "-" : " ", key, ToFlowYaml(value));
    }
  }
  return text;
}

void AddKnownDifferences(const fs::path& file, const std::vector<Value>& entries) {
  const std::string original_text = IsFile(file) ? ReadFile(file) : "";
  Value expected = ParseYaml(original_text, file);
  ThrowIfInterrupted();
  Value::List all_entries = entries;
  std::ranges::copy(expected[kKnownDifferencesKey].list(), std::back_inserter(all_entries));
  expected.Set(kKnownDifferencesKey, all_entries);
  const auto edited_text = TryInvoke([&] { return InsertEntries(original_text, file, entries); });
  ThrowIfInterrupted();
  const bool is_valid = edited_text && TryInvoke([&] { return ParseYaml(*edited_text, file); }) == expected;
  ThrowIfInterrupted();
  if (is_valid) return WriteFile(file, *edited_text);
  throw Error(Location{file}, "cannot insert known differences without changing other data in this file",
              std::format("add these entries to {} manually:\n{}", kKnownDifferencesKey,
                          FormatKnownDifferences(entries, "  ")));
}

}  // namespace lockstep
