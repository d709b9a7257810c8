#pragma once

#include <memory>
#include <string>

#include "lockstep/runner.h"
#include "runners/probe_cache.h"
#include "runners/profile/profile.h"

namespace lockstep {

/// Wraps `raw`, an instance of `profile`'s engine. The wrapper applies the profile's extension and `phases`,
/// and converts an outcome that cannot be trusted, such as an unknown verdict, to a crash.
/// `binary_call` is null for a worker, and otherwise must outlive the instance. `version` is the engine's
/// version, or empty. `probe_cache` is shared by the instances of one runner.
std::unique_ptr<Instance> MakeValidatingInstance(std::unique_ptr<Instance> raw,
                                                 std::shared_ptr<const Profile> profile,
                                                 const BinaryCall* binary_call, std::string version,
                                                 std::shared_ptr<ProbeCache> probe_cache);

}  // namespace lockstep
