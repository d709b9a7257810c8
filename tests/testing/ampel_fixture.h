#pragma once

#include <string>

#include <gmock/gmock.h>

#include "harness/testing/programs.h"
#include "tests/testing/test_project.h"

namespace lockstep::test {

/// Fixture for tests on real AMPEL: the v1.3.3 library as head, and the releases v1.3.3, v1.3.1 and v1.3.0,
/// all built from their Go modules.
class AmpelTest : public ProjectTest {
 protected:
  static constexpr const char* kRunners = "head@v1.3.3,v1.3.3,v1.3.1,v1.3.0";

  /// Returns the read-only source directory of `version` in the Go module cache.
  static fs::path GetModuleDirectory(const std::string& version);

  /// Returns a copy of v1.3.3 whose module path is github.com/policylabs/ampel; its dependencies keep their
  /// paths. The copy is shared, so that it is compiled once: do not modify it.
  static fs::path GetRenamedModuleDirectory();

  /// Returns the path of the release binary of `version`, and builds it if necessary.
  static fs::path GetReleaseBinary(const std::string& version);

  /// Returns environment variables that restrict Go to the modules in its cache, so that it uses no network.
  static Environment MakeOfflineGoEnvironment();

  /// Returns a policy whose evaluation takes days.
  static std::string MakeLongRunningPolicy();

  /// Writes a suite with one case, "a", that has `policy` and an attestation with a coverage of 81. `keys` is
  /// YAML for the remaining keys, including `expect`.
  void WriteSingleCaseSuite(const std::string& policy, const std::string& keys) const;

  /// Executes `lockstep run` in the sandbox on `runners`, and writes a JSON report.
  CommandResult RunSuites(const std::string& runners = kRunners, Environment environment = {}) const;

  /// Returns the statuses of the report's cells in order, separated by spaces.
  std::string ReadCellStatuses() const;
};

}  // namespace lockstep::test
