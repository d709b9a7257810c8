#include "lockstep/run.h"

namespace lockstep {

std::string LockstepVersion() { return LOCKSTEP_VERSION; }

}  // namespace lockstep
