#pragma once

#include "base/data/yaml.h"
#include "suites/suite_format.h"

namespace lockstep::marked {

/// Reads `settings` of the `marked` format, in which a source file yields a base case and one variant for
/// each marked line. Invalid settings are reported at their fields, except that the factory throws Error for
/// those that depend on the engine.
FormatFactory ReadFormat(const YamlField& settings);

}  // namespace lockstep::marked
