#include <algorithm>
#include <format>

#include "base/io/files.h"
#include "base/log/log.h"
#include "base/text/text.h"
#include "base/try_invoke.h"
#include "harness/cli/commands.h"
#include "harness/report/console.h"
#include "harness/report/summary.h"
#include "harness/report/terminal.h"
#include "harness/run/runner_pool.h"

namespace lockstep::commands {
namespace {

RunResult PrepareAndPrintRunners(const RunnerProvider& provider, bool with_capabilities) {
  RunResult run = PrepareRunners(MakePlan(provider.config(), {}, provider.MakeConfiguredRunners()));
  WriteToStdout(FormatIncompatibleRunners(run) + FormatRunners(run, with_capabilities));
  return run;
}

// For each version in `lock`, copies from `old_lock` the digests that no source provided this time. With
// `retain_unused`, also copies the runners and versions that are not in `lock`.
void MergeExistingPins(const LockFile& old_lock, bool retain_unused, LockFile& lock) {
  for (const auto& [engine, pins] : old_lock) {
    if (retain_unused) lock[engine].runners.insert(pins.runners.begin(), pins.runners.end());
    for (const auto& [version, sources] : pins.versions) {
      if (!retain_unused && !(lock.contains(engine) && lock[engine].versions.contains(version))) continue;
      for (const auto& [source, digests] : sources)
        lock[engine].versions[version][source].insert(digests.begin(), digests.end());
    }
  }
}

}  // namespace

int RunRunnersCommand(const std::string& directory, const Options& options) {
  const Config config = LoadConfig(directory, options);
  const RunResult run = PrepareAndPrintRunners(RunnerProvider(config), /*with_capabilities=*/true);
  return run.exit_code() == kExitMissingRunner ? kExitMissingRunner : kExitOk;
}

int RunLockCommand(const std::string& directory, const Options& options, bool update_pins) {
  const Config config = LoadConfig(directory, options, update_pins ? LockMode::kUpdate : LockMode::kAdd);
  const RunnerProvider provider(config);
  const RunResult run = PrepareAndPrintRunners(provider, /*with_capabilities=*/false);
  const std::string file = config.lock_file();
  const std::string display_path = FormatDisplayPath(file);
  for (const RunnerResult& runner : run.runners) {
    if (runner.missing.empty()) continue;
    return LogFailure({{.message = std::format("{} was not written because runner {} is {}", display_path,
                                               runner.name, GetUnavailableLabel(runner))}},
                      kExitMissingRunner);
  }
  for (const auto& tool : config.profile().tools) provider.InstallTool(tool.first);
  LockFile lock = provider.CollectUsedPins();

  // With --update, a lock file that does not parse is replaced.
  if (const auto old_lock = TryInvoke([&] { return ReadLockFile(file); }))
    MergeExistingPins(*old_lock, config.runner_origin == RunnerOrigin::kFlagOrVariable, lock);
  const std::string text = FormatLockFile(lock);
  const bool is_changed = !IsFile(file) || ReadFile(file) != text;
  if (is_changed) WriteFile(file, text);
  WriteToStdout(
      ColorizeText(is_changed ? "wrote " + display_path + "\n" : display_path + " is up to date\n"));
  return kExitOk;
}

int RunMatrixCommand(const std::string& directory, const Options& options, int shard_count) {
  const Config config = LoadConfig(directory, options);
  const RunnerProvider provider(config);
  provider.MakeConfiguredRunners();  // throws if two runners have the same name
  std::vector<RunnerFactory::ResolvedRunner> runners;
  try {
    runners = provider.ResolveRunners(config.options.runners);
  } catch (const Error& error) {
    return LogFailure(error.faults(), kExitMissingRunner);
  }
  std::vector<std::string> specs;
  specs.reserve(runners.size());
  for (const RunnerFactory::ResolvedRunner& runner : runners)
    specs.push_back(runner.spec.empty() ? runner.name : runner.name + "=" + runner.spec);
  if (const size_t job_count = runners.size() * shard_count; job_count > kMaxMatrixJobs) {
    throw Error(std::format("--shards {} with {} results in {} jobs, but a GitHub matrix allows {}",
                            shard_count, FormatCount(runners.size(), "runner"), job_count, kMaxMatrixJobs),
                "use fewer shards or runners");
  }
  Value::List jobs;
  for (size_t i = 0; i < runners.size(); ++i) {
    for (int shard = 1; shard <= shard_count; ++shard) {
      jobs.emplace_back(Value::Map{{"name", runners[i].name},
                                   {"version", runners[i].version},
                                   {"runner", specs[i]},
                                   {"runners", Join(specs, ",")},
                                   {"shard", std::format("{}/{}", shard, shard_count)}});
    }
  }
  WriteToStdout(ToJson(Value::Map{{"include", jobs}}) + "\n");
  return kExitOk;
}

}  // namespace lockstep::commands
