// A worker that returns PASS immediately, so that only the harness is timed.
#include <iostream>
#include <string>

int main() {
  std::ios::sync_with_stdio(false);
  std::cout << R"({"protocol": 1, "version": "1"})" << '\n' << std::flush;
  // A request starts with {"id":N,
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << line.substr(0, line.find(',')) << R"(,"verdict":"PASS"})" << '\n' << std::flush;
  }
}
