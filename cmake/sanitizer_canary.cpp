// Triggers the sanitizer that its argument names in a forked child with no stderr, and exits with 0.
// .ci/sanitize requires a report of each, which shows that a report in any child would be seen.
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <string_view>
#include <thread>
#include <vector>

int main(int argc, char** argv) {
  const std::string_view sanitizer = argc == 2 ? argv[1] : "";
  if (fork() != 0) return wait(nullptr) > 0 ? 0 : 1;
  close(STDERR_FILENO);
  std::vector<int> numbers = {INT_MAX};
  if (sanitizer == "address") *numbers.end() = 0;
  if (sanitizer == "undefined") numbers.front() += argc;
  if (sanitizer == "thread") {
    std::thread other([&] { numbers.front() = 1; });
    numbers.front() = 2;
    other.join();
  }
}
