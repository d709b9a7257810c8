#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace lockstep {

/// A set of MatchesGlob patterns. The cost of a lookup depends on the length of the text and on the number of
/// pattern prefixes that match it, not on the size of the set. Const methods are thread-safe.
class GlobIndex {
 public:
  /// Returns the id of `pattern`, and adds it if it is new. Ids are consecutive and start at 0.
  size_t AddPattern(const std::string& pattern);

  /// Returns the ids of the patterns that match `text`, in no particular order.
  std::vector<size_t> FindMatches(const std::string& text) const;

  /// Returns whether the pattern with the id `pattern_id` contains an unescaped * or ?.
  bool HasWildcard(size_t pattern_id) const { return patterns_[pattern_id].has_wildcard; }

 private:
  // A byte, or kWildcard.
  using Symbol = int16_t;
  static constexpr Symbol kWildcard = -1;

  struct Pattern {
    std::string text;
    bool has_wildcard = false;
  };

  // A node of the trie of the patterns with wildcards. The root has the index 0, which also means "no node".
  struct Node {
    uint32_t first_child = 0;
    uint32_t next_sibling = 0;
    Symbol symbol = 0;
  };

  static std::vector<Symbol> ParseSymbols(const std::string& pattern);
  uint32_t FindChild(uint32_t parent, Symbol symbol) const;
  uint32_t FindOrAddChild(uint32_t parent, Symbol symbol);
  // Returns the nodes whose path from the root matches all of `text`.
  std::vector<uint32_t> FindMatchingNodes(const std::string& text) const;

  std::vector<Pattern> patterns_;
  std::unordered_map<std::string, size_t> ids_by_pattern_;
  std::unordered_map<std::string, size_t> ids_by_literal_;
  std::vector<Node> nodes_ = {Node{0, 0, 0}};
  std::unordered_map<uint32_t, std::vector<size_t>> ids_by_final_node_;
};

/// Returns the pattern that matches only `text`.
std::string EscapeGlob(const std::string& text);

}  // namespace lockstep
