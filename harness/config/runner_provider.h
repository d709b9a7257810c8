#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/config/config.h"
#include "runners/engine_runner.h"
#include "runners/runner_factory.h"

namespace lockstep {

struct PlannedRunner {
  std::shared_ptr<Runner> runner;
  /// Whether the run fails if the runner is missing.
  bool required = false;
  /// The same object as `runner`, or null if that is a user-defined Runner.
  std::shared_ptr<EngineRunner> engine_runner;
};

/// Creates runners and installs tools for the engines of a Config, and records the versions that they use.
class RunnerProvider {
 public:
  /// `config` must outlive this object. Makes no network request.
  explicit RunnerProvider(const Config& config);
  explicit RunnerProvider(Config&&) = delete;

  const Config& config() const { return config_; }

  /// Returns the runners of Config::runner_specs, like MakeRunners. Of the default runners, only head is
  /// required outside CI, and none is required with --allow-missing-runners.
  std::vector<PlannedRunner> MakeConfiguredRunners() const;

  /// Returns the runners of `specs`, all required and none prepared. Only a range or a count of releases
  /// queries a source. Throws Error if a spec is invalid or two runners have the same name.
  std::vector<PlannedRunner> MakeRunners(const std::vector<RunnerSpec>& specs) const;

  /// Resolves `specs` to exact versions, in the order of MakeRunners. Throws Error if a source that must be
  /// queried is unavailable.
  std::vector<RunnerFactory::ResolvedRunner> ResolveRunners(const std::vector<RunnerSpec>& specs) const;

  /// Returns the path of the profile's tool `name`, installing it if necessary. Throws Error if the tool is
  /// not configured or is unavailable.
  std::filesystem::path InstallTool(const std::string& name) const;

  /// Returns the pins of the runners and tools installed so far: the content of a new lock file.
  LockFile CollectUsedPins() const;

 private:
  std::vector<PlannedRunner> MakeRunnersFromParsedSpecs(const std::vector<ParsedRunnerSpec>& specs) const;
  RunnerFactory& GetFactory(const RunnerSpec& spec) const;

  const Config& config_;
  // By engine name.
  std::map<std::string, std::shared_ptr<RunnerFactory>> factories_;
};

}  // namespace lockstep
