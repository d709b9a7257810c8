#include <gmock/gmock.h>

#include "base/text/regex.h"
#include "base/text/text.h"
#include "tests/testing/test_project.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class CommandLineTest : public test::ProjectTest {
 protected:
  // Returns what the bash script offers for the last of `tokens`, one candidate per line.
  std::string CompleteInBash(const std::string& tokens) const {
    sandbox.Write("completion.bash", RunProgram({"lockstep", "completion", "bash"}).out);
    return RunProgram({"bash", "-c", "source completion.bash; COMP_WORDS=(lockstep " + tokens + R"sh()
COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _lockstep; printf '%s\n' "${COMPREPLY[@]}")sh"})
        .out;
  }
};

TEST_F(CommandLineTest, HelpGroupsCommandsByPurpose) {
  const std::string help = RunProgram({"lockstep", "--help"}).out;
  EXPECT_THAT(Regex(R"(^(\S.*):\n  (?=\w))").FindAll(help),
              ElementsAre("Run suites", "Analyze suites and versions", "Manage runners",
                          "CI jobs and reports", "Set up"));
}

TEST_F(CommandLineTest, CompletesCommandsFlagsChoicesAndSubcommands) {
  EXPECT_EQ(CompleteInBash("com"), "compare\ncompletion\n");
  EXPECT_EQ(CompleteInBash("run --fil"), "--filter\n");
  EXPECT_EQ(CompleteInBash("run -r st"), "stable\n");
  EXPECT_EQ(CompleteInBash("schema con"), "config\n");
  EXPECT_EQ(CompleteInBash("cache prune --old"), "--older-than\n");
}

TEST_F(CommandLineTest, InvalidOptionValueIsUsageErrorThatNamesOptionAndValue) {
  for (const std::string arguments : {"matrix --shards 257", "audit --min-coverage 101", "run --jobs many"}) {
    const std::vector<std::string> argv = Split("lockstep " + arguments, ' ');
    const test::CommandResult result = RunProgram(argv);
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(result.err, AllOf(HasSubstr(argv[2]), HasSubstr(argv[3])));
  }
}

}  // namespace
}  // namespace lockstep
