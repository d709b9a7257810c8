#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "base/testing/sandbox.h"
#include "lockstep/case.h"
#include "suites/input_schema.h"

namespace lockstep::test {

/// A fixture that runs discovery on a temporary directory.
class SuiteTest : public testing::Test {
 protected:
  SuiteTest();

  /// Enables `formats`, the YAML value of `formats:` in lockstep.yaml, and returns the cases under
  /// `context.root`. Throws Error with all diagnostics.
  std::vector<Case> LoadCases(const std::string& formats = "{}");

  /// Returns the ids of the cases that LoadCases returns.
  std::vector<std::string> LoadCaseIds(const std::string& formats = "{}");

  /// Returns the message that LoadCases throws, or "no error".
  std::string GetLoadError(const std::string& formats = "{}");

  Sandbox sandbox;
  /// Contains the generated directories.
  Sandbox cache;
  InputSchema schema;
  FormatContext context{.root = sandbox.path(), .schema = schema};
};

}  // namespace lockstep::test
