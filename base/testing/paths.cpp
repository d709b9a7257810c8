#include "base/testing/paths.h"

namespace lockstep::test {

std::filesystem::path GetSourceDirectory() { return LOCKSTEP_SOURCE_DIR; }

std::filesystem::path GetBuildDirectory() { return LOCKSTEP_BUILD_DIR; }

}  // namespace lockstep::test
