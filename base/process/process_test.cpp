#include "base/process/process.h"

#include <fcntl.h>

#include <thread>

#include <gmock/gmock.h>

#include "base/process/interrupt.h"
#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;
using Termination = ProcessResult::Termination;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

Command MakeShellCommand(const std::string& script, const fs::path& directory = {}) {
  return {.argv = {"sh", "-c", script}, .environment = MakeEngineEnvironment(), .directory = directory};
}

Process::Deadline MakeDeadline() { return std::chrono::steady_clock::now() + 20s; }

TEST(ProcessTest, CapturesStdoutStderrAndExitStatus) {
  const ProcessResult result = RunProcess(MakeShellCommand("echo out; echo err >&2; exit 3"), 20s);
  EXPECT_EQ(result.out, "out\n");
  EXPECT_EQ(result.err, "err\n");
  EXPECT_EQ(result.FormatTermination(), "exited with status 3");
}

TEST(ProcessTest, DistinguishesSignalFromExitStatus) {
  EXPECT_EQ(RunProcess(MakeShellCommand("exit 9"), 20s).FormatTermination(), "exited with status 9");
  EXPECT_EQ(RunProcess(MakeShellCommand("kill -9 $$"), 20s).FormatTermination(), "was killed by SIGKILL");
}

TEST(ProcessTest, WritesInputLargerThanPipeBuffer) {
  Command command = MakeShellCommand("cat");
  command.input = std::string(1 << 20, 'x');
  EXPECT_EQ(RunProcess(command, 20s).out, command.input);
  command.argv = {"true"};
  EXPECT_TRUE(RunProcess(command, 20s).succeeded());
}

TEST(ProcessTest, TimeoutKillsProcessGroupThatIgnoresSigterm) {
  const test::Sandbox sandbox;
  Process process(
      Spawn(MakeShellCommand("trap '' TERM; sleep 100 & echo $! > pid; echo started; wait", sandbox.path())));
  ASSERT_EQ(process.Exchange("", MakeDeadline()), "started");
  EXPECT_EQ(process.Finish("", std::chrono::steady_clock::now()).termination, Termination::kTimedOut);
  EXPECT_TRUE(test::WaitForProcessExit(sandbox / "pid"));
}

TEST(ProcessTest, TimesOutDuringContinuousOutput) {
  EXPECT_EQ(RunProcess(MakeShellCommand("yes"), 100ms).termination, Termination::kTimedOut);
}

TEST(ProcessTest, KillsGrandchildThatInheritsPipe) {
  const test::Sandbox sandbox;
  const ProcessResult result =
      RunProcess(MakeShellCommand("sleep 100 & echo $! > pid; echo done", sandbox.path()), 20s);
  EXPECT_TRUE(result.succeeded());
  EXPECT_EQ(result.out, "done\n");
  EXPECT_TRUE(test::WaitForProcessExit(sandbox / "pid"));
}

TEST(ProcessTest, DoesNotWaitForDaemonThatInheritsPipe) {
  const test::Sandbox sandbox;
  const std::string script =
      "mkfifo detached; setsid sh -c 'echo $$ > pid; : > detached; exec sleep 100' & cat detached; echo done";
  EXPECT_EQ(RunProcess(MakeShellCommand(script, sandbox.path()), 20s).out, "done\n");
  EXPECT_EQ(kill(std::stoi(ReadFile(sandbox / "pid")), SIGKILL), 0);
}

TEST(ProcessTest, TruncatesMiddleOfOutputAboveSizeLimit) {
  const ProcessResult result =
      RunProcess(MakeShellCommand("echo first; head -c 80000000 /dev/zero; echo last"), 60s);
  EXPECT_FALSE(result.is_out_complete);
  EXPECT_THAT(result.out, AllOf(StartsWith("first\n"), HasSubstr("bytes omitted"), EndsWith("last\n")));
  EXPECT_LT(result.out.size(), 70000U);
}

TEST(ProcessTest, ChildInheritsNoDescriptorOrVariable) {
  const FileDescriptor open_descriptor(fcntl(STDIN_FILENO, F_DUPFD, 77));
  const test::ScopedEnv secret("SECRET", "leaked");
  EXPECT_EQ(RunProcess(MakeShellCommand("test -e /dev/fd/77 && echo open; echo \"[$SECRET]\""), 20s).out,
            "[]\n");
}

TEST(ProcessTest, ReportsProgramThatCannotStart) {
  EXPECT_EQ(test::GetThrownMessage([] { RunProcess({.argv = {"/no/such"}}, 20s); }),
            "cannot start /no/such: No such file or directory");
}

TEST(ProcessTest, ExchangesLinesUntilChildExits) {
  Process process(Spawn(MakeShellCommand("read a; echo \"got $a\"; read b; printf half; exit 4")));
  EXPECT_EQ(process.Exchange("one\n", MakeDeadline()), "got one");
  EXPECT_EQ(process.Exchange("two\n", MakeDeadline()), std::nullopt);
  const ProcessResult result = process.Finish("", MakeDeadline());
  EXPECT_EQ(result.code, 4);
  EXPECT_EQ(result.out, "half");
}

TEST(ProcessTest, AbortInForkedChildDoesNotAffectParent) {
  EXPECT_EQ(Process(Fork([] { std::abort(); })).Finish("", MakeDeadline()).FormatTermination(),
            "was killed by SIGABRT");
}

TEST(ProcessTest, InterruptKillsRunningChildren) {
  const InterruptScope scope;
  Process process(Spawn(MakeShellCommand("echo started; sleep 100")));
  ASSERT_EQ(process.Exchange("", MakeDeadline()), "started");
  std::raise(SIGTERM);
  EXPECT_EQ(process.Finish("", MakeDeadline()).termination, Termination::kSignalled);
  EXPECT_EQ(GetInterruptSignal(), SIGTERM);
}

TEST(RunToolTest, ReportsToolOutputAndRemovesTokens) {
  const test::ScopedEnv token("GITHUB_TOKEN", "secret");
  const Command command{.argv = {"sh", "-c", "echo no [$GITHUB_TOKEN] >&2; exit 1"},
                        .environment = MakeToolEnvironment()};
  EXPECT_THAT(test::GetThrownMessage([&] { RunTool(command, 20s); }),
              EndsWith("exited with status 1:\n  no []"));
  EXPECT_THAT(test::GetThrownMessage([] { RunTool({.argv = {"no-such-tool"}}, 20s); }),
              HasSubstr("is not installed"));
}

}  // namespace
}  // namespace lockstep
