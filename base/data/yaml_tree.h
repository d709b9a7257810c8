#pragma once

#include <deque>
#include <string>
#include <vector>

namespace lockstep {

/// One node of a YAML document. An alias points to the anchored node, and merge keys are already applied.
struct YamlNode {
  enum class Kind { kNull, kScalar, kList, kMap };

  /// A list element or a map entry.
  struct Child {
    std::string key;
    /// The line of the key or the element. For an alias, this is the line of the alias, not of the anchor.
    int line = 0;
    const YamlNode* node = nullptr;
  };

  Kind kind = Kind::kNull;
  /// Whether this node, or a descendant, defines an anchor.
  bool has_anchor = false;
  /// "?" for a plain scalar, "!" for a quoted one, otherwise the name of the explicit tag, such as "int".
  std::string tag;
  std::string text;
  std::vector<Child> children;
  /// The size and the depth of this subtree with every alias expanded.
  size_t node_count = 1;
  size_t depth = 1;
};

/// Owns the nodes of a document.
struct YamlTree {
  std::deque<YamlNode> nodes;
  YamlNode::Child root;
};

/// Parses `text` as one YAML document, compatibly with Go's yaml.v3. Throws Error, with `file` and a line, if
/// it is malformed, has a duplicate key or a second document, or exceeds the depth or size limit after alias
/// expansion.
YamlTree ParseYamlTree(std::string text, const std::string& file);

}  // namespace lockstep
