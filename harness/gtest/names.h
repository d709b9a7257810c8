#pragma once

#include <map>
#include <string>

namespace lockstep {

/// Generates unique GoogleTest names. They contain only letters, digits, "_" and "/", because --gtest_filter
/// cannot select a name with "-" or ":", and ctest then reports the test as passed without running it.
class TestNameGenerator {
 public:
  /// Returns the test suite name for `suite`. Repeated calls return the same name.
  const std::string& GetSuiteName(const std::string& suite);

  /// Returns "CASE/RUNNER", with a numeric suffix if that name is already used in `suite_name`, which is a
  /// result of GetSuiteName.
  std::string MakeTestName(const std::string& suite_name, const std::string& case_name,
                           const std::string& runner_name);

 private:
  std::string MakeUniqueName(const std::string& scope, const std::string& name);

  std::map<std::string, std::string> suite_names_;
  std::map<std::string, int> use_counts_;
};

}  // namespace lockstep
