#pragma once

#include <filesystem>

namespace lockstep::test {

/// Returns the root of the source tree.
std::filesystem::path GetSourceDirectory();

/// Returns the build directory of this test binary.
std::filesystem::path GetBuildDirectory();

}  // namespace lockstep::test
