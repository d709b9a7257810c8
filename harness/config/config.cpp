#include "harness/config/config.h"

#include <algorithm>
#include <format>
#include <tuple>

#include "base/io/files.h"
#include "base/process/git.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "engines/built_in_engines.h"
#include "fetch/sources/sources.h"
#include "harness/config/settings.h"
#include "runners/runner_factory.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

fs::path ResolveRootDirectory(const std::string& directory) {
  if (IsDirectory(directory)) return fs::canonical(directory);
  if (!IsFile(directory)) {
    throw Error(std::format("directory \"{}\" does not exist", directory),
                "specify the directory that contains the suites");
  }
  throw Error(std::format("\"{}\" is a file", directory),
              "specify its directory, and select cases with --filter");
}

// A configuration file can start commands, so the search is limited to directories that the user chose: the
// git checkout or, outside one, the working directory. A shared directory such as /tmp is not searched
// implicitly.
fs::path FindConfigDirectory(const fs::path& root) {
  if (!ListConfigFiles(root).empty()) return root;
  std::error_code ignored;
  const std::optional<fs::path> checkout = FindGitCheckout(root);
  const fs::path limit = checkout.value_or(fs::current_path(ignored));
  for (fs::path ancestor = root; !limit.empty() && ancestor != limit && IsWithin(ancestor, limit);) {
    ancestor = ancestor.parent_path();
    const fs::perms permissions = fs::status(ancestor, ignored).permissions();
    if (!checkout && ancestor != limit && (permissions & fs::perms::others_write) != fs::perms::none) break;
    if (!ListConfigFiles(ancestor).empty()) return ancestor;
  }
  return root;
}

void ValidateConfigFileNames(const fs::path& directory) {
  // Treating a dangling symlink as absent would drop every setting or pin.
  for (const fs::path& file : ListConfigFiles(directory)) {
    if (!IsFile(file)) std::ignore = ReadFile(file);  // throws an Error that names the cause
  }
  for (const fs::path& file : ListDirectory(directory)) {
    const std::string name = file.filename();
    if (name != "lockstep.yaml" && IsOneOf(ToLower(name), {"lockstep.yaml", "lockstep.yml", ".lockstep.yaml",
                                                           ".lockstep.yml", "lockstep.yaml.txt"})) {
      throw Error(Location{file}, "a configuration file with this name would be ignored",
                  "rename it to lockstep.yaml");
    }
  }
}

// Returns the profile of the suites' engine, or std::nullopt after adding a diagnostic to `root`.
std::optional<Profile> LoadMainProfile(const YamlField& root, const Config& config) {
  const EngineRegistry& registry = GetBuiltInEngines();
  const std::string& engine = config.options.engine;
  const auto load_profile = [&](const std::string& name) {
    return LoadProfile(registry, name, config.config_directory, config.cache());
  };
  std::optional<Profile> profile =
      engine.empty() && root["engine"]
          ? root["engine"].ParseWith(load_profile)
          : LoadProfile(registry, engine.empty() ? registry.default_engine() : engine, fs::current_path(),
                        config.cache());
  if (!profile) return std::nullopt;
  if (root["sources"]) {
    profile->sources = ReadSources(
        root["sources"], {profile->identity.engine, profile->identity.tag_prefix, config.config_directory});
  }
  ReadFormats(root["formats"], profile->schema);
  ReadTools(root["tools"], profile->tools);
  return profile;
}

// Adds the profile that `spec` names, if any. Runners of one engine share one profile.
void AddRunnerProfile(const RunnerSpec& spec, Config& config) {
  if (spec.engine.empty()) return;
  const fs::path base_directory = GetBaseDirectory(spec);
  auto profile = std::make_shared<const Profile>(
      LoadProfile(GetBuiltInEngines(), spec.engine, base_directory, config.cache()));
  const auto [entry, is_new] = config.profiles.try_emplace(profile->identity.engine, profile);
  if (!is_new && entry->second->fingerprint != profile->fingerprint) {
    throw Error(std::format("two profiles are named \"{}\"", entry->first), "set a unique `name:` in each");
  }
  config.engine_names[{base_directory, spec.engine}] = entry->first;
}

void ParseRunnerSpecs(Config& config, Diagnostics& diagnostics) {
  std::vector<RunnerSpec>& specs = config.options.runners;
  if (specs.empty()) {
    config.runner_origin = RunnerOrigin::kDefault;
    if (HasHead(config.profile())) specs.emplace_back("head");
    specs.insert(specs.end(), {"stable", "eol"});
  }
  for (const RunnerSpec& spec : specs) {
    try {
      AddRunnerProfile(spec, config);
      // An entry of lockstep.yaml with neither key has a diagnostic already.
      if (!spec.where.file.empty() && spec.spec.empty() && spec.worker.empty() && diagnostics.size() > 0)
        continue;
      config.runner_specs.push_back(config.ParseSpec(spec));
    } catch (const Error& error) {
      diagnostics.Add(error, spec.where);
    }
  }
}

