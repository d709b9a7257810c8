#include "base/text/text.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::Statuses;

class IncrementalRunTest : public test::FakeEngineTest {
 protected:
  IncrementalRunTest() {
    WriteConfig("runners: [r=./bin/2.0]");
    sandbox.Write("one", "");
    sandbox.Write("directory/two", "");
    WriteSuite({"name: a, action: PASS, file: one, expect: PASS, tags: [fast, smoke]",
                "name: b, action: FAIL, file: directory, expect: PASS, tags: [fast]"});
    WriteSuite({"name: c, action: PASS, expect: PASS"}, "sub");
  }

  // Returns the concatenated one-letter names of the cases that a run with `flags` reports.
  std::string RunAndListCaseNames(const std::vector<std::string>& flags) const {
    Run(flags);
    std::string names;
    for (const auto& entry : ReadReportStatuses()) names += SplitOnce(entry.first, ' ').first.back();
    return names;
  }
};

TEST_F(IncrementalRunTest, CellWithDifferingAttemptsIsFlaky) {
  WriteSuite({"name: a, action: alternate, expect: PASS"});
  EXPECT_EQ(Run({"--retries", "3", "--filter", "a"}).exit_code, 1);
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"a r", "flaky"}}));
  EXPECT_EQ(ReadReportCell("a r")["earlier"].list().size(), 1U);
  EXPECT_EQ(Run({"--repeat", "4", "--allow-flaky"}).exit_code, 0);
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"a r", "flaky"}, {"sub/c r", "ok"}}));
}

TEST_F(IncrementalRunTest, IntermittentDisagreementUnderExpectSameIsFlaky) {
  WriteSuite({"name: a, action: alternate, expect: SAME"});
  fs::create_directory(sandbox / "flipped-1.0");
  Run({"-r", "./bin/2.0", "-r", "./bin/1.0", "--retries", "1", "--filter", "a"});
  EXPECT_EQ(ReadReportStatuses(), (Statuses{{"a 2.0", "flaky"}, {"a 1.0", "flaky"}}));
}

TEST_F(IncrementalRunTest, RecordedFailureIsClearedOnlyByPassOnSameRunner) {
  WriteConfig("runners: [new=./bin/2.0, old=./bin/1.0]");
  WriteSuite({"name: a, action: new, expect: PASS"});
  Run();
  EXPECT_EQ(Run({"-r", "new"}).exit_code, 0);
  EXPECT_EQ(Run({"--rerun-failed"}).exit_code, 1);
}

TEST_F(IncrementalRunTest, SelectsByNameAndTag) {
  EXPECT_EQ(RunAndListCaseNames({"--filter", "sub/*", "--filter", "a"}), "ac");
  EXPECT_EQ(RunAndListCaseNames({"--tag", "fast"}), "ab");
  EXPECT_EQ(RunAndListCaseNames({"--tag", "!smoke"}), "bc");
}

TEST_F(IncrementalRunTest, RerunFailedSelectsFailedCasesUntilTheyPass) {
  Run();
  EXPECT_EQ(RunAndListCaseNames({"--filter", "sub"}), "c");
  EXPECT_EQ(RunAndListCaseNames({"--rerun-failed"}), "b");
  WriteSuite({"name: b, action: PASS, expect: PASS"});
  EXPECT_EQ(Run({"--rerun-failed"}).exit_code, 0);
  EXPECT_EQ(Run({"--rerun-failed"}).exit_code, 4);
}

}  // namespace
}  // namespace lockstep
