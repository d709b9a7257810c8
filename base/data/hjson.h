#pragma once

#include <string>
#include <string_view>

#include "lockstep/value.h"

namespace lockstep {

/// Parses `text` as Hjson, a superset of JSON. Throws Error, with `file` and the line, if it is malformed.
Value ParseHjson(std::string_view text, const std::string& file = {});

}  // namespace lockstep
