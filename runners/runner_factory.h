#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fetch/catalog.h"
#include "runners/engine_runner.h"
#include "runners/parsed_runner_spec.h"
#include "runners/profile/profile.h"
#include "runners/program.h"

namespace lockstep {

/// Returns whether the engine of `profile` has a `head` runner: a build recipe or a registered library.
bool HasHead(const Profile& profile);

/// Parses `source` for the engine of `profile`, without network access. Throws Error if it is malformed or
/// the engine does not support its kind.
ParsedRunnerSpec ParseRunnerSpec(const Profile& profile, const RunnerSpec& source);

/// Creates the runners of one engine. Nothing is downloaded or built until a runner is prepared. Must be
/// owned by a shared_ptr.
class RunnerFactory : public std::enable_shared_from_this<RunnerFactory> {
 public:
  struct Settings {
    FetchOptions fetch;
    std::shared_ptr<Pins> pins;
    /// The checkout in which a plain `head` is built, if the profile has `head: {build: ...}`.
    std::filesystem::path root;
    /// The directory at which the search for the user's go.mod or go.work starts.
    std::filesystem::path suite_directory;
    /// The `pass-env` variables.
    Environment passed_variables;
    std::chrono::milliseconds probe_timeout{};
  };

  /// A runner, identified independently of the machine and the date.
  struct ResolvedRunner {
    std::string name;
    /// Empty for a worker, which can be selected only by its name in lockstep.yaml.
    std::string spec;
    std::string version;
    /// A spec that selects only this runner, with absolute paths.
    RunnerSpec absolute_spec;
    /// The tag or commit in the engine's repository. May be empty.
    std::string ref;
    /// The checkout in which the runner is built. May be empty.
    std::filesystem::path checkout;
  };

  RunnerFactory(std::shared_ptr<const Profile> profile, Settings settings);

  const Profile& profile() const { return *profile_; }
  const Pins& pins() const { return *settings_.pins; }

  /// Returns the runners that `spec` selects. If the list of releases is needed and unavailable, returns one
  /// runner whose preparation fails with that error.
  std::vector<std::shared_ptr<EngineRunner>> MakeRunners(const ParsedRunnerSpec& spec);

  /// Returns the program of `spec`, which names one release or one file, and installs it if necessary. The
  /// program is not self-tested. Throws Error if it is unavailable.
  std::filesystem::path LocateBinary(const ParsedRunnerSpec& spec);

  /// Resolves `spec` to fixed versions without installing them. Throws Error if a lookup fails.
  std::vector<ResolvedRunner> Resolve(const ParsedRunnerSpec& spec);

 private:
  ResolvedRunner ResolveHead(const ParsedRunnerSpec& spec);
  std::vector<std::string> ResolveVersions(const ParsedRunnerSpec& spec);
  std::string FormatSetMemberName(const ParsedRunnerSpec& spec, const std::string& version,
                                  size_t set_size) const;
  std::shared_ptr<EngineRunner> MakeRunner(const ParsedRunnerSpec& spec, const std::string& name,
                                           std::function<Program()> acquire_program);
  Program AcquireProgram(const ParsedRunnerSpec& spec);
  Program AcquireHead(const ParsedRunnerSpec& spec);
  RunnerOverrides MakeOverrides(const ParsedRunnerSpec& spec) const;
  Program InstallRelease(const ParsedRunnerSpec& spec, const std::string& version);
  GoWorkerBuilder MakeWorkerBuilder() const;
  GoWorkerBuilder::SourceSelection SelectHeadSource(const ParsedRunnerSpec& spec);
  Program BuildWorker(const GoWorkerBuilder::SourceSelection& source) const;

  std::shared_ptr<const Profile> profile_;
  Settings settings_;
  Catalog catalog_;
};

}  // namespace lockstep
