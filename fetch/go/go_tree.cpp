#include "fetch/go/go_tree.h"

#include <algorithm>
#include <format>

#include "base/data/version.h"
#include "base/io/files.h"
#include "base/text/regex.h"
#include "fetch/go/go_mod.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

// The module files that apply to a build.
struct GoProject {
  // The go.work file. Its path is empty outside a workspace.
  GoModFile workspace;
  std::vector<GoModFile> main_modules;
};

// Returns the file called `name` in `directory` or its nearest ancestor, or an empty path.
fs::path FindInAncestors(fs::path directory, const char* name) {
  for (; !IsFile(directory / name); directory = directory.parent_path()) {
    if (!directory.has_filename()) return {};
  }
  return directory / name;
}

fs::path FindWorkspaceFile(const fs::path& directory, const std::string& gowork) {
  if (gowork == "off") return {};
  if (gowork.empty() || gowork == "auto") return FindInAncestors(directory, "go.work");
  if (fs::path(gowork).is_absolute() && IsFile(gowork)) return gowork;
  throw Error(std::format("GOWORK={} is not the absolute path of a file", gowork),
              "set it to the path of a go.work file, or to off");
}

GoProject ReadWorkspace(const fs::path& go_work) {
  GoProject project{.workspace = ReadGoModFile(go_work)};
  for (const fs::path& directory : project.workspace.used_directories) {
    if (!IsFile(directory / "go.mod")) {
      throw Error(Location{go_work},
                  std::format("the `use` directory {} has no go.mod", FormatDisplayPath(directory)),
                  "remove it from go.work, or set GOWORK=off");
    }
    project.main_modules.push_back(ReadGoModFile(directory / "go.mod"));
  }
  return project;
}

// Returns the highest version of `module` that a main module requires and none excludes, or an empty string.
std::string SelectRequiredVersion(const GoProject& project, const std::string& module) {
  const auto is_excluded = [&](const std::string& version) {
    return std::ranges::any_of(project.main_modules, [&](const GoModFile& file) {
      return std::ranges::any_of(file.exclusions, [&](const GoModFile::Requirement& exclusion) {
        return exclusion.module == module && exclusion.version == version;
      });
    });
  };
  std::string selected;
  for (const GoModFile& file : project.main_modules) {
    for (const GoModFile::Requirement& requirement : file.requirements) {
      if (requirement.module == module && !is_excluded(requirement.version) &&
          Version::Parse(requirement.version) > Version::Parse(selected))
        selected = requirement.version;
    }
  }
  return selected;
}

// A replacement of exactly `version` takes precedence over a replacement of all versions.
std::optional<GoTree> FindReplacement(const GoModFile& file, const std::string& module,
                                      const std::string& version) {
  for (const std::string& replaced_version : {version, std::string()}) {
    for (const GoModFile::Replacement& replacement : file.replacements) {
      if (replacement.module != module || replacement.version != replaced_version) continue;
      if (replacement.new_version.empty()) return GoTree{.module = module, .directory = replacement.new_path};
      return GoTree{.module = replacement.new_path, .version = replacement.new_version};
    }
  }
  return std::nullopt;
}

// go.work overrides the main modules, which must otherwise agree with each other.
std::optional<GoTree> SelectReplacement(const GoProject& project, const std::string& module,
                                        const std::string& version) {
  if (auto tree = FindReplacement(project.workspace, module, version)) return tree;
  std::optional<GoTree> selected;
  for (const GoModFile& file : project.main_modules) {
    const std::optional<GoTree> tree = FindReplacement(file, module, version);
    if (!tree) continue;
    if (selected && *selected != *tree) {
      throw Error(Location{file.path},
                  std::format("the workspace has conflicting replacements for {}", module),
                  "override them with a `replace` directive in go.work");
    }
    selected = tree;
  }
  return selected;
}

std::optional<GoTree> SelectTree(const GoProject& project, const std::vector<std::string>& module_paths) {
  for (const std::string& module : module_paths) {
    const auto main_module = std::ranges::find(project.main_modules, module, &GoModFile::module);
    if (main_module == project.main_modules.end()) continue;
    return GoTree{
        .module = module, .directory = main_module->path.parent_path(), .workspace = project.workspace.path};
  }
  std::optional<GoTree> selected;
  std::string highest_version;
  for (const std::string& module : module_paths) {
    const std::string version = SelectRequiredVersion(project, module);
    if (selected && Version::Parse(version) <= Version::Parse(highest_version)) continue;
    selected = SelectReplacement(project, module, version);
    if (!selected && !version.empty()) selected = GoTree{.module = module, .version = version};
    highest_version = version;
  }
  return selected;
}

}  // namespace

std::string GoTree::GetGitRef() const {
  static const Regex pseudo_version_commit(R"([.-]\d{14}-([0-9a-f]{12})(?:\+incompatible)?\z)");
  return pseudo_version_commit.Find(version).value_or(version);
}

std::optional<GoDependency> FindGoDependency(const fs::path& directory,
                                             const std::vector<std::string>& module_paths,
                                             const std::string& gowork) {
  if (const fs::path go_work = FindWorkspaceFile(directory, gowork); !go_work.empty()) {
    if (const auto tree = SelectTree(ReadWorkspace(go_work), module_paths))
      return GoDependency{*tree, go_work};
  }
  // Also reached for a module that lies below an unrelated workspace without being a member.
  const fs::path go_mod = FindInAncestors(directory, "go.mod");
  if (go_mod.empty()) return std::nullopt;
  return SelectTree({.main_modules = {ReadGoModFile(go_mod)}}, module_paths)
      .transform([&](const GoTree& tree) { return GoDependency{tree, go_mod}; });
}

}  // namespace lockstep
