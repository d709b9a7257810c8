#include <algorithm>
#include <format>
#include <mutex>
#include <optional>
#include <tuple>

#include "base/log/log.h"
#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "fetch/sources/assets.h"
#include "fetch/sources/github_api.h"
#include "fetch/sources/sources.h"

namespace lockstep {
namespace {

// Returns the completely uploaded asset `name` of `release`, or null.
const Value* FindUploadedAsset(const Value& release, const std::string& name) {
  const Value::List& uploads = release["assets"].list();
  const auto found = std::ranges::find_if(uploads, [&](const Value& upload) {
    return upload["name"].text() == name &&
           (upload["state"].is_null() || upload["state"].text() == "uploaded");
  });
  return found == uploads.end() ? nullptr : &*found;
}

// Downloads the release assets of a GitHub repository.
class GitHubSource : public Source {
 public:
  GitHubSource(const YamlField& item, const EngineIdentity& identity)
      : identity_(identity),
        assets_(item, "asset", {"github", "api", "former-tag-prefixes"}, identity),
        former_prefixes_(item["former-tag-prefixes"].ReadStrings()),
        api_(item["github"].ReadString(), item["api"].ReadString()) {
    if (Split(item["github"].ReadString(), '/').size() != 2) {
      item["github"].AddError(
          std::format(R"("github" must name a repository, not "{}")", item["github"].ReadString()),
          "write github: OWNER/NAME");
    }
  }

  std::string kind() const override { return "github"; }
  std::string cache_key() const override { return assets_.cache_key(); }
  std::string endpoint() const override { return api_.base_url(); }

  std::vector<std::string> ListVersions(const MetadataStore& metadata) const override {
    const Value::List releases = api_.ListReleases(metadata);
    std::vector<std::string> versions;
    for (const Value& release : releases) {
      const auto version = GetReleaseVersion(release);
      if (version && !release["draft"].is_true() && !release["prerelease"].is_true())
        versions.push_back(*version);
    }
    const std::scoped_lock lock(mutex_);
    listed_releases_ = releases;
    return versions;
  }

  Digests GetPublishedDigests(const std::string& version, const MetadataStore& metadata) const override {
    const Value release = GetRelease(version, metadata);
    Digests digests;
    for (const std::string& platform : ListLockedPlatforms()) {
      std::string digest =
          GetAssetDigest(assets_.GetAsset(version, platform, release["tag_name"].text()), release);
      if (digest.starts_with("sha256:")) digests[platform] = std::move(digest);
    }
    return digests;
  }

  InstalledProgram Install(const FetchRequest& request, const MetadataStore& metadata) const override {
    if (auto installed = TryInstallWithoutApi(request)) return *std::move(installed);
    const Value release = GetRelease(request.version, metadata);
    const Asset asset = assets_.GetAsset(request.version, GetHostPlatform(), release["tag_name"].text());
    const Value* upload = FindUploadedAsset(release, asset.name);
    if (!upload) {
      std::vector<std::string> asset_names;
      for (const Value& other : release["assets"].list()) asset_names.push_back(other["name"].text());
      throw Error(std::format("release {} has no asset \"{}\"", release["tag_name"].text(), asset.name),
                  asset_names.empty() ? "" : TruncateMiddle(FormatSuggestion(asset.name, asset_names), 600));
    }
    const std::string published_digest =
        request.expected_digest.empty() ? GetAssetDigest(asset, release) : "";
    const bool has_digest = !request.expected_digest.empty() || !published_digest.empty();
    if (!has_digest && FindUploadedAsset(release, asset.checksums)) {
      throw Error(std::format("{} lists no SHA-256 or SHA-512 for {}", asset.checksums, asset.name));
    }
    const HttpRequest download = MakeDownloadRequest(asset, request);
    api_.DownloadAsset(*upload, download);
    // Without a digest, only the size can reveal a truncated or substituted download.
    const auto listed_size = (*upload)["size"].number();
    const uintmax_t size = std::filesystem::file_size(download.output_file);
    if (!has_digest && listed_size && *listed_size != static_cast<double>(size)) {
      throw Error(std::format("received {} bytes for {}, but the release lists {:.0f}", size, asset.name,
                              *listed_size),
                  "retry, and check your proxy");
    }
    return InstallDownload(asset, request, published_digest, kOrigin);
  }

