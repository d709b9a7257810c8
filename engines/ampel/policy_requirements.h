#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lockstep/value.h"

namespace lockstep::ampel {

/// Returns the requirements that the policy `documents` declare, without duplicates. The runtime specifier
/// "cel@v2?plugin:osv=v1" yields "runtime:cel@v2" and "plugin:osv@v1"; cel@v1 yields nothing, because every
/// version has it. The highest `meta.min_ampel_version` yields, for example, "release>=v1.6".
std::vector<std::string> ListDeclaredRequirements(const Value::List& documents);

/// Policy syntax that was added after v1.1.0, the oldest supported version.
struct SyntaxFeature {
  std::string_view name;
  /// The first version that supports it, as a value for `ampel-version`.
  std::string_view version_floor;
  /// A substring of the error that older versions report.
  std::string_view engine_error;
};

/// Returns the features that the policy `documents` use, highest `version_floor` first.
std::vector<SyntaxFeature> ListSyntaxFeatures(const Value::List& documents);

}  // namespace lockstep::ampel
