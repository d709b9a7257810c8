#include "harness/plan/engine_dependencies.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/io/files.h"
#include "base/process/git.h"
#include "base/text/text.h"
#include "fetch/go/go_mod.h"
#include "runners/library_host.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

class EngineDependencyFinder {
 public:
  explicit EngineDependencyFinder(const Config& config) : config_(config) {}

  EngineDependencies Find() && {
    result_.paths = ListSettingsFiles(config_);
    // Adding or removing one of these files changes which configuration applies.
    const fs::path project_directory = GetProjectDirectory(config_);
    for (fs::path directory = config_.root;; directory = directory.parent_path()) {
      for (const char* name : kConfigFileNames) result_.paths.insert(directory / name);
      if (directory == project_directory || !directory.has_filename()) break;
    }
    for (const auto& profile : config_.profiles | std::views::values) AddProfile(*profile);
    for (const ParsedRunnerSpec& spec : config_.runner_specs) AddRunner(spec);
    for (const Tool& tool : config_.profile().tools | std::views::values)
      AddRunner(config_.ParseSpec(tool.release));
    return std::move(result_);
  }

 private:
  // `path` is local code, which may import any other file.
  void AddLocalCode(const fs::path& path) {
    result_.paths.insert(path);
    result_.is_complete = false;
  }

  void AddProfile(const Profile& profile) {
    const bool is_user_defined = !profile.file.empty();
    const bool has_config_sources = config_.has_custom_sources && &profile == &config_.profile();
    const auto can_read_local_files = [](const auto& source) {
      return IsOneOf(source->kind(), {"command", "url"});
    };
    const bool has_local_source = std::ranges::any_of(profile.sources, can_read_local_files);
    if (has_local_source && has_config_sources) AddLocalCode(config_.config_directory);
    if (is_user_defined && (has_local_source || profile.go_worker || !profile.referenced_files.empty()))
      AddLocalCode(profile.identity.directory);
  }

  void AddRunner(const ParsedRunnerSpec& spec) {
    using enum ParsedRunnerSpec::Kind;
    const RunnerSpec& source = spec.source;
    if (source.custom || spec.kind == kLibrary || spec.kind == kWorker || !source.args.empty() ||
        !source.env.empty())
      result_.is_complete = false;
    if (source.custom) return;
    if (spec.kind == kBinary) AddLocalCode(spec.target);
    if (spec.kind != kHead && spec.kind != kHeadAtCheckout) return;

    const Profile& profile = config_.GetProfile(source);
    if (spec.kind == kHead && FindRegisteredLibrary(profile.identity.engine)) {
      result_.is_complete = false;
    } else if (profile.head_build) {
      AddLocalCode(spec.kind == kHead ? config_.config_directory : fs::path(spec.target));
    } else if (spec.kind == kHeadAtCheckout) {
      AddGoSourceTree(spec.target);
    } else if (profile.go_worker) {
      AddGoProject(profile.go_worker->module.paths());
    }
  }

  // Adds the module files that can select the version of the engine, whose module has one of `module_paths`.
  void AddGoProject(const std::vector<std::string>& module_paths) {
    if (const fs::path go_work = GetEnv("GOWORK").value_or(""); go_work.is_absolute())
      AddGoModuleFile(go_work);
    for (fs::path directory = config_.root;; directory = directory.parent_path()) {
      AddGoModuleFiles(directory);
      if (IsFile(directory / "go.mod") &&
          std::ranges::contains(module_paths, ReadGoModFile(directory / "go.mod").module))
        AddGoSourceTree(directory);
      if (!directory.has_filename()) break;
    }
  }

  void AddGoSourceTree(const fs::path& directory) {
    result_.paths.insert(directory);
    AddGoModuleFiles(directory);
  }

  void AddGoModuleFiles(const fs::path& directory) {
    for (const char* name : {"go.sum", "go.work.sum"}) result_.paths.insert(directory / name);
    for (const char* name : {"go.mod", "go.work"}) AddGoModuleFile(directory / name);
  }

  // Any workspace member or replacement may be the engine or one of its imports.
  void AddGoModuleFile(const fs::path& file) {
    result_.paths.insert(file);
    if (!IsFile(file) || !parsed_go_files_.insert(fs::canonical(file)).second) return;
    const GoModFile parsed = ReadGoModFile(file);
    for (const fs::path& directory : parsed.used_directories) AddGoSourceTree(directory);
    for (const GoModFile::Replacement& replacement : parsed.replacements) {
      if (replacement.new_version.empty()) AddGoSourceTree(replacement.new_path);
    }
  }

  const Config& config_;
  EngineDependencies result_;
  std::set<fs::path> parsed_go_files_;
};

}  // namespace

EngineDependencies FindEngineDependencies(const Config& config) {
  return EngineDependencyFinder(config).Find();
}

fs::path GetProjectDirectory(const Config& config) {
  return FindGitCheckout(config.root).value_or(config.config_directory);
}

}  // namespace lockstep
