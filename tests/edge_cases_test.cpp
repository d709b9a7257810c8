#include "base/testing/paths.h"
#include "base/text/text.h"
#include "tests/testing/ampel_fixture.h"

namespace lockstep {
namespace {

fs::path GetEdgeCaseDirectory() { return test::GetSourceDirectory() / "tests/testdata/edge_cases"; }

std::vector<std::string> ReadExpectedStatusLines() {
  return Split(Trim(ReadFile(GetEdgeCaseDirectory() / "expected.tsv")), '\n');
}

std::vector<std::string> ReadExpectedStatusRows() {
  std::vector<std::string> lines = ReadExpectedStatusLines();
  lines.erase(lines.begin());
  return lines;
}

class EdgeCaseTest : public test::AmpelTest, public testing::WithParamInterface<std::string> {
 protected:
  static test::Statuses RunEdgeCases(const std::vector<std::string>& argv) {
    const test::Sandbox reports;
    const test::CommandResult run =
        test::RunInDirectory(GetEdgeCaseDirectory(), argv,
                             {{"AMPEL_TRAP", "leaked"},
                              {"LOCKSTEP_RUNNERS", kRunners},
                              {"LOCKSTEP_REPORT", "json=" + (reports / "r.json").string()}});
    EXPECT_EQ(run.exit_code, 1) << run;
    return test::ReadStatuses(reports / "r.json");
  }
};

TEST_P(EdgeCaseTest, HasExpectedStatusInCliAndGoogleTest) {
  static const test::Statuses cli_statuses = RunEdgeCases({"lockstep", "run"});
  static const test::Statuses gtest_statuses = RunEdgeCases({"example_policies"});
  const std::vector<std::string> header = Split(ReadExpectedStatusLines().front(), '\t');
  const std::vector<std::string> row = Split(GetParam(), '\t');
  for (size_t column = 2; column < header.size(); ++column) {
    const std::string key = row.at(0) + "/" + row.at(1) + " " + header[column];
    EXPECT_EQ(cli_statuses.at(key), row.at(column)) << key;
    EXPECT_EQ(gtest_statuses.at(key), row.at(column)) << key;
  }
}

INSTANTIATE_TEST_SUITE_P(Ampel, EdgeCaseTest, testing::ValuesIn(ReadExpectedStatusRows()),
                         [](const auto& row) { return ReplaceAll(Split(row.param, '\t').at(1), "-", "_"); });

}  // namespace
}  // namespace lockstep
