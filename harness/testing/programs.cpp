#include "harness/testing/programs.h"

#include <algorithm>
#include <cstdlib>

#include <gtest/gtest.h>

#include "base/testing/paths.h"
#include "fetch/testing/server.h"

namespace lockstep::test {
namespace {

using namespace std::chrono_literals;

class IsolatedEnvironment : public testing::Environment {
  void SetUp() override {
    for (const auto& [name, value] : MakeToolEnvironment()) {
      if (name == "CI" || name.starts_with("LOCKSTEP_") || name.starts_with("GITHUB_") ||
          name.starts_with("GTEST_"))
        unsetenv(name.c_str());
    }
    setenv("GITHUB_API_URL", GetUnreachableUrl().c_str(), 1);
    setenv("LOCKSTEP_CACHE_DIR", (GetBuildDirectory() / "test-cache").c_str(), 1);
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const auto* const isolated_environment = testing::AddGlobalTestEnvironment(new IsolatedEnvironment);

std::string MakeReportCellKey(const Value& cell) {
  const std::string& suite = cell["suite"].text();
  return (suite == "." ? "" : suite + "/") + cell["case"].text() + " " + cell["runner"].text();
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const CommandResult& result) {
  return stream << "exit code " << result.exit_code << "\n" << result.combined_output();
}

Command MakeCommandInDirectory(const fs::path& directory, std::vector<std::string> argv,
                               const Environment& environment) {
  if (const fs::path built_program = GetBuildDirectory() / "bin" / argv.at(0); IsFile(built_program))
    argv[0] = built_program;
  Command command{std::move(argv), environment, directory};
  command.environment.merge(MakeToolEnvironment());
  return command;
}

CommandResult WaitForResult(Process& process) {
  ProcessResult result = process.Finish("", std::chrono::steady_clock::now() + 15min);
  return {result.termination == ProcessResult::Termination::kExited ? result.code : 128 + result.code,
          std::move(result.out), std::move(result.err)};
}

CommandResult RunInDirectory(const fs::path& directory, std::vector<std::string> argv,
                             const Environment& environment) {
  Process process(Spawn(MakeCommandInDirectory(directory, std::move(argv), environment)));
  return WaitForResult(process);
}

size_t CountProcessesInDirectory(const fs::path& directory) {
  return std::ranges::count_if(ListDirectory("/proc"), [&](const fs::path& process) {
    std::error_code ignored;
    return fs::equivalent(process / "cwd", directory, ignored);
  });
}

Statuses ReadStatuses(const fs::path& report_file) {
  const Value json = ParseJson(ReadFile(report_file));
  Statuses statuses;
  for (const Value& cell : json["cells"].list()) statuses[MakeReportCellKey(cell)] = cell["status"].text();
  return statuses;
}

Value ReadCell(const fs::path& report_file, const std::string& key) {
  const Value json = ParseJson(ReadFile(report_file));
  for (const Value& cell : json["cells"].list()) {
    if (MakeReportCellKey(cell) == key) return cell;
  }
  return {};
}

bool MatchesSchema(const Value& data, const fs::path& schema_file) {
  constexpr const char* kScript =
      "import json, sys, jsonschema as j\n"
      "schema = json.load(open(sys.argv[1]))\n"
      "j.Draft7Validator.check_schema(schema)\n"
      "print(j.Draft7Validator(schema).is_valid(json.load(sys.stdin)))";
  return RunTool(
             {{"/usr/bin/python3", "-c", kScript, schema_file}, MakeEngineEnvironment(), {}, ToJson(data)},
             60s) == "True\n";
}

}  // namespace lockstep::test