 private:
  static constexpr const char* kOrigin = "downloaded from GitHub";

  // With a known digest, a public asset needs none of the API's metadata or quota. Returns std::nullopt if
  // the API is needed: for a private repository, a draft or a former tag prefix.
  std::optional<InstalledProgram> TryInstallWithoutApi(const FetchRequest& request) const {
    if (!request.is_pinned || request.expected_digest.empty()) return std::nullopt;
    const Asset asset = assets_.GetAsset(request.version, GetHostPlatform());
    const HttpRequest download = MakeDownloadRequest(asset, request);
    try {
      api_.DownloadPublicAsset(identity_.tag_prefix + request.version, asset.name, download);
      // A private server returns its login page with status 200, which is not a changed asset.
      ValidateNotErrorPage(download.output_file);
    } catch (const Error& error) {
      ThrowIfInterrupted();
      log::Debug("cannot download {} without the API: {}", asset.name, error.what());
      std::filesystem::remove(download.output_file);
      return std::nullopt;
    }
    return InstallDownload(asset, request, "", kOrigin);
  }

  // Returns std::nullopt if `release` is not one of this engine. Under an undeclared tag prefix, it must have
  // the engine's asset, because one repository can release several products.
  std::optional<std::string> GetReleaseVersion(const Value& release) const {
    const std::string& tag = release["tag_name"].text();
    const auto version = ParseReleaseTag(identity_, tag, former_prefixes_);
    if (!version) return std::nullopt;
    const std::string prefix = tag.substr(0, tag.size() - version->size());
    const auto has_asset = [&](const std::string& platform) {
      return FindUploadedAsset(release, assets_.GetAsset(*version, platform, tag).name) != nullptr;
    };
    const bool is_declared =
        prefix == identity_.tag_prefix || std::ranges::contains(former_prefixes_, prefix);
    return is_declared || std::ranges::any_of(ListLockedPlatforms(), has_asset) ? version : std::nullopt;
  }

  // Returns the release of `version` in `releases`, or null. A published release takes precedence over a
  // draft, which can have the same tag, and then the current tag prefix over another.
  Value SelectRelease(const Value::List& releases, const std::string& version) const {
    const auto get_rank = [&](const Value& release) {
      return std::tuple(release["draft"].is_true(),
                        release["tag_name"].text() != identity_.tag_prefix + version);
    };
    Value selected;
    for (const Value& release : releases) {
      if (GetReleaseVersion(release) == version &&
          (selected.is_null() || get_rank(release) < get_rank(selected)))
        selected = release;
    }
    return selected;
  }

  Value GetRelease(const std::string& version, const MetadataStore& metadata) const {
    {
      const std::scoped_lock lock(mutex_);
      if (Value release = SelectRelease(listed_releases_, version); !release.is_null()) return release;
    }
    const std::string tag = identity_.tag_prefix + version;
    if (Value release = api_.FindRelease(tag); !release.is_null()) return release;
    // A draft, or a release with another tag prefix, can be found only in the list of releases.
    if (Value release = SelectRelease(api_.ListReleases(metadata), version); !release.is_null())
      return release;
    throw Error(std::format("release {} does not exist", tag));
  }

  // Returns an empty string if `release` does not have `asset` or publishes no digest for it.
  std::string GetAssetDigest(const Asset& asset, const Value& release) const {
    const Value* upload = FindUploadedAsset(release, asset.name);
    if (!upload) return "";
    if (std::string digest = ToLower((*upload)["digest"].text()); digest.starts_with("sha256:"))
      return digest;
    const Value* checksums = FindUploadedAsset(release, asset.checksums);
    return checksums ? FindDigestInChecksums(api_.DownloadAsset(*checksums, {}), asset.name) : "";
  }

  EngineIdentity identity_;
  AssetTemplates assets_;
  std::vector<std::string> former_prefixes_;
  GitHubApi api_;
  mutable std::mutex mutex_;
  mutable Value::List listed_releases_;
};

}  // namespace

std::shared_ptr<Source> ReadGitHubSource(const YamlField& item, const EngineIdentity& identity) {
  return std::make_shared<GitHubSource>(item, identity);
}

}  // namespace lockstep
