#pragma once

#include <string>

#include "base/io/files.h"
#include "base/testing/paths.h"

namespace lockstep::test {

/// Returns the profile of the built-in `engine` without `self-test:`, which must be its last key, so that a
/// test can run a deliberately faulty program under it.
inline std::string ReadProfileWithoutSelfTest(const std::string& engine) {
  const std::string profile = ReadFile(GetSourceDirectory() / "engines" / engine / "profile.yaml");
  return profile.substr(0, profile.find("\nself-test:"));
}

}  // namespace lockstep::test
