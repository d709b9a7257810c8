#pragma once

#include <string>

#include "base/data/yaml.h"
#include "suites/input_reader.h"

namespace lockstep::cel {

/// Builds an engine's input from the `input:` and `files:` settings, in which "{probe}" is the placeholder
/// for the expression.
class ProbeInput {
 public:
  explicit ProbeInput(const YamlField& settings);

  /// Returns a case at `where` with the input for `expression` and the requirements that `reader` derives
  /// from it. Throws Error if the settings do not match the engine's fields.
  Case MakeCase(const std::string& expression, const Location& where, const FormatContext& context,
                InputReader& reader) const;

 private:
  Value fields_;
  Value files_;
};

}  // namespace lockstep::cel
