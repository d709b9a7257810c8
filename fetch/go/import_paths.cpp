#include "fetch/go/import_paths.h"

#include <algorithm>

#include "base/text/regex.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

bool HasPathPrefix(const std::string& path, const std::string& prefix) {
  return path == prefix || path.starts_with(prefix + "/");
}

// Returns the longest of `prefixes` that `path` starts with, or an empty string.
std::string FindLongestPathPrefix(const std::string& path, const std::vector<std::string>& prefixes) {
  std::string longest;
  for (const std::string& prefix : prefixes) {
    if (HasPathPrefix(path, prefix) && prefix.size() > longest.size()) longest = prefix;
  }
  return longest;
}

// The owner of `declared_path` is first, so that it is preferred if a module is required under two owners.
std::vector<std::string> ListOwners(std::vector<std::string> module_paths, const std::string& declared_path) {
  std::ranges::rotate(module_paths, std::ranges::find(module_paths, declared_path));
  for (std::string& path : module_paths) path = path.substr(0, path.rfind('/'));
  return module_paths;
}

std::string ResolveImportPath(const std::string& import_path, const std::vector<std::string>& module_paths,
                              const GoModFile& go_mod) {
  if (const std::string module = FindLongestPathPrefix(import_path, module_paths); !module.empty())
    return go_mod.module + import_path.substr(module.size());
  const std::vector<std::string> owners = ListOwners(module_paths, go_mod.module);
  const std::string written_owner = FindLongestPathPrefix(import_path, owners);
  if (written_owner.empty()) return import_path;
  for (const bool is_indirect : {false, true}) {
    for (const std::string& owner : owners) {
      std::string candidate = owner + import_path.substr(written_owner.size());
      const auto provides_candidate = [&](const GoModFile::Requirement& requirement) {
        return requirement.is_indirect == is_indirect && HasPathPrefix(candidate, requirement.module);
      };
      if (std::ranges::any_of(go_mod.requirements, provides_candidate)) return candidate;
    }
  }
  return import_path;
}

}  // namespace

std::string RewriteImportPaths(const std::string& source, const std::vector<std::string>& module_paths,
                               const GoModFile& go_mod) {
  static const Regex import_spec(R"re(\A\s*(?:import\s+)?(?:[\w.]+\s+)?"([^"]+)")re");
  static const Regex declaration(R"(\A(?:const|func|type|var)\b)");
  std::vector<std::string> lines = Split(source, '\n');
  for (std::string& line : lines) {
    if (declaration.Matches(line)) break;  // Imports precede all other declarations.
    if (const auto path = import_spec.Find(line))
      line.replace(line.find('"') + 1, path->size(), ResolveImportPath(*path, module_paths, go_mod));
  }
  return Join(lines, "\n");
}

}  // namespace lockstep
