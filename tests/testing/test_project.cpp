#include "tests/testing/test_project.h"

namespace lockstep::test {

Command TestProject::MakeCommand(std::vector<std::string> argv, Environment environment) const {
  environment.insert(environment_variables.begin(), environment_variables.end());
  return MakeCommandInDirectory(sandbox.path(), std::move(argv), environment);
}

CommandResult TestProject::RunProgram(std::vector<std::string> argv, Environment environment) const {
  Process process(Spawn(MakeCommand(std::move(argv), std::move(environment))));
  return WaitForResult(process);
}

CommandResult TestProject::Run(std::vector<std::string> flags, Environment environment) const {
  fs::remove(sandbox / "report.json");
  flags.insert(flags.begin(), {"lockstep", "run", "--report", "json=report.json"});
  return RunProgram(std::move(flags), std::move(environment));
}

}  // namespace lockstep::test
