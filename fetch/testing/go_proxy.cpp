#include "fetch/testing/go_proxy.h"

#include <format>
#include <vector>

#include "base/data/json.h"
#include "fetch/testing/archives.h"

namespace lockstep::test {

void GoProxy::Publish(const std::string& module, const std::string& version,
                      std::map<std::string, std::string> files) const {
  files.try_emplace("go.mod", "module " + module + "\ngo 1.27\n");
  std::vector<ArchiveEntry> entries;
  entries.reserve(files.size());
  for (const auto& [path, content] : files)
    entries.push_back({std::format("{}@{}/{}", module, version, path), content});
  const fs::path directory = sandbox_ / "proxy" / module / "@v";
  WriteFile(directory / (version + ".zip"), MakeArchive("module.zip", entries));
  WriteFile(directory / (version + ".mod"), files.at("go.mod"));
  WriteFile(directory / "list",
            (IsFile(directory / "list") ? ReadFile(directory / "list") : "") + version + "\n");
  SetRef(module, version, version);
}

void GoProxy::SetRef(const std::string& module, const std::string& ref, const std::string& version) const {
  sandbox_.Write(std::format("proxy/{}/@v/{}.info", module, ref), ToJson(Value::Map{{"Version", version}}));
}

Environment GoProxy::MakeEnvironment() const {
  // Without -modcacherw, the module cache would be read-only and could not be removed.
  return {{"GOPROXY", "file://" + (sandbox_ / "proxy").string()},
          {"GOSUMDB", "off"},
          {"GOMODCACHE", sandbox_ / "modules"},
          {"GOFLAGS", "-modcacherw"}};
}

}  // namespace lockstep::test
