#pragma once

#include <chrono>

#include "harness/run/runner_pool.h"

namespace lockstep {

/// Runs the input or the procedure of `test` once on `lease`, an instance of `pool`. `timeout` applies to
/// each input, unless `test` has its own. Never throws.
Attempt RunCase(const Case& test, RunnerPool& pool, RunnerPool::Lease& lease,
                std::chrono::milliseconds timeout);

}  // namespace lockstep
