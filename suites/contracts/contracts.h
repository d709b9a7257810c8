#pragma once

#include "base/data/yaml.h"
#include "suites/suite_format.h"

namespace lockstep {

/// Reads `settings` of the `contracts` format, which must be empty. A NAME.contract.yaml file defines a
/// language's hooks, and yields one case for each standard check.
FormatFactory ReadContractsFormat(const YamlField& settings);

}  // namespace lockstep
