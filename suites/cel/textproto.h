#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lockstep/error.h"

namespace lockstep {

/// A field of a message in protobuf text format, parsed without a schema. A repeated field has one ProtoField
/// for each value. The methods throw Error, with the line, if the field has the wrong type or cardinality.
struct ProtoField {
  std::string name;
  Location where;
  bool is_message = false;
  /// The unescaped bytes of a string, or the source text of a number or identifier.
  std::string scalar;
  std::vector<ProtoField> fields;

  /// Throws Error unless this is a message whose field names are all in `known_names`.
  void ValidateFields(const std::vector<std::string>& known_names) const;

  std::vector<const ProtoField*> FindAll(std::string_view field) const;
  /// Returns the singular field `field`, or nullptr if it is absent.
  const ProtoField* Find(std::string_view field) const;
  /// Returns the singular field `field`. Throws Error, with `example` as the suggested value, if it is
  /// absent.
  const ProtoField& GetRequired(std::string_view field, std::string_view example) const;
  /// Returns the only field whose name is in `names`, or nullptr if there is none.
  const ProtoField* FindOneOf(const std::vector<std::string>& names) const;

  const std::string& ReadBytes() const;
  /// Like ReadBytes, but requires valid UTF-8.
  const std::string& ReadString() const;
  bool ReadBool() const;
};

/// Parses `text` as one message. Throws Error, with `file` and the line, if it is malformed or nested too
/// deeply.
ProtoField ParseTextproto(std::string_view text, const std::string& file);

/// Returns the name of the first top-level message field in `text`, or an empty string if there is none.
/// Stops parsing at that name, and throws like ParseTextproto.
std::string FindFirstMessageName(std::string_view text, const std::string& file);

}  // namespace lockstep
