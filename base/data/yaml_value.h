#pragma once

#include "base/data/yaml_tree.h"
#include "lockstep/value.h"

namespace lockstep {

/// Converts `node` to a Value with the type resolution of Go's yaml.v3: `no` is a string, `1.10` a number,
/// `010` an octal integer and `2024-01-02` a timestamp. Throws Error if a scalar is invalid for its explicit
/// tag.
Value ToValue(const YamlNode& node);

}  // namespace lockstep
