#pragma once

#include <map>
#include <string>

#include "base/data/yaml.h"

namespace lockstep::ampel {

/// The context names that a policy declares. The engine ignores any other name, so a misspelled one leaves
/// the default value in effect.
class DeclaredContext {
 public:
  DeclaredContext() = default;
  /// Reads `context` and `common.context` of every element in `policy_documents`.
  explicit DeclaredContext(const Value::List& policy_documents);

  /// Adds an error to the case `item` for each name in `context`, its merged context, that is not declared
  /// but nearly matches a declared name.
  void ValidateNames(const YamlField& item, const Value& context) const;

 private:
  /// Maps each declared name to its lower-case form without separators.
  std::map<std::string, std::string> normalized_names_;
  bool has_remote_reference_ = false;
};

}  // namespace lockstep::ampel
