#include <format>

#include "base/log/log.h"
#include "base/process/environment.h"
#include "fetch/go/go_tool.h"
#include "fetch/go/module_paths.h"
#include "fetch/release_template.h"
#include "fetch/sources/sources.h"

namespace lockstep {
namespace {

// Builds a release from its Go module, with the release's own go.sum.
class GoSource : public Source {
 public:
  GoSource(const YamlField& item, EngineIdentity identity)
      : identity_(std::move(identity)),
        cache_key_(ToJson(item.ToValue())),
        module_(item.GetRequired("go", "example.com/owner/tool")),
        package_(item["package"] ? item["package"].ReadString() : "."),
        linker_flags_(ReadReleaseTemplate(item["ldflags"])) {
    item.ValidateKeys({"go", "package", "ldflags"});
  }

  std::string kind() const override { return "go"; }
  std::string cache_key() const override { return cache_key_; }
  bool builds_from_source() const override { return true; }
  std::string endpoint() const override { return GetEnv("GOPROXY").value_or(""); }

  std::vector<std::string> ListVersions(const MetadataStore& /*metadata*/) const override {
    return go::ListVersions(module_.paths());
  }

  Digests GetPublishedDigests(const std::string& version, const MetadataStore& /*metadata*/) const override {
    return {{kEveryPlatform, go::Download(MakeTree(version), module_.paths()).sum}};
  }

  InstalledProgram Install(const FetchRequest& request, const MetadataStore& /*metadata*/) const override {
    const GoTree tree = MakeTree(request.version);
    const log::ProgressScope progress(std::format("building {} {} with Go", identity_.engine, tree.version));
    const go::Module module = go::Download(tree, module_.paths());
    request.VerifyDigest(tree.module + "@" + tree.version, module.sum);
    const std::filesystem::path program = request.directory / identity_.engine;
    go::Build({.directory = module.directory, .is_downloaded = true}, {package_}, program,
              linker_flags_.Fill(MakeReleasePlaceholders(identity_, request.version, GetHostPlatform())));
    return {program, module.sum, "built from its Go module"};
  }

 private:
  GoTree MakeTree(const std::string& version) const {
    return {.module = module_.GetPath("v" + version), .version = "v" + version};
  }

  EngineIdentity identity_;
  std::string cache_key_;
  GoModulePaths module_;
  std::string package_;
  Template linker_flags_;
};

}  // namespace

std::shared_ptr<Source> ReadGoSource(const YamlField& item, const EngineIdentity& identity) {
  return std::make_shared<GoSource>(item, identity);
}

}  // namespace lockstep
