#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "lockstep/input.h"
#include "suites/case_extension.h"
#include "suites/suite_format.h"

namespace lockstep {

/// The schema of one field of an engine's input.
struct FieldSchema {
  enum class Type { kText, kTexts, kFile, kFiles, kValue };

  std::string name;
  Type type = Type::kText;
  bool required = true;

  bool is_list() const { return type == Type::kTexts || type == Type::kFiles; }
};

/// The schema of an engine's cases, as its profile defines it.
struct InputSchema {
  std::vector<FieldSchema> fields;
  std::vector<std::string> verdicts;
  /// The subset of `verdicts` that reject the input.
  std::vector<std::string> rejecting_verdicts;
  bool returns_values = false;
  /// The valid capability names in `requires:`. "prefix:*" matches every name with that prefix.
  std::vector<std::string> capabilities;
  /// The name of the field that identifies the policy under test. It need not be in `fields`.
  std::string policy_field = "policy";
  /// The case-sensitive extensions of the files that the engine reads from a directory. The first is the
  /// extension of policy files.
  std::vector<std::string> file_extensions;
  /// Null unless the profile names an extension that processes cases.
  CaseExtensionFactory make_case_extension = nullptr;

  /// The enabled suite formats other than `.ptests.yaml`, by name.
  std::map<std::string, FormatFactory> formats;

  std::vector<std::string> GetFieldNames() const;
  /// Returns the element of `verdicts` that equals `name` case-insensitively, or nullptr.
  const std::string* FindVerdict(std::string_view name) const;
};

/// Returns the case keys that are valid for every engine.
const std::vector<std::string>& GetCommonCaseKeys();

/// Reads `map`, a profile's `fields:`, such as {policy: file, input: value?}. Errors are added to its
/// document.
std::vector<FieldSchema> ReadFieldSchemas(const YamlField& map);

/// Reads `map`, the value of `formats:`, into `schema`, replacing formats of the same name. Errors are added
/// to its document.
void ReadFormats(const YamlField& map, InputSchema& schema);

/// Reads `fields` from the case `item`, and resolves paths against `directory`. Missing fields and unreadable
/// files are reported to the item's document.
Input ReadInput(const YamlField& item, const std::vector<FieldSchema>& fields, const std::string& directory);

/// Resolves `path` against `directory`, appends it to `input.files` and returns it. Reports an error at
/// `field` if it is unreadable.
std::string AddInputFile(const YamlField& field, const std::string& path, const std::string& directory,
                         Input& input);

}  // namespace lockstep
