#include <gmock/gmock.h>

#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using testing::HasSubstr;
using testing::Not;

class RecordTest : public test::FakeEngineTest {
 protected:
  test::CommandResult RunRecord(const std::string& reason = "accepted") const {
    return RunProgram({"lockstep", "record", "--reason", reason});
  }

  std::string ReadConfigFile() const { return ReadFile(sandbox / "lockstep.yaml"); }
};

TEST_F(RecordTest, DoesNotRecordReasonThatNoRunnerReports) {
  WriteSuite({"name: a, action: error, expect: ERROR, reason: cannot laod",
              "name: b, action: FAIL, expect: FAIL, reason: mistyped"});
  const test::CommandResult run = RunRecord();
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.err, HasSubstr("4 failing cells not recorded (a on new"));
  EXPECT_THAT(ReadConfigFile(), Not(HasSubstr("known-differences")));
}

TEST_F(RecordTest, RecordsReasonThatDiffersBetweenVersions) {
  sandbox.WriteScript("bin/2.0",
                      R"([ "$1" = version ] && echo fake 2.0 || { echo FAIL; echo reworded >&2; })");
  WriteSuite({"name: a, action: new, expect: FAIL, reason: reworded"});
  EXPECT_EQ(RunRecord().exit_code, 0);
  EXPECT_EQ(Run().exit_code, 0);
  EXPECT_EQ(ReadReportStatuses(), (test::Statuses{{"a new", "ok"}, {"a old", "known"}}));
}

TEST_F(RecordTest, WritesNoSecretAndRecordsOtherCells) {
  sandbox.Write("lockstep.yaml", "engine: jq\nrunners: [1.8.1]\npass-env: [PIN_KEY]\n");
  environment_variables = {{"PIN_KEY", "zq\"7"}};
  WriteSuite(
      {"name: a, filter: '[env.PIN_KEY]', expect: {value: 1}", "name: b, filter: '2', expect: {value: 1}"});
  const test::CommandResult run = RunRecord();
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.err, HasSubstr("contains a secret"));
  EXPECT_EQ(RunRecord("uses zq\"7").exit_code, 2);
  EXPECT_THAT(ReadConfigFile() + run.out + run.err, Not(HasSubstr("zq")));
  Run();
  EXPECT_EQ(ReadReportStatuses(), (test::Statuses{{"a 1.8.1", "mismatch"}, {"b 1.8.1", "known"}}));
}

TEST_F(RecordTest, RecordedValuesMatchExactlyInNextRun) {
  sandbox.Write("e.yaml",
                "{name: e, fields: {text: text}, call: ['{text}'], outcome: [{exit: 0, value: stdout}, "
                "{exit: 1, text: stdout}]}");
  sandbox.WriteScript("e", R"(printf "$1"; case $1 in x*) exit 1 ;; esac)");
  sandbox.Write("lockstep.yaml", "engine: e.yaml\nrunners: [./e]\n");
  WriteSuite({"name: decimals, text: '2.50 0.10000000000000000001 1e400', expect: {value: 0}",
              R"(name: duplicate-keys, text: '{"a": 1, "a": 2, "<<": "null"}', expect: {value: 0})",
              R"(name: bytes, text: 'x\377\n', expect: {value: 0})",
              R"(name: line-breaks, text: 'x\r\n\302\205\n\n', expect: {value: 0})"});
  const test::CommandResult record = RunRecord();
  EXPECT_EQ(record.exit_code, 0) << record;
  EXPECT_THAT(ReadConfigFile(), HasSubstr("[2.50, 0.10000000000000000001, "));
  EXPECT_THAT(Run().out, HasSubstr("4 known"));
}

}  // namespace
}  // namespace lockstep
