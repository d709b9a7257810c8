#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "base/process/process.h"
#include "base/testing/sandbox.h"

/// Runs lockstep's programs as subprocesses. Linking this file unsets the variables that affect a run, points
/// GITHUB_API_URL at a closed loopback port, and places the cache in the build directory.
namespace lockstep::test {

struct CommandResult {
  /// 128 + the signal number if a signal terminated the process.
  int exit_code = 0;
  std::string out;
  std::string err;

  std::string combined_output() const { return out + err; }
};

std::ostream& operator<<(std::ostream& stream, const CommandResult& result);

/// Returns the command that runs `argv` in `directory`. `argv[0]` is looked up among the programs of this
/// build, then on PATH. `environment` takes precedence over the inherited variables.
Command MakeCommandInDirectory(const fs::path& directory, std::vector<std::string> argv,
                               const Environment& environment = {});

CommandResult WaitForResult(Process& process);
CommandResult RunInDirectory(const fs::path& directory, std::vector<std::string> argv,
                             const Environment& environment = {});

/// Returns the number of processes whose working directory is `directory`.
size_t CountProcessesInDirectory(const fs::path& directory);

/// Cell statuses by key. A key is "SUITE/CASE RUNNER", or "CASE RUNNER" for the root suite.
using Statuses = std::map<std::string, std::string>;

/// Returns the statuses in the JSON report `report_file`.
Statuses ReadStatuses(const fs::path& report_file);

/// Returns the cell with `key` in the JSON report `report_file`, or a null value.
Value ReadCell(const fs::path& report_file, const std::string& key);

/// Returns whether Python's jsonschema accepts `data` under the JSON Schema in `schema_file`.
bool MatchesSchema(const Value& data, const fs::path& schema_file);

}  // namespace lockstep::test
