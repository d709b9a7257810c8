#pragma once

#include "base/data/yaml.h"
#include "suites/suite_format.h"

namespace lockstep::cel {

/// Reads `settings` of the `cel-simple` format, which must be empty. The format is that of CEL's conformance
/// tests: sections of expressions, each with an expected value or error.
FormatFactory ReadSimpleFormat(const YamlField& settings);

}  // namespace lockstep::cel
