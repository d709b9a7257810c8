#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "lockstep/options.h"

namespace lockstep {

/// Runs every suite under `directory` on every runner, in parallel, and returns lockstep's exit code.
///
/// When called from main, after testing::InitGoogleTest: registers each cell as a test named
/// SUITE.CASE/RUNNER, then runs all tests, including those that the program defines. Return the result from
/// main.
///
/// When called inside a TEST: adds a failure to that test for each failed cell, each configuration or suite
/// error and each missing required runner, and if no cell ran.
int RunAllTests(const std::string& directory, const Options& options = {});

/// Like RunAllTests, on `runners` only: runner specs as on the command line, or custom Runner objects.
int RunAllTestsWithRunners(const std::string& directory, std::vector<RunnerSpec> runners);

}  // namespace lockstep
