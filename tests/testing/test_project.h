#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "harness/testing/programs.h"

namespace lockstep::test {

/// A user's repository in a temporary directory, in which tests run programs.
class TestProject {
 public:
  Command MakeCommand(std::vector<std::string> argv, Environment environment = {}) const;
  CommandResult RunProgram(std::vector<std::string> argv, Environment environment = {}) const;
  /// Runs `lockstep run` with `flags`, and with a JSON report in report.json.
  CommandResult Run(std::vector<std::string> flags = {}, Environment environment = {}) const;

  /// These three read the report of the last Run. `key` is "CASE RUNNER".
  Statuses ReadReportStatuses() const { return ReadStatuses(sandbox / "report.json"); }
  Value ReadReportCell(const std::string& key) const { return ReadCell(sandbox / "report.json", key); }
  Value ReadReport() const { return ParseJson(ReadFile(sandbox / "report.json")); }

  Sandbox sandbox;
  /// Passed to every program. The `environment` argument of a call takes precedence.
  Environment environment_variables;
};

/// A TestProject as a test fixture.
class ProjectTest : public testing::Test, public TestProject {
 public:
  using TestProject::Run;
};

}  // namespace lockstep::test
