// An engine that performs the action in its argument. Without an argument, it is a worker.
#include <iostream>

#include "tests/testdata/fault_injection.h"

int main(int argc, char** argv) {
  if (argc > 1) {
    // At the end of stdin, lockstep has opened all of its file descriptors for this process.
    std::cin.ignore();
    std::cerr << faulty::PerformAction(argv[1], STDOUT_FILENO, stderr);
    std::cout << "FAIL\n";
    return 0;
  }
  std::cout << R"({"protocol": 1, "version": "1"})" << '\n' << std::flush;
  // A request is {"id":N,...:"ACTION"}}
  for (std::string line; std::getline(std::cin, line);) {
    line.resize(line.rfind('"'));
    const std::string reason = faulty::PerformAction(line.substr(line.rfind('"') + 1), STDOUT_FILENO, stderr);
    std::cout << line.substr(0, line.find(',')) << R"(,"verdict":"FAIL","reason":")" << reason << "\"}\n"
              << std::flush;
  }
}
