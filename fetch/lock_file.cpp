#include "fetch/lock_file.h"

#include <sys/utsname.h>

#include <algorithm>
#include <format>
#include <ranges>

#include "base/data/json.h"
#include "base/data/version.h"
#include "base/data/yaml.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

constexpr int kLockFormat = 1;
constexpr const char* kRegenerateLockFix = "restore the file, or regenerate it with `lockstep lock --update`";

std::string ValidatePinnedVersion(const YamlField& field, const std::string& text) {
  if (!Version::Parse(text)) field.AddError(std::format("\"{}\" is not a version", text), kRegenerateLockFix);
  return text;
}

EnginePins ReadEnginePins(const YamlField& engine) {
  EnginePins pins;
  engine.ValidateKeys({"runners", "versions"});
  for (const YamlField& runner : engine["runners"].GetEntries()) {
    if (runner.GetItems().empty())
      runner.AddError(std::format("\"{}\" has no version", runner.key()), kRegenerateLockFix);
    for (const YamlField& item : runner.GetItems())
      pins.runners[runner.key()].push_back(ValidatePinnedVersion(item, item.ReadString()));
  }
  for (const YamlField& version : engine["versions"].GetEntries()) {
    auto& sources = pins.versions[ValidatePinnedVersion(version, version.key())];
    for (const YamlField& source : version.GetEntries()) {
      for (const YamlField& digest : source.GetEntries())
        sources[source.key()][digest.key()] = digest.ReadString();
    }
  }
  return pins;
}

// Omits the quotes only if every YAML parser reads `text` as a string.
std::string FormatYamlScalar(const std::string& text) {
  const bool is_plain =
      text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos &&
      text.size() > 1 && text.front() >= 'a' && !IsOneOf(text, {"null", "true", "false"});
  return is_plain ? text : ToJson(text);
}

// YAML limits an implicit key to 1024 characters, so a longer one needs the explicit "? " syntax.
std::string FormatYamlKey(size_t depth, const std::string& text) {
  const std::string indent(2 * depth, ' ');
  const std::string scalar = FormatYamlScalar(text);
  return scalar.size() > 1000 ? std::format("{0}? {1}\n{0}:", indent, scalar) : indent + scalar + ":";
}

}  // namespace

std::string GetHostPlatform() {
  utsname system{};
  uname(&system);
  static const std::map<std::string, std::string> architectures = {
      {"x86_64", "amd64"}, {"aarch64", "arm64"}, {"armv7l", "arm"}};
  const auto name = architectures.find(system.machine);
  return ToLower(system.sysname) + "-" + (name == architectures.end() ? system.machine : name->second);
}

std::string GetHostDigest(const Digests& digests) {
  for (const std::string& platform : {GetHostPlatform(), std::string(kEveryPlatform)}) {
    if (const auto found = digests.find(platform); found != digests.end()) return found->second;
  }
  return "";
}

LockFile ReadLockFile(const std::filesystem::path& file) {
  Diagnostics diagnostics;
  const YamlDocument document(file, diagnostics);
  const YamlField root = document.root();
  if (const auto format = root["format"].ReadInteger(); format != kLockFormat) {
    if (format > kLockFormat)
      throw Error(root["format"].location(),
                  std::format("lock file format {} requires a newer lockstep", format.value_or(0)),
                  "upgrade lockstep");
    throw Error(root["format"].location(), std::format("\"format\" must be {} in a lock file", kLockFormat),
                kRegenerateLockFix);
  }
  root.ValidateKeys({"format", "engines"});
  LockFile lock;
  for (const YamlField& engine : root["engines"].GetEntries()) lock[engine.key()] = ReadEnginePins(engine);
  diagnostics.ThrowIfAny();
  return lock;
}

std::string FormatLockFile(const LockFile& lock) {
  std::string text =
      std::format("# Written by `lockstep lock`; `lockstep lock --update` moves it.\nformat: {}\nengines:\n",
                  kLockFormat);
  for (const auto& [engine, pins] : lock) {
    text += FormatYamlKey(1, engine) + "\n";
    if (!pins.runners.empty()) text += "    runners:\n";
    for (const auto& [spec, versions] : pins.runners)
      text += std::format("{} {}\n", FormatYamlKey(3, spec), ToFlowYaml(versions));

    auto versions = std::ranges::to<std::vector>(std::views::keys(pins.versions));
    std::ranges::stable_sort(versions, std::greater(), Version::Parse);
    if (!versions.empty()) text += "    versions:\n";
    for (const std::string& version : versions) {
      text += FormatYamlKey(3, version) + "\n";
      for (const auto& [source, digests] : pins.versions.at(version)) {
        text += FormatYamlKey(4, source) + "\n";
        for (const auto& [platform, digest] : digests)
          text += std::format("{} {}\n", FormatYamlKey(5, platform), FormatYamlScalar(digest));
      }
    }
  }
  return text;
}

}  // namespace lockstep
