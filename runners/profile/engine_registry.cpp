#include "runners/profile/engine_registry.h"

#include <algorithm>

#include "base/text/text.h"

namespace lockstep {

EngineRegistry::EngineRegistry(Files files, std::vector<EngineExtension> extensions,
                               std::string default_engine)
    : files_(std::move(files)),
      extensions_(std::move(extensions)),
      default_engine_(std::move(default_engine)) {}

std::vector<std::string> EngineRegistry::ListEngines() const {
  std::vector<std::string> names;
  for (const auto& [path, content] : files_) {
    if (const auto [engine, file] = SplitOnce(path, '/'); file == "profile.yaml") names.emplace_back(engine);
  }
  return names;
}

std::string_view EngineRegistry::GetFile(const std::string& path) const {
  const auto file = files_.find(path);
  return file == files_.end() ? std::string_view() : file->second;
}

EngineRegistry::Files EngineRegistry::ListFiles(const std::string& directory) const {
  const std::string prefix = directory + "/";
  Files files;
  for (const auto& [path, content] : files_) {
    if (path.starts_with(prefix)) files.emplace(path.substr(prefix.size()), content);
  }
  return files;
}

const EngineExtension* EngineRegistry::FindExtension(std::string_view name) const {
  const auto extension = std::ranges::find(extensions_, name, &EngineExtension::name);
  return extension == extensions_.end() ? nullptr : &*extension;
}

}  // namespace lockstep
