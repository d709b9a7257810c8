#pragma once

#include <string>
#include <vector>

#include "lockstep/value.h"

namespace lockstep {

/// The input of one case. Every runner receives the same input, and never the expectation.
struct Input {
  /// A map of the engine-specific fields. Paths are absolute. A field that the case omits is absent.
  Value fields;
  /// The working directory for the engine.
  std::string folder;
  /// Every file and directory that the case reads.
  std::vector<std::string> files;
};

}  // namespace lockstep
