#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "base/testing/paths.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep {
namespace {

using test::CommandResult;
using test::Statuses;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Argv = std::vector<std::string>;

constexpr const char* kReports = "json=report.json,junit=junit,markdown=markdown,github=github,html=html";
constexpr std::array kNonJsonReports = {"junit", "markdown", "github", "html"};

class InterruptionTest : public test::FakeEngineTest {
 protected:
  InterruptionTest() {
    sandbox.WriteScript("stall", "trap '' INT TERM HUP; sleep 100 & touch hung; wait");
    WriteSuite({"name: a, action: PASS, expect: PASS"});
  }

  // Starts `argv`, and sends it `signal` as soon as the marker file "hung" exists.
  CommandResult RunAndSendSignal(const Argv& argv, int signal) const {
    fs::remove(sandbox / "hung");
    fs::remove_all(cache / "notes");
    ChildHandle child = Spawn(MakeCommand(argv, {{"LOCKSTEP_REPORT", kReports}, {"LOCKSTEP_JOBS", "1"}}));
    const pid_t pid = child.pid;
    Process program(std::move(child));
    EXPECT_TRUE(test::WaitUntil([&] { return IsFile(sandbox / "hung"); }));
    kill(pid, signal);
    CommandResult result = test::WaitForResult(program);
    EXPECT_EQ(result.exit_code, 128 + signal) << result;
    EXPECT_TRUE(test::WaitUntil([&] { return test::CountProcessesInDirectory(sandbox.path()) == 0; }));
    return result;
  }

  // Interrupts each entry point and checks its reports, then checks that SIGKILL leaves all files unchanged.
  void ExpectGracefulShutdown(const Statuses& expected) const {
    const std::vector<std::pair<Argv, int>> scenarios = {
        {{"lockstep", "run"}, SIGINT},
        {{"lockstep", "run"}, SIGTERM},
        {{"lockstep", "run"}, SIGHUP},
        {{"example_policies"}, SIGINT},
        {{"inside_a_test", "--gtest_filter=*.AllVersions"}, SIGTERM}};
    for (const auto& [argv, signal] : scenarios) {
      SCOPED_TRACE(argv.front());
      sandbox.Write("report.json",
                    R"({"schema": 1, "complete": true, "exit_code": 0, "signal": 0, "lockstep": "1"})");
      for (const char* report : kNonJsonReports) sandbox.Write(report, "");
      EXPECT_THAT(RunAndSendSignal(argv, signal).out, Not(HasSubstr("PASSED")));
      EXPECT_EQ(ReadReport()["complete"], Value(false));
      EXPECT_EQ(ReadReport()["exit_code"], Value(128 + signal));
      EXPECT_EQ(ReadReportStatuses(), expected);
      for (const char* report : kNonJsonReports)
        EXPECT_THAT(ReadFile(sandbox / report), HasSubstr("and is incomplete"));
    }
    const Files before = ReadSandboxFiles();
    RunAndSendSignal({"lockstep", "run"}, SIGKILL);
    EXPECT_EQ(ReadSandboxFiles(), before);
  }

  using Files = std::map<std::string, std::string>;
  Files ReadSandboxFiles() const {
    Files files;
    for (const fs::path& file : ListDirectory(sandbox.path())) {
      if (IsFile(file) && file.filename() != "hung") files[file.filename()] = ReadFile(file);
    }
    return files;
  }

