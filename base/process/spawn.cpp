// Boost.Process 1.81's own launchers leak descriptors, leave zombies and are not thread-safe,
// so children are started here and only then handed to Boost.
#include "base/process/spawn.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio_ext.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <format>

#include "base/io/files.h"
#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

std::array<FileDescriptor, 2> OpenPipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Error("cannot create a pipe: " + FormatErrno(errno), "lower --jobs, or raise `ulimit -n`");
  }
  return {FileDescriptor(ends[0]), FileDescriptor(ends[1])};
}

// Stores the parent's pipe ends in `child`, and returns the child's ends: stdin, stdout and stderr.
std::array<FileDescriptor, 3> OpenPipes(ChildHandle& child) {
  IgnoreBrokenPipes();
  std::array<FileDescriptor, 3> child_ends;
  const std::array<FileDescriptor*, 3> ends = {&child.in, &child.out, &child.err};
  for (int fd = 0; fd < 3; ++fd) {
    auto pipe = OpenPipe();
    child_ends[fd] = std::move(pipe[fd == STDIN_FILENO ? 0 : 1]);
    *ends[fd] = std::move(pipe[fd == STDIN_FILENO ? 1 : 0]);
  }
  child.parent_death_pipe = OpenPipe();
  return child_ends;
}

// Closing either end raises an I/O signal, set to SIGKILL, for the owner of the other end. PR_SET_PDEATHSIG
// would not reach grandchildren, and would fire when the spawning thread exits.
void ArmParentDeathPipe(const ChildHandle& child) {
  for (const FileDescriptor& end : child.parent_death_pipe) {
    fcntl(end.get(), F_SETOWN, -child.pid);
    fcntl(end.get(), F_SETSIG, SIGKILL);
    fcntl(end.get(), F_SETFL, O_ASYNC);
  }
}

std::vector<char*> MakeCStringArray(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void RunForkedChild(const std::array<FileDescriptor, 3>& pipes,
                                 const std::function<void()>& body) noexcept {
  setpgid(0, 0);
  for (int signal_number = 1; signal_number < NSIG; ++signal_number) std::signal(signal_number, SIG_DFL);
  for (int fd = 0; fd < 3; ++fd) dup2(pipes[fd].get(), fd);
  closefrom(3);
  // Discard the parent's buffered output, which would otherwise be written twice.
  __fpurge(stdout);
  body();
  _exit(0);
}

}  // namespace

size_t RaiseOpenFileLimit() {
  // A child needs descriptors for its pipes and its event loop, and three more during startup.
  constexpr rlim_t kDescriptorsPerChild = 12;
  constexpr rlim_t kReservedDescriptors = 32;
  constexpr rlim_t kMaxDescriptors = 65536;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::clamp(kMaxDescriptors, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
  return (std::max(limit.rlim_cur, kReservedDescriptors) - kReservedDescriptors) / kDescriptorsPerChild;
}

ChildHandle Spawn(const Command& command) {
  for (const std::string& argument : command.argv) {
    if (argument.contains('\0')) throw Error("an argument cannot contain a NUL character");
  }
  std::vector<std::string> variables;
  variables.reserve(command.environment.size());
  for (const auto& [name, value] : command.environment)
    variables.push_back(std::format("{}={}", name, value));
  ChildHandle child;
  const auto pipes = OpenPipes(child);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int fd = 0; fd < 3; ++fd) posix_spawn_file_actions_adddup2(&actions, pipes[fd].get(), fd);
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  if (!command.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  // A newly written executable is busy until every concurrently started child has closed the inherited
  // descriptor.
  int error_number = ETXTBSY;
  for (int attempt = 0; error_number == ETXTBSY && attempt < 100; ++attempt) {
    if (attempt > 0) usleep(10000);
    error_number = posix_spawnp(&child.pid, command.argv.at(0).c_str(), &actions, &attributes,
                                MakeCStringArray(command.argv).data(), MakeCStringArray(variables).data());
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error_number == ENOENT && ReadFilePrefix(command.argv[0], 2) == "#!") {
    throw Error(std::format("cannot start {}: the interpreter in its #! line does not exist",
                            QuoteArgument(command.argv[0])),
                "correct that line, and save the script with LF line endings");
  }
  if (error_number != 0) {
    throw Error(
        std::format("cannot start {}: {}", QuoteArgument(command.argv[0]), FormatErrno(error_number)));
  }
  ArmParentDeathPipe(child);
  return child;
}

ChildHandle Fork(const std::function<void()>& body) {
  ChildHandle child;
  const auto pipes = OpenPipes(child);
  child.pid = fork();
  if (child.pid < 0) throw Error("cannot start a process: " + FormatErrno(errno));
  if (child.pid == 0) RunForkedChild(pipes, body);
  // Both processes set the process group, so that it exists regardless of which runs first.
  setpgid(child.pid, child.pid);
  ArmParentDeathPipe(child);
  return child;
}

}  // namespace lockstep
