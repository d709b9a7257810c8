// YAML::Node does not support merge keys, accepts duplicate keys and can contain cycles, so the tree is built
// from yaml-cpp's parser events.
#include "base/data/yaml_tree.h"

#include <algorithm>
#include <format>
#include <span>
#include <sstream>
#include <unordered_map>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "base/data/json.h"
#include "base/data/yaml_syntax.h"
#include "base/diagnostics.h"
#include "base/io/digest.h"
#include "base/out_of_memory.h"
#include "base/text/encoding.h"
#include "base/text/unicode.h"

namespace lockstep {
namespace {

using Kind = YamlNode::Kind;

constexpr size_t kMaxExpandedNodes = 5'000'000;
constexpr size_t kMaxExpandedBytes = size_t{256} << 20U;

std::string FormatDepthError() {
  return std::format("the YAML is nested more than {} levels deep", kMaxNesting);
}

// yaml-cpp 0.7 decodes the escapes \_ and \N to single bytes. Inserts the missing UTF-8 lead byte.
std::string RepairEscapes(std::string_view text) {
  std::string repaired;
  while (!text.empty()) {
    const std::string_view rest = text;
    if (TakeCodePoint(text) == kNotUtf8 && (rest.front() == '\xA0' || rest.front() == '\x85'))
      repaired += '\xC2';
    repaired += rest.substr(0, rest.size() - text.size());
  }
  return repaired;
}

std::string RemoveStandardTagPrefix(const std::string& tag) {
  constexpr std::string_view kStandardTagPrefix = "tag:yaml.org,2002:";
  return tag.starts_with(kStandardTagPrefix) ? tag.substr(kStandardTagPrefix.size()) : tag;
}

class YamlTreeBuilder : public YAML::EventHandler {
 public:
  YamlTreeBuilder(YamlTree& tree, const std::string& file, std::string_view source)
      : tree_(tree), file_(file), source_(source), is_utf8_(IsUtf8(source)) {}

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { anchors_.clear(); }
  void OnDocumentEnd() override { diagnostics_.ThrowIfAny(); }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // yaml-cpp reads the empty entry in [a,,b] as null.
    const bool is_entry_start = !open_collections_.empty() && !open_collections_.back().key;
    if (is_entry_start && source_.substr(std::min<size_t>(mark.pos, source_.size())).starts_with(','))
      ThrowError(mark.line + 1, "not valid YAML: no value precedes a comma",
                 "remove the comma, or write null");
    FinishNode(tree_.nodes.emplace_back(YamlNode{.depth = 0}), anchor, mark.line + 1, expanded_bytes_);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto anchored = anchors_.find(anchor);
    if (anchored == anchors_.end())
      ThrowError(mark.line + 1, "the alias is inside its own anchor", "move it outside");
    expanded_bytes_ += anchored->second.bytes;
    if (expanded_bytes_ > kMaxExpandedBytes)
      ThrowSizeError(mark.line + 1, std::format("{} MiB of text", kMaxExpandedBytes >> 20U));
    AttachToParent(*anchored->second.node, mark.line + 1, false);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& decoded) override {
    std::string text = is_utf8_ && !IsUtf8(decoded) ? RepairEscapes(decoded) : decoded;
    if (!IsUtf8(text)) ThrowError(mark.line + 1, "the string is not valid UTF-8", "save the file as UTF-8");
    std::string name = RemoveStandardTagPrefix(tag);
    if (tag == kBase64TextTag) {
      auto data = DecodeBase64(text);
      if (!data) ThrowError(mark.line + 1, std::format("the {} is not valid base64", tag), "remove the tag");
      text = *std::move(data);
      name = "!";
    }
    const size_t start_bytes = std::exchange(expanded_bytes_, expanded_bytes_ + text.size());
    FinishNode(
        tree_.nodes.emplace_back(YamlNode{.kind = Kind::kScalar, .tag = name, .text = text, .depth = 0}),
        anchor, mark.line + 1, start_bytes);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    StartCollection(Kind::kList, anchor, mark.line + 1);
    open_collections_.back().node->tag = RemoveStandardTagPrefix(tag);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    StartCollection(Kind::kMap, anchor, mark.line + 1);
  }

