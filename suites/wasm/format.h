#pragma once

#include "base/data/yaml.h"
#include "suites/suite_format.h"

namespace lockstep::wasm {

/// Reads `settings` of the `wasm` format, which covers WebAssembly spec tests: `.wast` files and the JSON
/// output of wast2json. Invalid settings are reported at their fields.
FormatFactory ReadFormat(const YamlField& settings);

}  // namespace lockstep::wasm
