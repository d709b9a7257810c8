#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "lockstep/case.h"
#include "suites/input_schema.h"
#include "suites/marked/markers.h"

namespace lockstep::marked {

/// The value of `formats: {marked: ...}`, which selects the marked sources and maps them to engine input.
struct Settings {
  Location where;
  /// The directory of the settings file. Patterns and paths are relative to it.
  std::filesystem::path directory;
  std::vector<std::string> files;
  std::vector<std::string> exclude;
  CommentSyntax syntax;
  /// The input field for the source. If empty, the first file field is used.
  std::string source_field_name;
  /// The other input fields, which are the same for every source.
  Value fields;
  /// The expectations for `@pass` and `@fail` variants.
  Expectation pass;
  Expectation fail;

  const Expectation& GetExpectation(Tag tag) const;
};

/// Reads the settings in `map`. Invalid settings are reported at their fields.
Settings ReadSettings(const YamlField& map);

/// Validates `settings` against `schema`, normalizes the letter case of their verdicts, and returns the input
/// field for the source. Throws Error if they are incompatible.
FieldSchema ResolveSettings(Settings& settings, const InputSchema& schema);

}  // namespace lockstep::marked