  // Runs lockstep with a file size limit of `block_count` 512-byte blocks. A shell parses `arguments`.
  CommandResult RunWithFileSizeLimit(int block_count, const std::string& arguments) const {
    const std::string lockstep = MakeCommand({"lockstep"}).argv.front();
    return RunProgram({"sh", "-c", "trap '' XFSZ; ulimit -f $1; exec \"$0\" " + arguments, lockstep,
                       std::to_string(block_count)});
  }
};

TEST_F(InterruptionTest, ShutsDownWhileRunning) {
  WriteConfig("runners: [new=./bin/2.0]");
  WriteSuite({"name: a, action: PASS, expect: PASS", "name: b, action: hang, expect: FAIL"});
  ExpectGracefulShutdown({{"a new", "ok"}, {"b new", "blocked"}});
}

TEST_F(InterruptionTest, SuspendedTimeDoesNotCountTowardTimeout) {
  // The output exceeds the pipe's capacity, so the engine cannot exit while lockstep is stopped.
  sandbox.WriteScript("engine",
                      "case $1 in PASS) touch started; sleep 0.2; seq 100000 >&2;; esac; echo PASS");
  WriteConfig("runners: [./engine]");
  ChildHandle child = Spawn(MakeCommand({"lockstep", "run", "--timeout", "2s"}));
  const pid_t pid = child.pid;
  Process program(std::move(child));
  ASSERT_TRUE(test::WaitUntil([&] { return IsFile(sandbox / "started"); }));
  kill(pid, SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(2100));
  kill(pid, SIGCONT);
  const CommandResult result = test::WaitForResult(program);
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST_F(InterruptionTest, ShutsDownWhileBuilding) {
  sandbox.Write("fake.yaml", ReadFile(sandbox / "fake.yaml") + "head: {build: [./stall], path: bin/2.0}\n");
  WriteConfig("runners: [head]");
  ExpectGracefulShutdown({{"a head", "blocked"}});
}

TEST_F(InterruptionTest, ShutsDownWhileListingVersions) {
  WriteConfig("runners: ['last:1']\nsources: [{list: [./stall], install: ['false']}]");
  ExpectGracefulShutdown({});
}

TEST_F(InterruptionTest, ShutsDownWhileDownloading) {
  WriteConfig("runners: [v2.0]");
  // The server responds to each download with 503, so lockstep waits to retry.
  github.InjectFault([&](const test::Server::Request& request) -> std::optional<test::Server::Response> {
    if (!request.query.contains("signature")) return std::nullopt;
    sandbox.Write("hung", "");
    return test::Server::Response{.status = 503, .headers = {{"Retry-After", "5"}}};
  });
  ExpectGracefulShutdown({{"a v2.0", "blocked"}});
  github.InjectFault([](const test::Server::Request& /*request*/) { return std::nullopt; });
  EXPECT_EQ(Run().exit_code, 0);
}

TEST_F(InterruptionTest, FullDiskLeavesFilesIntactAndNextRunSucceeds) {
  WriteConfig("runners: [stable, eol]");
  WriteSuite({"name: a, action: new, expect: PASS"});
  ASSERT_EQ(RunProgram({"lockstep", "lock"}).exit_code, 0);
  ASSERT_EQ(Run().exit_code, 1);
  const Files before = ReadSandboxFiles();
  EXPECT_EQ(RunWithFileSizeLimit(0, "record --reason r").exit_code, 2);
  EXPECT_EQ(RunWithFileSizeLimit(0, "run --report json=report.json").exit_code, 2);
  EXPECT_EQ(RunWithFileSizeLimit(1, "run --report json=report.json").exit_code, 2);
  PublishRelease("3.0");
  EXPECT_EQ(RunWithFileSizeLimit(0, "lock --update").exit_code, 3);
  EXPECT_EQ(RunWithFileSizeLimit(1, "run --runner v3.0").exit_code, 3);
  EXPECT_EQ(RunProgram({"lockstep", "run", "--runner", "v3.0"}).exit_code, 0);
  EXPECT_EQ(RunWithFileSizeLimit(0, "lock --update").exit_code, 2);
  EXPECT_EQ(ReadSandboxFiles(), before);
  EXPECT_EQ(Run({"--offline"}).exit_code, 1);
}

TEST_F(InterruptionTest, ReportWriteErrorIsRecordedInOtherReports) {
  const std::string earlier_report = "<!-- lockstep report -->\n";
  sandbox.Write("report.html", earlier_report);
  const CommandResult run =
      RunWithFileSizeLimit(10, "run --report json=report.json --report html=report.html");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.out, AllOf(HasSubstr("a report could not be written: report.html"), HasSubstr("FAILED")));
  EXPECT_EQ(ReadReport()["exit_code"], Value(2));
  EXPECT_EQ(ReadFile(sandbox / "report.html"), earlier_report);
}

TEST_F(InterruptionTest, FullStdoutIsErrorButBrokenPipeIsNot) {
  for (const std::string command :
       {"list", "matrix", "schema report", "run --report html=-", "run --report json=report.json"}) {
    const CommandResult run = RunWithFileSizeLimit(1000, command + " >/dev/full");
    EXPECT_EQ(run.exit_code, 2) << command;
    EXPECT_THAT(run.err, HasSubstr("cannot write to stdout"));
  }
  EXPECT_EQ(ReadReport()["exit_code"], Value(2));

  // The pipe's only reader is closed before lockstep starts.
  ASSERT_EQ(RunProgram({"mkfifo", "pipe"}).exit_code, 0);
  EXPECT_EQ(RunWithFileSizeLimit(1000, "list 3<>pipe >pipe 3<&-").exit_code, 0);
  EXPECT_EQ(RunWithFileSizeLimit(1000, "run --report json=report.json 3<>pipe >pipe 3<&-").exit_code, 0);
  EXPECT_EQ(ReadReport()["exit_code"], Value(0));
}

TEST_F(InterruptionTest, SignalInterruptsBlockedPipeWrite) {
  sandbox.WriteScript("bin/2.0", "touch hung; echo FAIL");
  WriteSuite({"name: " + std::string(100000, 'a') + ", action: PASS, expect: PASS"});
  RunAndSendSignal({"sh", "-c", R"(mkfifo unread-pipe; exec "$0" run --report json=unread-pipe)",
                    test::GetBuildDirectory() / "bin/lockstep"},
                   SIGTERM);
  RunAndSendSignal(
      {"sh", "-c", R"(exec "$0" run 1<>unread-pipe)", test::GetBuildDirectory() / "bin/lockstep"}, SIGTERM);
}

TEST_F(InterruptionTest, ReportNeverOverwritesInputFile) {
  sandbox.Write("input.txt", "text");
  sandbox.Write("lockstep.yaml", "### settings\n" + ReadFile(sandbox / "lockstep.yaml"));
  sandbox.Write("data.json", R"({"schema": 2, "grants": []})");
  WriteSuite({"name: a, action: PASS, file: input.txt, expect: PASS"});
  ASSERT_EQ(Run().exit_code, 0);
  const Files before = ReadSandboxFiles();
  constexpr const char* kIsNotReport = ": the output file exists and is not a lockstep report";
  const auto expect_overwrite_error = [&](Argv argv, const std::string& file, const std::string& cause) {
    argv.insert(argv.begin(), "lockstep");
    argv.push_back("--report=json=" + file);
    const CommandResult run = RunProgram(argv);
    EXPECT_EQ(run.exit_code, 2) << argv[1];
    EXPECT_THAT(run.err, HasSubstr("--report json=" + file + cause));
  };
  for (const char* file : {".ptests.yaml", "lockstep.yaml", "data.json"})
    expect_overwrite_error({"run"}, file, kIsNotReport);
  for (const Argv& argv : {Argv{"run"},
                           {"support"},
                           {"audit"},
                           {"explore"},
                           {"bisect", "a"},
                           {"shrink", "a"},
                           {"record", "--reason", "r"},
                           {"run", "--filter", "b"}})
    expect_overwrite_error(argv, "input.txt", kIsNotReport);
  for (const char* command : {"report", "merge"}) {
    expect_overwrite_error({command, "report.json"}, "data.json", kIsNotReport);
    expect_overwrite_error({command, "report.json"}, "report.json", ": the output file is also an input");
  }
  EXPECT_EQ(ReadSandboxFiles(), before);

  WriteSuite({"name: a, action: PASS, file: input.txt, expect: PASS", "name: typo, atcion: PASS"});
  for (const char* command : {"run", "audit"})
    EXPECT_EQ(RunProgram({"lockstep", command, "--report=json=input.txt"}).exit_code, 2);
  EXPECT_EQ(ReadFile(sandbox / "input.txt"), "text");
}

TEST_F(InterruptionTest, SuiteErrorOverwritesStaleReportOfEveryKind) {
  const Argv kinds = {"json", "junit", "markdown", "github", "html"};
  Argv argv = {"lockstep", "run"};
  for (const std::string& kind : kinds) argv.insert(argv.end(), {"--report", kind + "=out." += kind});
  WriteSuite({"name: a, action: FAIL, expect: PASS"});
  ASSERT_EQ(RunProgram(argv).exit_code, 1);
  WriteSuite({"name: a, misspelled: PASS"});
  ASSERT_EQ(RunProgram(argv).exit_code, 2);
  for (const std::string& kind : kinds)
    EXPECT_THAT(ReadFile(sandbox / ("out." + kind)), HasSubstr("misspelled")) << kind;

  EXPECT_EQ(RunProgram({"lockstep", "merge", "absent.json", "--report", "json=out.json"}).exit_code, 2);
  EXPECT_THAT(ReadFile(sandbox / "out.json"), HasSubstr("absent.json"));
  sandbox.Write("table.md", "<!-- lockstep report -->\n### policy\n");
  EXPECT_EQ(RunProgram({"lockstep", "support", "--report", "markdown=table.md"}).exit_code, 2);
  EXPECT_THAT(ReadFile(sandbox / "table.md"), HasSubstr("misspelled"));
}

TEST_F(InterruptionTest, DetectsUnwritableReportBeforeRun) {
  WriteSuite({"name: a, action: alternate, expect: PASS"});
  fs::create_symlink("loop", sandbox / "loop");
  for (const std::string& path :
       Argv{"bin", "new/", "other/.", "fake.yaml/out.xml", "report.json", "report.json/out.xml", "loop",
            "/proc/out.xml", std::string(300, 'x')}) {
    EXPECT_EQ(Run({"--report", "junit=" + path}).exit_code, 2) << path;
    EXPECT_EQ(ReadReport()["exit_code"], Value(2));
    ASSERT_FALSE(IsDirectory(sandbox / "flipped-2.0")) << path;
  }
  EXPECT_EQ(RunWithFileSizeLimit(0, "run --report json=report.json").exit_code, 2);
  EXPECT_EQ(RunProgram({"example_policies"}, {{"LOCKSTEP_REPORT", "json=bin"}}).exit_code, 2);
  EXPECT_FALSE(IsDirectory(sandbox / "flipped-2.0"));
}

}  // namespace
}  // namespace lockstep
