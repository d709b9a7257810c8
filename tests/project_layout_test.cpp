// Tests how files around the suites affect a run.
#include <gmock/gmock.h>

#include "base/process/git.h"
#include "tests/testing/test_project.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::HasSubstr;
using testing::Not;

class ProjectLayoutTest : public test::ProjectTest {
 protected:
  ProjectLayoutTest() { sandbox.Write("lockstep.yaml", "engine: jq\nrunners: [1.8.1]\n"); }
};

TEST_F(ProjectLayoutTest, ReproducerInsideProjectRunsAloneAndWithProject) {
  sandbox.Write(".ptests.yaml", "tests: [{name: n, filter: ., input: 100000000000000000001, expect: SAME}]");
  const CommandResult shrink = RunProgram({"lockstep", "shrink", "n", "--out=out", "-r1.6", "-r1.8.1"});
  ASSERT_EQ(shrink.exit_code, 0) << shrink;
  EXPECT_EQ(RunProgram({"lockstep", "run", "out/n-1"}).exit_code, 1);
  const CommandResult list = RunProgram({"lockstep", "list"});
  EXPECT_EQ(list.exit_code, 0) << list;
  EXPECT_THAT(list.out, HasSubstr("out/n-1/"));
}

TEST_F(ProjectLayoutTest, JqIgnoresDefinitionsInHomeDirectory) {
  sandbox.Write("home/.jq", "def length: 42;");
  sandbox.Write(".ptests.yaml", R"(tests: [{name: a, filter: "[] | length", expect: {value: 0}}])");
  ASSERT_EQ(Run().exit_code, 0);  // installs jq with the real home directory
  const CommandResult run = Run({}, {{"HOME", sandbox / "home"}});
  EXPECT_EQ(run.exit_code, 0) << run;
}

TEST_F(ProjectLayoutTest, MissingJqModuleDoesNotSatisfyExpectError) {
  sandbox.Write(".ptests.yaml", R"(tests: [{name: a, filter: 'import "absent" as m; m::f', expect: ERROR}])");
  const CommandResult run = Run({"-r1.6", "-r1.8.1"});
  EXPECT_THAT(run.out, HasSubstr("module not found"));
  EXPECT_EQ(ReadReportStatuses(), (test::Statuses{{"a 1.6", "error"}, {"a 1.8.1", "error"}}));
}

TEST_F(ProjectLayoutTest, SameFullNameInTwoSuitesIsSuiteError) {
  sandbox.Write(".ptests.yaml", "tests: [{name: a/x, filter: ., expect: SAME}]");
  sandbox.Write("a/.ptests.yaml", "tests: [{name: x, filter: ., expect: SAME}]");
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr(R"(the full name "a/x" is also that of the case at .ptests.yaml:1)"));
}

TEST_F(ProjectLayoutTest, ChangedSelectsSuiteInDirectoryThatIsNoLongerGenerated) {
  sandbox.Write("a/.ptests.yaml", "tests: [{name: x, filter: '1', expect: {value: 2}}]");
  sandbox.Write("a/CACHEDIR.TAG", "");
  RunGit(sandbox.path(), {"init"});
  RunGit(sandbox.path(), {"add", "."});
  RunGit(sandbox.path(),
         {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test"});
  fs::remove(sandbox / "a/CACHEDIR.TAG");
  const CommandResult run = Run({"--changed", "HEAD"});
  EXPECT_EQ(run.exit_code, 1) << run;
}

TEST_F(ProjectLayoutTest, ListRedactsSecretInExpectation) {
  sandbox.Write("lockstep.yaml", "engine: jq\npass-env: [API_TOKEN]");
  sandbox.Write(".ptests.yaml", "tests: [{name: a, filter: ., expect: {value: fake1234}}]");
  const CommandResult list = RunProgram({"lockstep", "list"}, {{"API_TOKEN", "fake1234"}});
  EXPECT_THAT(list.out, testing::AllOf(HasSubstr("***"), Not(HasSubstr("fake1234"))));
}

}  // namespace
}  // namespace lockstep
