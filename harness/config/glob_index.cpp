#include "harness/config/glob_index.h"

#include <algorithm>

#include "base/text/text.h"

namespace lockstep {

// A sequence of * and ? becomes one kWildcard, which matches any string. The trie therefore finds a superset
// of the matches, and MatchesGlob decides.
std::vector<GlobIndex::Symbol> GlobIndex::ParseSymbols(const std::string& pattern) {
  const auto is_wildcard = [&](size_t offset) { return pattern[offset] == '*' || pattern[offset] == '?'; };
  std::vector<Symbol> symbols;
  for (size_t offset = 0; offset < pattern.size(); ++offset) {
    if (!is_wildcard(offset)) {
      if (pattern[offset] == '\\' && is_wildcard(offset + 1)) ++offset;
      symbols.push_back(static_cast<unsigned char>(pattern[offset]));
    } else if (symbols.empty() || symbols.back() != kWildcard) {
      symbols.push_back(kWildcard);
    }
  }
  return symbols;
}

uint32_t GlobIndex::FindChild(uint32_t parent, Symbol symbol) const {
  uint32_t child = nodes_[parent].first_child;
  while (child != 0 && nodes_[child].symbol != symbol) child = nodes_[child].next_sibling;
  return child;
}

uint32_t GlobIndex::FindOrAddChild(uint32_t parent, Symbol symbol) {
  if (const uint32_t child = FindChild(parent, symbol); child != 0) return child;
  nodes_.push_back({.next_sibling = nodes_[parent].first_child, .symbol = symbol});
  return nodes_[parent].first_child = static_cast<uint32_t>(nodes_.size() - 1);
}

size_t GlobIndex::AddPattern(const std::string& pattern) {
  const auto [entry, is_new] = ids_by_pattern_.try_emplace(pattern, patterns_.size());
  const size_t id = entry->second;
  if (!is_new) return id;
  const std::vector<Symbol> symbols = ParseSymbols(pattern);
  patterns_.push_back({pattern, std::ranges::contains(symbols, kWildcard)});
  if (HasWildcard(id)) {
    uint32_t node = 0;
    for (const Symbol symbol : symbols) node = FindOrAddChild(node, symbol);
    ids_by_final_node_[node].push_back(id);
  } else {
    ids_by_literal_.emplace(std::string(symbols.begin(), symbols.end()), id);
  }
  return id;
}

std::vector<uint32_t> GlobIndex::FindMatchingNodes(const std::string& text) const {
  std::vector<uint32_t> active_nodes;
  const auto activate_node = [&](uint32_t node) {
    active_nodes.push_back(node);
    if (const uint32_t wildcard = FindChild(node, kWildcard); wildcard != 0) active_nodes.push_back(wildcard);
  };
  activate_node(0);
  std::vector<uint32_t> previous_nodes;
  for (const char byte : text) {
    previous_nodes.swap(active_nodes);
    active_nodes.clear();
    for (const uint32_t node : previous_nodes) {
      if (nodes_[node].symbol == kWildcard) active_nodes.push_back(node);
      if (const uint32_t child = FindChild(node, static_cast<unsigned char>(byte)); child != 0)
        activate_node(child);
    }
    std::ranges::sort(active_nodes);
    active_nodes.erase(std::ranges::unique(active_nodes).begin(), active_nodes.end());
  }
  return active_nodes;
}

std::vector<size_t> GlobIndex::FindMatches(const std::string& text) const {
  std::vector<size_t> ids;
  if (const auto literal = ids_by_literal_.find(text); literal != ids_by_literal_.end())
    ids.push_back(literal->second);
  if (ids_by_final_node_.empty()) return ids;
  for (const uint32_t node : FindMatchingNodes(text)) {
    const auto candidates = ids_by_final_node_.find(node);
    if (candidates == ids_by_final_node_.end()) continue;
    for (const size_t id : candidates->second) {
      if (MatchesGlob(patterns_[id].text, text)) ids.push_back(id);
    }
  }
  return ids;
}

std::string EscapeGlob(const std::string& text) {
  return ReplaceAll(ReplaceAll(text, "*", "\\*"), "?", "\\?");
}

}  // namespace lockstep
