#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/diagnostics.h"

namespace lockstep::cel {

/// Maps a CEL type name to the expression that is passed for a parameter of that type.
using DefaultArguments = std::map<std::string, std::string>;

DefaultArguments GetDefaultArguments();

/// An expression that uses one declared identifier or overload.
struct Probe {
  /// "NAME" for an identifier, and "FUNCTION/ID" for an overload.
  std::string name;
  Location where;
  /// "ident:NAME" or "overload:ID".
  std::string capability;
  /// Empty if CEL has no syntax for the probe; `unsupported_reason` then explains why.
  std::string expression;
  std::string unsupported_reason;
  /// The arguments that are not zero-value literals, and so can fail before the call is resolved.
  std::vector<std::string> fallible_arguments;
};

/// Returns the probes for the CEL `Env` message in `file`, which is textproto or YAML. Parameters without
/// explicit arguments get `defaults`. Adds invalid declarations to `diagnostics`. Throws Error if the file
/// cannot be parsed or has no declarations.
std::vector<Probe> ReadProbes(const std::filesystem::path& file, const DefaultArguments& defaults,
                              Diagnostics& diagnostics);

}  // namespace lockstep::cel
