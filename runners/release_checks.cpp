#include "runners/release_checks.h"

#include <algorithm>
#include <csignal>
#include <format>
#include <variant>

#include "base/data/json.h"
#include "base/data/version.h"
#include "base/io/files.h"
#include "base/process/interrupt.h"
#include "base/process/process.h"
#include "base/text/regex.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

// Returns false if `path` is an input of another program, such as a library that an interpreter loads.
bool IsExecutedDirectly(const Invocation& invocation, const Value& placeholders, const std::string& path) {
  const auto* worker = std::get_if<WorkerCall>(&invocation.call);
  if (!worker) return std::holds_alternative<BinaryCall>(invocation.call);
  const std::vector<std::string> argv = worker->command.Expand({Value(), placeholders, {}});
  return !argv.empty() && argv.front() == path;
}

// Throws Error if `result` is a failure of the dynamic loader, a launcher script or the instruction set.
void ThrowIfStartupFailed(const ProcessResult& result, const std::string& path) {
  static const Regex loader_error(
      R"(^.*(?:error while loading shared libraries| not found \(required by | => not found).*)");
  using enum ProcessResult::Termination;
  const auto loader_message = loader_error.Find(result.err + "\n" + result.out);
  const bool is_exec_failure = result.termination == kExited && (result.code == 126 || result.code == 127);
  const bool is_illegal_instruction = result.termination == kSignalled && result.code == SIGILL;
  if (!loader_message && !is_exec_failure && !is_illegal_instruction) return;
  const std::string cause = loader_message.value_or(result.FormatTermination() + " " + result.err);
  throw Error(std::format("{} cannot start on this machine: {}", fs::path(path).filename().string(),
                          TruncateMiddle(Trim(cause), 300)));
}

}  // namespace

void VerifyProgramStarts(const Profile& profile, const std::string& path, const std::string& version,
                         const RunnerOverrides& overrides, const MetadataStore& store,
                         std::chrono::milliseconds timeout) {
  const std::string key = "starts " + path + GetFileFingerprint(path);
  if (store.LoadValue(key).is_true()) return;
  const Invocation& invocation = profile.GetInvocation(version);
  const Value placeholders = MakeProgramPlaceholders(path, {}, profile.identity.directory);
  Command command{{path}, MakeProcessEnvironment(invocation.environment, overrides)};
  if (profile.version_pattern) {
    command.argv = profile.version_call.Expand({Value(), placeholders, {}});
  } else if (!IsExecutedDirectly(invocation, placeholders, path)) {
    return;
  } else if (IsSelfContained(path)) {
    timeout = {};  // Without a dynamic loader, only the exec call can fail.
  } else {
    // The dynamic loader then resolves the libraries and exits, without running the program.
    command.environment["LD_TRACE_LOADED_OBJECTS"] = "1";
  }
  const ProcessResult result = RunProcess(command, timeout);
  ThrowIfInterrupted();
  ThrowIfStartupFailed(result, path);
  store.StoreRecord(key, true);
}

bool HasVersionConflict(const Profile& profile, const std::string& release, const std::string& reported) {
  const auto expected = Version::Parse(release);
  const auto actual = Version::Parse(reported);
  const auto is_declared = [&](const auto& entry) {
    return Version::Parse(entry.first) == expected && Version::Parse(entry.second) == actual;
  };
  return actual && actual != expected && std::ranges::none_of(profile.misreported_versions, is_declared);
}

}  // namespace lockstep
