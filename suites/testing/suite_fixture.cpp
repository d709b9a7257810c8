#include "suites/testing/suite_fixture.h"

#include <ranges>

#include "base/io/digest.h"
#include "suites/discovery.h"

namespace lockstep::test {

SuiteTest::SuiteTest() {
  context.get_generated_directory = [this](const std::string& key, const auto& populate) {
    fs::path directory = cache / ComputeSha256(key);
    populate(directory);
    return directory;
  };
}

std::vector<Case> SuiteTest::LoadCases(const std::string& formats) {
  Diagnostics diagnostics;
  ReadFormats(YamlDocument(formats, sandbox / "lockstep.yaml", diagnostics).root(), schema);
  diagnostics.ThrowIfAny();
  std::vector<Case> cases = DiscoverCases(context, diagnostics);
  diagnostics.ThrowIfAny();
  return cases;
}

std::vector<std::string> SuiteTest::LoadCaseIds(const std::string& formats) {
  return LoadCases(formats) | std::views::transform(&Case::id) | std::ranges::to<std::vector>();
}

std::string SuiteTest::GetLoadError(const std::string& formats) {
  return GetThrownMessage([&] { LoadCases(formats); });
}

}  // namespace lockstep::test
