#include <algorithm>
#include <format>
#include <optional>

#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/process/command_sequence.h"
#include "base/process/interrupt.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "base/try_invoke.h"
#include "fetch/release_template.h"
#include "fetch/sources/sources.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;

std::vector<std::string> ListCommandPlaceholders() { return {"version", "tag", "os", "arch", "dir"}; }

// Installs releases with commands from the profile, typically those of a package manager.
class CommandSource : public Source {
 public:
  CommandSource(const YamlField& item, EngineIdentity identity, std::string kind)
      : identity_(std::move(identity)),
        kind_(std::move(kind)),
        cache_key_(ToJson(item.ToValue())),
        versions_(item["versions"].ReadStrings()),
        list_(item["list"], ListCommandPlaceholders(), identity_.directory),
        list_pattern_(ReadRegex(item["list-pattern"]).value_or(Regex(R"([^\s",\[\]]+)"))),
        install_(item.GetRequired("install", R"([tool, install, "{version}", "{dir}"])"),
                 ListCommandPlaceholders(), identity_.directory),
        checksum_(item["checksum"], ListCommandPlaceholders(), identity_.directory),
        checksum_pattern_(ReadRegex(item["checksum-pattern"]).value_or(Regex(R"(\S+)"))),
        build_(item["build"], ListCommandPlaceholders(), identity_.directory),
        path_(ReadReleaseTemplate(item["path"], {"dir"}, identity_.engine)) {
    item.ValidateKeys(
        {"versions", "list", "list-pattern", "install", "checksum", "checksum-pattern", "build", "path"});
    // In another directory, the same arguments can refer to different scripts.
    if (kind_ == "command") cache_key_ += identity_.directory;
  }

  std::string kind() const override { return kind_; }
  std::string cache_key() const override { return cache_key_; }
  bool builds_from_source() const override { return !checksum_.empty() && !build_.empty(); }
  bool can_list_versions() const override { return !list_.empty() || !versions_.empty(); }

  std::vector<std::string> ListVersions(const MetadataStore& /*metadata*/) const override {
    if (!can_list_versions())
      throw Error("the source cannot list versions", "add `list:` or `versions:` to it");
    std::vector<std::string> versions = ListTags();
    for (std::string& version : versions) version = ParseReleaseTag(identity_, version).value_or(version);
    return versions;
  }

  Digests GetPublishedDigests(const std::string& /*version*/,
                              const MetadataStore& /*metadata*/) const override {
    return {};
  }

  InstalledProgram Install(const FetchRequest& request, const MetadataStore& /*metadata*/) const override {
    Placeholders values = MakePlaceholders(request.version, request.directory);
    const std::string release = std::format("{} {}", identity_.engine, request.version);
    const std::string tool = install_.tool();
    const log::ProgressScope progress(std::format("installing {} with {}", release, tool));
    try {
      install_.Run(values, 1h);
    } catch (const Error&) {
      ThrowIfInterrupted();
      const auto tag = FindTagWithOtherPrefix(request.version);
      if (!tag) throw;
      for (const fs::path& child : ListDirectory(request.directory)) fs::remove_all(child);
      values["tag"] = *tag;
      install_.Run(values, 1h);
    }
    std::string digest;
    if (!checksum_.empty()) {
      digest = checksum_pattern_.Find(checksum_.Run(values, 2min)).value_or("");
      if (digest.empty()) throw Error("the `checksum:` command printed no checksum");
      request.VerifyDigest(release, digest);
    }
    build_.Run(values, 1h);
    const fs::path program = PrepareExecutable(request.directory, path_.Fill(values));
    if (digest.empty()) digest = "sha256:" + ComputeFileSha256(program);
    request.VerifyDigest(release, digest);
    return {program, digest, "installed with " + tool};
  }

 private:
  std::vector<std::string> ListTags() const {
    std::vector<std::string> tags = list_pattern_.FindAll(list_.Run(MakePlaceholders("", ""), 2min));
    tags.append_range(versions_);
    return tags;
  }

  // Returns the listed tag of `version`, if the commands use {tag} and the engine's tag prefix is not the one
  // that this release has.
  std::optional<std::string> FindTagWithOtherPrefix(const std::string& version) const {
    if (!cache_key_.contains("{tag}")) return std::nullopt;
    const auto tags = TryInvoke([&] { return ListTags(); }).value_or(std::vector<std::string>{});
    if (std::ranges::contains(tags, identity_.tag_prefix + version)) return std::nullopt;
    const auto found = std::ranges::find_if(
        tags, [&](const std::string& tag) { return ParseReleaseTag(identity_, tag) == version; });
    return found == tags.end() ? std::nullopt : std::optional(*found);
  }

  Placeholders MakePlaceholders(const std::string& version, const std::string& directory) const {
    Placeholders values = MakeReleasePlaceholders(identity_, version, GetHostPlatform());
    values["dir"] = directory;
    return values;
  }

  EngineIdentity identity_;
  std::string kind_;
  std::string cache_key_;
  std::vector<std::string> versions_;
  CommandSequence list_;
  Regex list_pattern_;
  CommandSequence install_;
  CommandSequence checksum_;
  Regex checksum_pattern_;
  CommandSequence build_;
  Template path_;
};

// The digest is that of the package, because micromamba embeds the installation path in the programs.
constexpr std::string_view kCondaRecipe = R"yaml(
list: [micromamba, search, --json, --override-channels, -c, conda-forge, PACKAGE]
list-pattern: '"version": *"([^"]+)"'
install: [micromamba, create, --yes, --override-channels, -c, conda-forge, -p, "{dir}/env", "PACKAGE=={version}"]
checksum: [sh, -c, 'cat "$0"/conda-meta/PACKAGE-{version}*.json', "{dir}/env"]
checksum-pattern: '"sha256": *"(\w+)",\s*"size":'
path: env/PROGRAM
)yaml";

}  // namespace

std::shared_ptr<Source> ReadCommandSource(const YamlField& item, const EngineIdentity& identity) {
  return std::make_shared<CommandSource>(item, identity, "command");
}

std::shared_ptr<Source> ReadCondaSource(const YamlField& item, const EngineIdentity& identity) {
  item.ValidateKeys({"conda", "path"});
  const auto read_name = [](const YamlField& field, const std::string& default_name) {
    static const Regex name_pattern(R"(\A\w[\w./-]*\z)");
    if (field && name_pattern.Matches(field.ReadString())) return field.ReadString();
    if (field)
      field.AddError(std::format(R"("{}" has the invalid value "{}")", field.key(), field.ReadString()),
                     "use only letters, digits and . _ - /");
    return default_name;
  };
  const std::string package = read_name(item.GetRequired("conda", "PACKAGE"), identity.engine);
  const std::string program = read_name(item["path"], "bin/" + identity.engine);
  Diagnostics diagnostics;
  const YamlDocument recipe(ReplaceAll(ReplaceAll(kCondaRecipe, "PACKAGE", package), "PROGRAM", program),
                            "conda", diagnostics);
  return std::make_shared<CommandSource>(recipe.root(), identity, "conda");
}

}  // namespace lockstep
