#include "fetch/sources/assets.h"

#include <algorithm>
#include <format>

#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/text/redactor.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "fetch/archive.h"

namespace lockstep {
namespace {

// Returns the path of the program in the verified download `file`, which is replaced by its content if it is
// an archive or compressed.
fs::path UnpackDownload(fs::path file, const Asset& asset) {
  const fs::path directory = file.parent_path();
  bool is_archive = IsArchiveName(file.native());
  if (const fs::path content = directory / "decompressed" / file.stem();
      !is_archive && TryDecompressFile(file, content)) {
    fs::remove(file);
    file = content;
    is_archive = IsTarFile(file);
  }
  if (!is_archive) return PrepareExecutable(file.parent_path(), file.filename());
  ExtractArchive(file, directory / "files");
  fs::remove(file);
  return PrepareExecutable(directory / "files", asset.path);
}

// Returns the file name and the hexadecimal digest in `line`, which is "HEX  NAME", "HEX *NAME", "HEX" or
// "ALGORITHM (NAME) = HEX". Both are empty if the line names an algorithm other than SHA-256 or SHA-512.
std::pair<std::string, std::string> ParseChecksumLine(std::string_view line) {
  static const Regex bsd_name(R"(\A[\w/-]+ ?\((.*)\) ?= ?[[:xdigit:]]+\z)");
  static const Regex sha2_tag(R"(\ASHA(?:2?-)?(?:256|512) ?\()");
  if (const auto name = bsd_name.Find(line)) {
    if (!sha2_tag.Matches(line)) return {};
    return {*name, ToLower(Trim(line.substr(line.rfind('=') + 1)))};
  }
  const std::string hex = ToLower(line.substr(0, line.find_first_of(" \t")));
  const std::string_view name = Trim(line.substr(hex.size()));
  return {std::string(name.substr(name.starts_with('*') ? 1 : 0)), hex};
}

// Returns the platforms in the list `field`, such as "linux-amd64".
std::vector<std::string> ReadPlatforms(const YamlField& field) {
  static const Regex platform_name(R"(\A[a-z]+-\w+\z)");
  std::vector<std::string> platforms = field.ReadStrings();
  for (const std::string& platform : platforms) {
    if (!platform_name.Matches(platform))
      field.AddError(std::format(R"("platforms" has the invalid value "{}")", platform),
                     "write it like linux-amd64");
  }
  return platforms;
}

}  // namespace

void ValidateNotErrorPage(const fs::path& file) {
  static const Regex document_start(
      R"((?i)\A(?:\xEF\xBB\xBF)?\s*(?:<(?:!doctype|html|head|body|\?xml)|\{\s*["}]|\z))");
  if (!document_start.Matches(ReadFilePrefix(file, 1024))) return;
  throw Error(std::format("the server returned {} instead of {}",
                          fs::is_empty(file) ? "an empty response" : "an HTML, XML or JSON document",
                          file.filename().string()),
              "check the URL and your proxy, and whether the server requires authentication");
}

std::string Asset::GetFileName() const {
  const std::string file_name = fs::path(RedactUrlCredentials(name)).filename();
  return file_name.empty() ? "download" : file_name;
}

AssetTemplates::AssetTemplates(const YamlField& item, const std::string& name_key,
                               std::vector<std::string> extra_keys, EngineIdentity identity)
    : identity_(std::move(identity)), cache_key_(identity_.tag_prefix + ToJson(item.ToValue())) {
  const std::vector<std::string> layout_keys = {name_key, "checksums", "path", "os", "arch"};
  extra_keys.insert(extra_keys.end(), layout_keys.begin(), layout_keys.end());
  extra_keys.emplace_back("overrides");
  item.ValidateKeys(extra_keys);
  item.GetRequired(name_key, "\"tool-{version}-{os}-{arch}.tar.gz\"");
  const Layout default_layout = ReadLayout(item, name_key, {.path = Template(identity_.engine, {})});
  for (const YamlField& override_item : item["overrides"].GetItems()) {
    std::vector<std::string> keys = layout_keys;
    keys.insert(keys.end(), {"versions", "platforms"});
    override_item.ValidateKeys(keys);
    layouts_.push_back(ReadLayout(override_item, name_key, default_layout));
    layouts_.back().platforms = ReadPlatforms(override_item["platforms"]);
    if (override_item["platforms"] && !override_item["versions"]) continue;
    layouts_.back().versions =
        override_item.GetRequired("versions", "\"<1.7\"").ParseWith(VersionRange::Parse);
  }
  layouts_.push_back(default_layout);
}

