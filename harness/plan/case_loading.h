#pragma once

#include <vector>

#include "harness/config/runner_provider.h"
#include "lockstep/case.h"
#include "suites/suite_format.h"

namespace lockstep {

/// Returns the context for reading the suites of `provider.config()`. `provider` installs the tools that a
/// format needs, and must outlive the result.
FormatContext MakeFormatContext(const RunnerProvider& provider);

/// Returns the cases of all suites under Config::root, followed by Options::cases. Throws one Error with the
/// diagnostics of all suites.
std::vector<Case> LoadCases(const RunnerProvider& provider);

}  // namespace lockstep
