#pragma once

#include <string>
#include <vector>

namespace lockstep::cel {

/// Whether `name`, such as "a.b", is a valid CEL identifier.
bool IsIdentifier(const std::string& name);

/// Returns the CEL source of a call to `name`, which for an operator has the form "_+_". If `is_member`, the
/// first of `arguments` is the receiver. Returns an empty string if CEL has no syntax for the call.
std::string FormatCall(const std::string& name, std::vector<std::string> arguments, bool is_member);

}  // namespace lockstep::cel
