#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/data/yaml_tree.h"
#include "base/diagnostics.h"
#include "base/text/regex.h"
#include "lockstep/value.h"

namespace lockstep {

class YamlDocument;

/// A validating view of one value in a YamlDocument, which must outlive it.
///
/// Reads never throw: an invalid value adds an error, with its line, to the document's Diagnostics, and the
/// result is empty. An absent key or a null value is read as empty without an error.
class YamlField {
 public:
  /// Whether the value is present and not null.
  explicit operator bool() const { return node_ != nullptr && node_->kind != YamlNode::Kind::kNull; }
  /// Whether the key is present, even if its value is null.
  bool is_present() const { return node_ != nullptr; }
  bool is_map() const { return node_ != nullptr && node_->kind == YamlNode::Kind::kMap; }
  bool is_list() const { return node_ != nullptr && node_->kind == YamlNode::Kind::kList; }
  bool has_anchor() const { return node_ != nullptr && node_->has_anchor; }
  /// The key of this value or, for a list element, the key of the list.
  const std::string& key() const { return key_; }
  Location location() const;

  YamlField operator[](std::string_view key) const;
  /// Like operator[], but adds an error if the value is absent or empty. The fix shows `example` as a value.
  YamlField GetRequired(std::string_view key, std::string_view example) const;
  /// Adds a repeated error (see Diagnostics::AddRepeated) for each key that is neither in `known_keys` nor
  /// ignored by the document. Returns whether this field is a map.
  bool ValidateKeys(const std::vector<std::string>& known_keys) const;

  /// Returns the source text of a scalar, so that 1.10 is read as "1.10".
  std::string ReadString() const;
  bool ReadBool(bool default_value = false) const;
  std::optional<int64_t> ReadInteger() const;
  /// Returns the non-null elements of a list. Any other non-null value is treated as a single-element list.
  std::vector<YamlField> GetItems() const;
  std::vector<std::string> ReadStrings() const;
  /// Returns the values of a map, in document order.
  std::vector<YamlField> GetEntries() const;
  Value ToValue() const;

  /// Returns `parse(ReadString())`, or std::nullopt if there is no scalar value. If `parse` throws Error,
  /// adds it at this field's location and returns std::nullopt.
  template <typename Parse>
  auto ParseWith(const Parse& parse) const -> std::optional<decltype(parse(std::string()))> {
    if (!*this || !ValidateScalar()) return std::nullopt;
    try {
      return parse(ReadString());
    } catch (const Error& error) {
      AddError(error);
      return std::nullopt;
    }
  }

  /// Returns the elements of an argument list. A single string is an error, because no shell splits it.
  std::vector<YamlField> ReadArguments() const;

  /// Adds an error at this field's location.
  void AddError(std::string message, std::string fix) const;
  void AddError(const Error& error) const;
  /// Like AddError, but identical errors in other locations are reported together with a count.
  void AddRepeatedError(std::string message, std::string fix) const;

 private:
  friend class YamlDocument;
  YamlField(const YamlDocument& document, const YamlNode* node, std::string key, int line)
      : document_(&document), node_(node), key_(std::move(key)), line_(line) {}

  bool ValidateScalar() const;
  void AddTypeError(std::string_view expected_type, std::string fix) const;

  const YamlDocument* document_;
  const YamlNode* node_;
  std::string key_;
  int line_;
};

/// Returns the regular expression in `field`, or std::nullopt if it is absent or invalid. An invalid one adds
/// an error.
std::optional<Regex> ReadRegex(const YamlField& field);

/// A parsed YAML file whose fields add their errors to `diagnostics`, which must outlive it.
class YamlDocument {
 public:
  /// Both constructors throw Error if the file is unreadable or is not well-formed YAML.
  YamlDocument(const std::filesystem::path& file, Diagnostics& diagnostics);
  YamlDocument(std::string text, std::string file, Diagnostics& diagnostics);
  YamlDocument(const YamlDocument&) = delete;
  YamlDocument& operator=(const YamlDocument&) = delete;

  /// Makes ValidateKeys accept `keys` in every map of this document, and append `fix_suffix` to the fix of
  /// each unknown key.
  void IgnoreKeys(std::vector<std::string> keys, std::string fix_suffix = {});

  YamlField root() const { return {*this, tree_.root.node, "", tree_.root.line}; }

 private:
  friend class YamlField;

  std::string file_;
  YamlTree tree_;
  Diagnostics& diagnostics_;
  std::vector<std::string> ignored_keys_;
  std::string unknown_key_fix_suffix_;
};

/// Parses `text` as one YAML document. Throws Error with every diagnostic, located in `file`.
Value ParseYaml(std::string text, const std::string& file = {});

}  // namespace lockstep