  void OnSequenceEnd() override {
    const OpenCollection closed = open_collections_.back();
    open_collections_.pop_back();
    FinishNode(*closed.node, closed.anchor, closed.line, closed.start_bytes);
  }

  void OnMapEnd() override {
    CheckKeysAndMerge(open_collections_.back());
    OnSequenceEnd();
  }

 private:
  struct OpenCollection {
    YamlNode* node;
    YAML::anchor_t anchor;
    int line;
    size_t start_bytes;
    // In a map: the key whose value is pending, and the index of "<<" among the children.
    const YamlNode* key = nullptr;
    int key_line = 0;
    size_t merge_index = SIZE_MAX;
  };

  struct AnchoredNode {
    const YamlNode* node;
    size_t bytes;
  };

  [[noreturn]] void ThrowError(int line, std::string message, std::string fix) const {
    throw Error({file_, line}, std::move(message), std::move(fix));
  }

  [[noreturn]] void ThrowSizeError(int line, const std::string& limit) const {
    ThrowError(line, "with its aliases expanded, the file contains more than " + limit,
               "use fewer nested aliases, or split the file");
  }

  void StartCollection(Kind kind, YAML::anchor_t anchor, int line) {
    open_collections_.push_back(
        {&tree_.nodes.emplace_back(YamlNode{.kind = kind}), anchor, line, expanded_bytes_});
  }

  // `start_bytes` is the value of expanded_bytes_ at the start of the node.
  void FinishNode(YamlNode& node, YAML::anchor_t anchor, int line, size_t start_bytes) {
    if (anchor != YAML::NullAnchor) {
      anchors_[anchor] = {&node, expanded_bytes_ - start_bytes};
      node.has_anchor = true;
    }
    AttachToParent(node, line, node.has_anchor);
  }

  void AttachToParent(const YamlNode& node, int line, bool defines_anchor) {
    if (open_collections_.empty()) return SetRoot(node, line);
    OpenCollection& parent = open_collections_.back();
    if (parent.node->kind == Kind::kMap && !parent.key) {
      if (node.kind == Kind::kList || node.kind == Kind::kMap) {
        ThrowError(line, "a list or map cannot be a key", "quote a string that starts with { or [");
      }
      parent.key = &node;
      parent.key_line = line;
      return;
    }
    if (const YamlNode* key = std::exchange(parent.key, nullptr)) {
      if (key->text == "<<" && key->tag != "!") parent.merge_index = parent.node->children.size();
      parent.node->children.push_back(
          {key->kind == Kind::kNull ? "null" : key->text, parent.key_line, &node});
    } else {
      parent.node->children.push_back({{}, line, &node});
    }
    parent.node->has_anchor |= defines_anchor;
    parent.node->node_count += node.node_count;
    parent.node->depth = std::max(parent.node->depth, node.depth + 1);
    if (parent.node->depth > kMaxNesting) ThrowError(line, FormatDepthError(), "flatten the data");
    if (parent.node->node_count > kMaxExpandedNodes)
      ThrowSizeError(line, std::format("{} values", kMaxExpandedNodes));
  }

  // Other parsers silently ignore a second document, which would drop its cases.
  void SetRoot(const YamlNode& node, int line) {
    if (!tree_.root.node || tree_.root.node->kind == Kind::kNull) {
      tree_.root = {{}, line, &node};
    } else if (node.kind != Kind::kNull) {
      ThrowError(line, "a second YAML document starts here",
                 "remove the --- line above it, or give all top-level keys the same indentation");
    }
  }