AssetTemplates::Layout AssetTemplates::ReadLayout(const YamlField& item, const std::string& name_key,
                                                  Layout layout) {
  if (item[name_key]) layout.name = ReadReleaseTemplate(item[name_key]);
  if (item["checksums"].is_present()) layout.checksums = ReadReleaseTemplate(item["checksums"], {name_key});
  if (item["path"]) layout.path = ReadReleaseTemplate(item["path"]);
  for (const char* placeholder : {"os", "arch"}) {
    for (const YamlField& alias : item[placeholder].GetEntries())
      layout.platform_aliases[alias.key()] = alias.ReadString();
  }
  return layout;
}

Asset AssetTemplates::GetAsset(const std::string& version, const std::string& platform,
                               const std::string& tag) const {
  const auto parsed = Version::Parse(version);
  const Layout& layout = *std::ranges::find_if(layouts_, [&](const Layout& candidate) {
    return (!candidate.versions || (parsed && candidate.versions->Contains(*parsed))) &&
           (candidate.platforms.empty() || std::ranges::contains(candidate.platforms, platform));
  });
  Placeholders values = MakeReleasePlaceholders(identity_, version, platform);
  if (!tag.empty()) values["tag"] = tag;
  for (const char* placeholder : {"os", "arch"}) {
    if (const auto alias = layout.platform_aliases.find(values[placeholder]);
        alias != layout.platform_aliases.end())
      values[placeholder] = alias->second;
  }
  const std::string name = values["asset"] = values["url"] = layout.name.Fill(values);
  return {name, layout.checksums.Fill(values), layout.path.Fill(values)};
}

std::vector<std::string> ListLockedPlatforms() {
  std::vector<std::string> platforms = {"linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64"};
  if (!std::ranges::contains(platforms, GetHostPlatform())) platforms.push_back(GetHostPlatform());
  return platforms;
}

std::string FindDigestInChecksums(const std::string& text, const std::string& file_name) {
  const std::vector<std::string> lines = Split(Trim(text), '\n');
  std::string sha512_digest;
  for (const std::string& line : lines) {
    const auto [name, hex] = ParseChecksumLine(Trim(line));
    const bool is_match = name.empty() ? lines.size() == 1 : fs::path(name).filename() == file_name;
    if (!is_match || hex.find_first_not_of("0123456789abcdef") != std::string::npos) continue;
    if (hex.size() == 64) return "sha256:" + hex;
    if (hex.size() == 128) sha512_digest = "sha512:" + hex;
  }
  return sha512_digest;
}

HttpRequest MakeDownloadRequest(const Asset& asset, const FetchRequest& request) {
  return {.output_file = request.directory / asset.GetFileName(),
          .progress_title = "downloading " + asset.GetFileName()};
}

InstalledProgram InstallDownload(const Asset& asset, const FetchRequest& request,
                                 const std::string& published_digest, std::string origin) {
  const std::string name = asset.GetFileName();
  const fs::path file = request.directory / name;
  const std::string digest = "sha256:" + ComputeFileSha256(file);
  request.VerifyDigest(name, digest);
  if (request.expected_digest.empty() && published_digest.empty()) {
    ValidateNotErrorPage(file);
    log::Warning("{} has no published digest to verify; run `lockstep lock` to pin the downloaded file",
                 name);
  }
  if (request.expected_digest.empty()) {
    FetchRequest{.expected_digest = published_digest, .is_pinned = false}.VerifyDigest(
        name, published_digest.starts_with("sha512:") ? "sha512:" + ComputeFileSha512(file) : digest);
  }
  return {UnpackDownload(file, asset), digest, std::move(origin)};
}

}  // namespace lockstep