void ReadConfigFile(const Environment& environment, Config& config) {
  Diagnostics diagnostics;
  const fs::path file = config.config_file();
  const YamlDocument document(IsFile(file) ? ReadFile(file) : "", file, diagnostics);
  const YamlField root = document.root();
  root.ValidateKeys({"engine", "runners", "sources", "timeout", "jobs", "retries", "allow-flaky", "pass-env",
                     "ignore-keys", "exclude", "known-differences", "formats", "tools", "standalone-only"});
  config.runner_origin =
      config.options.runners.empty() ? RunnerOrigin::kConfigFile : RunnerOrigin::kFlagOrVariable;
  ApplyConfigFile(root, environment, config.options);
  config.ignored_keys = root["ignore-keys"].ReadStrings();
  for (const YamlField& item : root["exclude"].GetItems()) {
    if (const auto pattern = item.ParseWith(PathPattern::Parse)) config.excluded_patterns.push_back(*pattern);
  }
  config.has_custom_sources = static_cast<bool>(root["sources"]);
  config.known_differences =
      KnownDifferences(root["known-differences"], config.root.lexically_relative(config.config_directory));
  for (const std::string& name : root["pass-env"].ReadStrings()) {
    if (const auto value = GetEnv(environment, name)) config.passed_variables[name] = *value;
  }
  RegisterSecrets(config.passed_variables);
  for (const RunnerSpec& spec : config.options.runners) RegisterSecrets(spec.env);
  if (std::optional<Profile> profile = LoadMainProfile(root, config)) {
    config.engine_name = profile->identity.engine;
    config.profiles[config.engine_name] = std::make_shared<const Profile>(*std::move(profile));
    for (const auto& [name, tool] : config.profile().tools) AddRunnerProfile(tool.release, config);
    ParseRunnerSpecs(config, diagnostics);
  }
  diagnostics.ThrowIfAny();
}

}  // namespace

const Profile& Config::GetProfile(const RunnerSpec& spec) const {
  if (spec.engine.empty()) return profile();
  const auto name = engine_names.find({GetBaseDirectory(spec), spec.engine});
  if (name == engine_names.end())
    throw Error(spec.where, std::format("no configured runner uses the engine \"{}\"", spec.engine));
  return *profiles.at(name->second);
}

bool Config::IsExcluded(const fs::path& path) const {
  return std::ranges::any_of(excluded_patterns, [&](const PathPattern& pattern) {
    return pattern.Matches(path.lexically_relative(config_directory)) &&
           !pattern.Matches(root.lexically_relative(config_directory));
  });
}

ParsedRunnerSpec Config::ParseSpec(const RunnerSpec& spec) const {
  return spec.custom ? ParsedRunnerSpec{.source = spec} : ParseRunnerSpec(GetProfile(spec), spec);
}

Config LoadConfig(const std::string& directory, Options options, LockMode lock_mode,
                  const Environment& environment) {
  Config config{.root = ResolveRootDirectory(directory)};
  config.config_directory = FindConfigDirectory(config.root);
  ValidateConfigFileNames(config.root);
  if (config.config_directory != config.root) ValidateConfigFileNames(config.config_directory);
  config.reports = GetReportRequests(options, environment);
  ApplyEnvironment(environment, options);
  config.is_ci = IsEnvFlagSet(environment, "CI");
  config.lock_mode = lock_mode;
  config.fetch_options.offline = options.offline;
  config.fetch_options.refresh = options.ignore_lock || lock_mode != LockMode::kEnforce;
  if (IsFile(config.lock_file()) && !options.ignore_lock && lock_mode != LockMode::kUpdate)
    config.lock = ReadLockFile(config.lock_file());
  config.options = std::move(options);

  ReadConfigFile(environment, config);
  ValidateOptions(config.options);
  config.shard = Shard::Parse(config.options.shard);
  config.thread_count = config.options.jobs ? *config.options.jobs : CountUsableCores();
  return config;
}

std::set<std::string> ListSettingsFiles(const Config& config) {
  std::set<std::string> files = {config.config_file(), config.lock_file()};
  for (const auto& [name, profile] : config.profiles) {
    if (!profile->file.empty()) files.insert(profile->file);
    files.insert(profile->referenced_files.begin(), profile->referenced_files.end());
  }
  for (const ParsedRunnerSpec& spec : config.runner_specs) {
    for (const fs::path& file : spec.ListFiles()) files.insert(file);
  }
  return files;
}

}  // namespace lockstep
