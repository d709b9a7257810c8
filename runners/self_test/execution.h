#pragma once

#include <functional>
#include <memory>
#include <string>

#include "fetch/cache.h"
#include "lockstep/runner.h"
#include "runners/profile/profile.h"

namespace lockstep {

/// The runner that RunSelfTest() tests.
struct SelfTestTarget {
  /// Changes whenever the program, its version or its environment does.
  std::string digest;
  std::function<std::unique_ptr<Instance>()> start_instance;
  std::function<bool(const std::string& requirement)> meets_requirement;
};

/// Runs the `self-test:` cases of `profile` on `target`, unless `cache` has a pass for the same target,
/// profile, input files and build of lockstep. Throws PrepareException (kIncompatible) at the first incorrect
/// outcome, or if the cases are malformed. Throws Error if the program cannot be started.
void RunSelfTest(const Profile& profile, const SelfTestTarget& target, const Cache& cache);

}  // namespace lockstep
