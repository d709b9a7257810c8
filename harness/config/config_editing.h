#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lockstep/value.h"

namespace lockstep {

/// Formats `entries` as the items of a YAML block list, each line prefixed with `indent`. Each entry is a map
/// whose first key is "case".
std::string FormatKnownDifferences(const std::vector<Value>& entries, const std::string& indent);

/// Inserts `entries` into the `known-differences` of `file`, a lockstep.yaml, and preserves its other text.
/// Throws Error and leaves the file unchanged unless the result parses to the original data plus `entries`.
void AddKnownDifferences(const std::filesystem::path& file, const std::vector<Value>& entries);

}  // namespace lockstep
