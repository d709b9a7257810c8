// The lower bound for any harness: spawn_loop SLOTS COUNT PROGRAM starts the program COUNT times, SLOTS at a
// time, and reads its output through a pipe.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <thread>
#include <vector>

namespace {

bool RunOnce(char** argv) {
  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0) return false;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, pipe[1], fd);
  pid_t pid = 0;
  const bool started = posix_spawn(&pid, argv[0], &actions, nullptr, argv, argv + 1) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(pipe[1]);
  for (std::array<char, 4096> buffer{}; read(pipe[0], buffer.data(), buffer.size()) > 0;) {
  }
  close(pipe[0]);
  int status = 1;
  return started && waitpid(pid, &status, 0) == pid && status == 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  std::atomic<long> remaining_count = std::strtol(argv[2], nullptr, 10);
  std::atomic<bool> failed = false;
  {
    std::vector<std::jthread> slots(std::strtol(argv[1], nullptr, 10));
    for (std::jthread& slot : slots) {
      slot = std::jthread([&] {
        while (remaining_count-- > 0) failed = !RunOnce(argv + 3) || failed;
      });
    }
  }
  return failed ? 1 : 0;
}