  void CheckKeysAndMerge(const OpenCollection& map) {
    std::vector<YamlNode::Child>& children = map.node->children;
    std::unordered_map<std::string, int> lines;
    for (const YamlNode::Child& child : children) {
      if (const auto [first, is_new] = lines.try_emplace(child.key, child.line); !is_new) {
        diagnostics_.Add(
            Fault{{file_, child.line},
                  std::format("key \"{}\" is already set on line {}", child.key, first->second),
                  "remove one of them; if this starts a new list element, put \"- \" before it"});
      }
    }
    if (map.merge_index == SIZE_MAX) return;
    const YamlNode::Child merge = children[map.merge_index];
    children.erase(children.begin() + static_cast<ptrdiff_t>(map.merge_index));
    for (const YamlNode::Child& source :
         merge.node->kind == Kind::kList ? std::span(merge.node->children) : std::span(&merge, 1)) {
      if (source.node->kind != Kind::kMap)
        ThrowError(merge.line, "<< requires a map or a list of maps", "write <<: *anchor");
      for (const YamlNode::Child& child : source.node->children) {
        if (lines.try_emplace(child.key, child.line).second) children.push_back(child);
      }
    }
  }

  YamlTree& tree_;
  const std::string& file_;
  std::string_view source_;
  bool is_utf8_;
  Diagnostics diagnostics_;
  std::vector<OpenCollection> open_collections_;
  std::unordered_map<YAML::anchor_t, AnchoredNode> anchors_;
  // The total size of all scalars so far, with every alias expanded.
  size_t expanded_bytes_ = 0;
};

// Rejects or rewrites the inputs that yaml-cpp, unlike Go's yaml.v3, parses incorrectly.
void PreprocessYaml(std::string& text, const std::string& file) {
  // yaml-cpp accepts conflict markers inside a quoted string.
  ValidateNoMergeConflict(text, file);
  // yaml-cpp treats ^D as the end of the file.
  if (const size_t end = text.find('\x04'); end != std::string::npos)
    throw Error({file, GetLineNumber(text, end)}, "the line contains the control character ^D", "remove it");
  // yaml-cpp buffers an entire flow collection before its first event, at hundreds of bytes for each value.
  const auto starts_value = [](char c) { return c == ',' || c == '[' || c == '{'; };
  if (std::cmp_greater(std::ranges::count_if(text, starts_value), kMaxExpandedNodes)) {
    throw Error(Location{file},
                std::format("the file contains more than {} commas and opening brackets", kMaxExpandedNodes),
                "split it into smaller files");
  }
  // yaml-cpp accepts an unclosed quote if the file ends with a newline, so end it with a comment instead.
  const size_t last = text.find_last_not_of(" \t");
  if (last != std::string::npos && text[last] == '\n') text.replace(last + 1, std::string::npos, "#");
}

YamlTree BuildYamlTree(std::string text, const std::string& file) {
  PreprocessYaml(text, file);
  std::istringstream stream(std::move(text));
  YamlTree tree;
  YamlTreeBuilder builder(tree, file, stream.view());
  try {
    YAML::Parser parser(stream);
    // After a stray comma yaml-cpp returns an infinite sequence of empty documents.
    for (int document_count = 0; parser.HandleNextDocument(builder); ++document_count) {
      if (document_count == 100)
        throw Error({file}, "not valid YAML: a comma is outside any list", "remove it");
    }
  } catch (const YAML::DeepRecursion& error) {
    throw Error({file, error.mark.line + 1}, FormatDepthError(), "flatten the data");
  } catch (const YAML::Exception& error) {
    throw Error({file, error.mark.line + 1}, "not valid YAML: " + error.msg,
                SuggestYamlSyntaxFix(stream.view(), error.mark.line + 1, error.msg));
  }
  if (!tree.root.node) tree.root = {{}, 1, &tree.nodes.emplace_back()};
  return tree;
}

}  // namespace

YamlTree ParseYamlTree(std::string text, const std::string& file) {
  return TranslateBadAlloc(file, [&] {
    text = DecodeText(text, file);
    return BuildYamlTree(std::move(text), file);
  });
}

}  // namespace lockstep
