#pragma once

#include <string>
#include <vector>

#include "harness/config/runner_provider.h"

namespace lockstep {

/// A runner with the version information that is available before it is installed.
struct VersionedRunner {
  PlannedRunner planned;
  RunnerFactory::ResolvedRunner resolved;

  const std::string& name() const { return resolved.name; }
};

/// Thrown if runner specs cannot be resolved to versions, for example because their source is unreachable.
class VersionResolutionError : public Error {
 public:
  explicit VersionResolutionError(const Error& error) : Error(error.faults()) {}
};

/// Returns the runners of `specs`, or the configured runners if `specs` is empty, sorted by ascending version
/// with unversioned runners last. Downloads no release, but probes the version of a local binary. Throws
/// VersionResolutionError, or Error if a spec is invalid.
std::vector<VersionedRunner> ResolveRunnersByVersion(const RunnerProvider& provider,
                                                     const std::vector<RunnerSpec>& specs = {});

std::vector<PlannedRunner> GetPlannedRunners(const std::vector<VersionedRunner>& releases);

}  // namespace lockstep
