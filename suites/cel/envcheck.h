#pragma once

#include <filesystem>

#include "base/data/yaml.h"
#include "suites/suite_format.h"

namespace lockstep::cel {

/// Reads `settings` of the `envcheck` format, in which each declared identifier or overload is a case that
/// tests whether a runner implements it. Invalid settings are reported at their fields.
FormatFactory ReadEnvcheckFormat(const YamlField& settings);

/// Whether `file` has an envcheck file name, or is a .textproto file whose first message is a `decl`.
bool HasDeclarations(const std::filesystem::path& file);

}  // namespace lockstep::cel
