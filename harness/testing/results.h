#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "lockstep/result.h"

namespace lockstep {

/// Prints `status` in GoogleTest's failure messages.
void PrintTo(Status status, std::ostream* out);

namespace test {

/// Returns a run without cases. Each of `runners` is both a name and a version. FAIL is the rejecting
/// verdict.
RunResult MakeRunResult(const std::vector<std::string>& runners);

/// `verdict` may also be "ERROR" or "SAME".
Expectation MakeExpectation(const std::string& verdict, const std::string& reason = {});

/// Appends to `run` a judged row in which runner i has `outcomes[i]`, and returns that row.
CaseResult& AddRow(RunResult& run, const std::string& name, const Expectation& expectation,
                   const std::vector<Outcome>& outcomes);

std::vector<Status> GetStatuses(const CaseResult& row);

}  // namespace test
}  // namespace lockstep
