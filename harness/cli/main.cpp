#include <algorithm>
#include <cstdlib>

#include "base/log/log.h"
#include "base/process/environment.h"
#include "base/process/interrupt.h"
#include "base/text/duration.h"
#include "harness/cli/argument_parser.h"
#include "harness/cli/command_table.h"
#include "harness/cli/commands.h"

namespace lockstep {
namespace {

int ParseAndRunCommand(std::vector<std::string> command_line) {
  Arguments arguments;
  std::vector<RunnerSpec>& runners = arguments.options.runners;
  // `check-runner` takes a worker's command after "--".
  if (const auto separator = std::ranges::find(command_line, "--");
      separator != command_line.end() && std::ranges::contains(command_line, "check-runner")) {
    runners.emplace_back().worker.assign(separator + 1, command_line.end());
    command_line.erase(separator, command_line.end());
  }
  const std::function<int()> run_command =
      ParseArguments(MakeProgramSpec(arguments), std::move(command_line));

  if (arguments.verbose || IsEnvFlagSet("LOCKSTEP_VERBOSE")) log::SetLevel(log::Level::kDebug);
  if (arguments.quiet) log::SetLevel(log::Level::kWarning);
  runners.insert(runners.end(), arguments.runner_specs.begin(), arguments.runner_specs.end());
  arguments.options.timeout = arguments.timeout.transform(ParseDuration);
  arguments.explore_options.time_limit = arguments.budget.transform(ParseDuration);
  return run_command();
}

}  // namespace

int commands::LogFailure(const std::vector<Fault>& diagnostics, int exit_code) {
  if (GetInterruptSignal() != 0) return 128 + GetInterruptSignal();
  for (const Fault& diagnostic : diagnostics) log::Write(log::Level::kError, Describe(diagnostic));
  return exit_code;
}

}  // namespace lockstep

int main(int argc, char** argv) {
  const lockstep::InterruptScope interrupts;
  int exit_code = 0;
  try {
    exit_code = lockstep::ParseAndRunCommand({argv + 1, argv + argc});
  } catch (const lockstep::Error& error) {
    exit_code = lockstep::commands::LogFailure(error.faults());
  } catch (const std::exception& error) {
    exit_code = lockstep::commands::LogFailure({{.message = error.what()}});
  }
  // After a signal, exit without flushing stdout, which blocks if nothing reads the pipe.
  if (lockstep::GetInterruptSignal() != 0) std::_Exit(128 + lockstep::GetInterruptSignal());
  return exit_code;
}
