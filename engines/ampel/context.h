#pragma once

#include <map>
#include <string>

#include "base/data/yaml.h"
#include "lockstep/input.h"

namespace lockstep::ampel {

/// Builds the context of cases, reading each context file once.
class ContextBuilder {
 public:
  /// Merges `context` and `context-files` of `item` into one map, with the library's precedence: inline
  /// values (the last of a name), then the files in order. Resolves paths against `directory` and adds them
  /// to `input.files`. Adds any errors to `item`.
  Value MergeContext(const YamlField& item, const std::string& directory, Input& input);

 private:
  const Value& LoadContextFile(const YamlField& entry, const std::string& file);

  std::map<std::string, Value> contexts_by_file_;
};

/// Returns whether `value` contains an unquoted YAML date at any depth.
bool ContainsTimestamp(const Value& value);

}  // namespace lockstep::ampel
