#include <algorithm>
#include <format>

#include "base/text/text.h"
#include "base/text/unicode.h"
#include "suites/cel/textproto.h"

namespace lockstep {

void ProtoField::ValidateFields(const std::vector<std::string>& known_names) const {
  if (!is_message) {
    throw Error(where, std::format("\"{}\" is a scalar, but must be a message", name),
                std::format("write {}: {{ ... }}", name));
  }
  for (const ProtoField& field : fields) {
    if (!std::ranges::contains(known_names, field.name))
      throw Error(field.where, std::format("unknown field \"{}\"", field.name),
                  FormatSuggestion(field.name, known_names));
  }
}

std::vector<const ProtoField*> ProtoField::FindAll(std::string_view field) const {
  std::vector<const ProtoField*> found;
  for (const ProtoField& candidate : fields) {
    if (candidate.name == field) found.push_back(&candidate);
  }
  return found;
}

const ProtoField* ProtoField::Find(std::string_view field) const { return FindOneOf({std::string(field)}); }

const ProtoField& ProtoField::GetRequired(std::string_view field, std::string_view example) const {
  if (const ProtoField* found = Find(field)) return *found;
  throw Error(where, std::format("\"{}\" is missing", field), std::format("write {}: {}", field, example));
}

const ProtoField* ProtoField::FindOneOf(const std::vector<std::string>& names) const {
  const ProtoField* found = nullptr;
  for (const ProtoField& field : fields) {
    if (!std::ranges::contains(names, field.name)) continue;
    if (found) {
      throw Error(
          field.where,
          std::format(R"("{}" conflicts with "{}" on line {})", field.name, found->name, found->where.line),
          "remove one of the two fields");
    }
    found = &field;
  }
  return found;
}

const std::string& ProtoField::ReadBytes() const {
  if (!is_message) return scalar;
  throw Error(where, std::format("\"{}\" is a message, but must be a scalar", name),
              std::format("write {}: VALUE", name));
}

const std::string& ProtoField::ReadString() const {
  if (IsUtf8(ReadBytes())) return scalar;
  throw Error(where, std::format("\"{}\" is not valid UTF-8", name),
              "save the file as UTF-8; \\x and octal escapes encode bytes, and \\u encodes a code point");
}

bool ProtoField::ReadBool() const {
  const std::string word = ToLower(ReadString());
  if (IsOneOf(word, {"true", "t", "1"})) return true;
  if (IsOneOf(word, {"false", "f", "0"})) return false;
  throw Error(where, std::format(R"("{}" cannot be "{}")", name, scalar), "write true or false");
}

}  // namespace lockstep
