#include "base/process/command.h"

#include <cstring>
#include <format>

#include "base/text/text.h"

namespace lockstep {

std::string QuoteCommand(const std::vector<std::string>& arguments) {
  std::string line;
  for (const std::string& argument : arguments)
    line.append(line.empty() ? "" : " ").append(QuoteArgument(argument));
  return line;
}

std::string ProcessResult::FormatTermination() const {
  if (termination == Termination::kTimedOut) return "timed out";
  if (termination == Termination::kExited) return std::format("exited with status {}", code);
  const char* name = sigabbrev_np(code);
  return name ? std::format("was killed by SIG{}", name) : std::format("was killed by signal {}", code);
}

}  // namespace lockstep
