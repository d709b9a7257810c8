#pragma once

#include <stop_token>
#include <vector>

#include "harness/plan/plan.h"
#include "harness/run/resources.h"
#include "lockstep/result.h"

namespace lockstep {

/// Runs and judges the selected cells of `plan`, and passes each row to `listeners` in plan order. If a
/// selected cell cannot be judged alone, the rest of its row also runs but is not reported. After a request
/// on `stop` or an interrupt, the remaining cells are blocked.
///
/// Throws Error if a case names a prerequisite that does not precede it. Rethrows a listener's exception.
RunResult ExecutePlan(const Plan& plan, const ExecutionResources& resources,
                      const std::vector<Listener*>& listeners, const std::stop_token& stop = {});

}  // namespace lockstep
