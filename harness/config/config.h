#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/process/environment.h"
#include "fetch/fetch_options.h"
#include "fetch/lock_file.h"
#include "harness/config/known_differences.h"
#include "harness/config/path_pattern.h"
#include "harness/config/report_request.h"
#include "harness/config/shard.h"
#include "lockstep/options.h"
#include "runners/parsed_runner_spec.h"
#include "runners/profile/profile.h"

namespace lockstep {

/// How a command uses lockstep.lock.
enum class LockMode {
  /// Existing pins apply, and an unpinned version causes a warning.
  kEnforce,
  /// Existing pins apply, and other versions are resolved and recorded.
  kAdd,
  /// Existing pins are ignored, and every version is resolved and recorded.
  kUpdate,
};

/// Where the runner specs of a Config came from.
enum class RunnerOrigin { kDefault, kConfigFile, kFlagOrVariable };

/// The resolved settings of one command. LoadConfig creates it, and nothing modifies it afterwards.
struct Config {
  /// These two files may not exist.
  std::filesystem::path config_file() const { return config_directory / "lockstep.yaml"; }
  std::filesystem::path lock_file() const { return config_directory / "lockstep.lock"; }

  /// The profile of the suites' engine, with `sources`, `formats` and `tools` of lockstep.yaml applied.
  const Profile& profile() const { return *profiles.at(engine_name); }
  const Cache& cache() const { return fetch_options.cache; }

  /// Returns the profile of the engine of `spec`. Throws Error if `spec.engine` is set to an engine that no
  /// configured runner or tool uses.
  const Profile& GetProfile(const RunnerSpec& spec) const;

  /// Parses `spec` for its engine. For a user-defined Runner, sets only `source`. Throws Error if `spec` is
  /// invalid.
  ParsedRunnerSpec ParseSpec(const RunnerSpec& spec) const;

  /// Returns whether `exclude` in lockstep.yaml matches the absolute `path` or one of its ancestors. A
  /// pattern that matches `root` is ignored, so that an excluded directory can be run explicitly.
  bool IsExcluded(const std::filesystem::path& path) const;

  /// The canonical path of the directory whose suites run.
  std::filesystem::path root;
  /// The directory that contains lockstep.yaml or lockstep.lock, or else `root`.
  std::filesystem::path config_directory;

  /// The caller's options, with variables, lockstep.yaml and the default runners applied.
  Options options;
  /// `options.runners`, parsed.
  std::vector<ParsedRunnerSpec> runner_specs;
  RunnerOrigin runner_origin = RunnerOrigin::kDefault;
  /// From `options.reports` or LOCKSTEP_REPORT.
  ReportRequests reports;
  Shard shard;
  /// `options.jobs`, or else the number of usable cores.
  int thread_count = 1;
  /// Whether the variable CI is set.
  bool is_ci = false;
  /// The variables that `pass-env` names.
  Environment passed_variables;
  /// The suite keys that `ignore-keys` names.
  std::vector<std::string> ignored_keys;
  /// The patterns of `exclude`, relative to `config_directory`.
  std::vector<PathPattern> excluded_patterns;
  KnownDifferences known_differences;

  /// The name of the suites' engine.
  std::string engine_name;
  /// The profiles of that engine and of all runners and tools, by engine name.
  std::map<std::string, std::shared_ptr<const Profile>> profiles;
  /// Maps the base directory and the `engine` value of a runner spec to a key of `profiles`.
  std::map<std::pair<std::filesystem::path, std::string>, std::string> engine_names;
  /// Whether lockstep.yaml replaces the sources of the profile.
  bool has_custom_sources = false;

  FetchOptions fetch_options;
  LockMode lock_mode = LockMode::kEnforce;
  /// The content of lockstep.lock, unless the file is absent or ignored.
  std::optional<LockFile> lock;
};

/// Resolves the settings for the suites in `directory`. `options` takes precedence over the LOCKSTEP_*
/// variables in `environment`, which take precedence over lockstep.yaml. That file and lockstep.lock
/// are searched for in `directory` and its ancestors, up to the root of its git checkout or, outside a
/// checkout, up to the working directory.
///
/// Makes no network request. Throws Error if an option, a variable, lockstep.yaml, a profile or the lock file
/// is invalid.
Config LoadConfig(const std::string& directory, Options options, LockMode lock_mode = LockMode::kEnforce,
                  const Environment& environment = GetProcessEnvironment());

/// Returns the files that affect every case: lockstep.yaml, lockstep.lock, profiles, and the runners and
/// workers that are given by path.
std::set<std::string> ListSettingsFiles(const Config& config);

}  // namespace lockstep
