#include "base/process/git.h"

#include "base/io/files.h"
#include "base/process/process.h"
#include "base/text/text.h"

namespace lockstep {

std::string RunGit(const std::filesystem::path& directory, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "git");
  // A git hook sets these variables, which would override `directory`.
  Environment environment = MakeToolEnvironment();
  for (const char* variable : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) environment.erase(variable);
  return RunTool({std::move(arguments), std::move(environment), directory}, std::chrono::minutes(5));
}

std::vector<std::string> ListGitRecords(const fs::path& directory, std::vector<std::string> arguments) {
  std::vector<std::string> records = Split(RunGit(directory, std::move(arguments)), '\0');
  std::erase(records, "");
  return records;
}

std::optional<fs::path> FindGitCheckout(fs::path directory) {
  for (; !IsDirectory(directory / ".git") && !IsFile(directory / ".git");
       directory = directory.parent_path()) {
    if (!directory.has_filename()) return std::nullopt;
  }
  return directory;
}

}  // namespace lockstep
