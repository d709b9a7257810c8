#include <format>

#include "base/log/log.h"
#include "base/text/redactor.h"
#include "fetch/sources/assets.h"
#include "fetch/sources/sources.h"

namespace lockstep {
namespace {

std::string FetchUrl(const HttpRequest& request) {
  HttpResponse response = HttpGet(request);
  if (response.status == 200) return std::move(response.body);
  const std::string message = std::format("{} returned HTTP {}", RedactUrl(request.url), response.status);
  if (response.IsTransientFailure()) throw TransientServerError(message);
  throw Error(message);
}

// Returns an empty string if the source has no checksum files.
std::string FetchPublishedDigest(const Asset& asset) {
  if (asset.checksums.empty()) return "";
  std::string digest = FindDigestInChecksums(FetchUrl({.url = asset.checksums}), asset.GetFileName());
  if (digest.empty())
    throw Error(std::format("{} lists no SHA-256 or SHA-512 for {}", RedactUrl(asset.checksums),
                            asset.GetFileName()));
  return digest;
}

// Downloads releases from a URL template, such as that of a mirror.
class UrlSource : public Source {
 public:
  UrlSource(const YamlField& item, const EngineIdentity& identity)
      : assets_(item, "url", {"versions"}, identity), versions_(item["versions"].ReadStrings()) {
    for (std::string& version : versions_) version = ParseReleaseTag(identity, version).value_or(version);
  }

  std::string kind() const override { return "url"; }
  std::string cache_key() const override { return assets_.cache_key(); }
  bool can_list_versions() const override { return !versions_.empty(); }

  std::vector<std::string> ListVersions(const MetadataStore& /*metadata*/) const override {
    if (versions_.empty()) throw Error("a `url` source cannot list versions", "add `versions: [...]` to it");
    return versions_;
  }

  Digests GetPublishedDigests(const std::string& version, const MetadataStore& /*metadata*/) const override {
    Digests digests;
    for (const std::string& platform : ListLockedPlatforms()) {
      try {
        if (std::string digest = FetchPublishedDigest(assets_.GetAsset(version, platform));
            digest.starts_with("sha256:"))
          digests[platform] = digest;
      } catch (const ConnectionError&) {
        throw;
      } catch (const TransientServerError&) {
        throw;
      } catch (const Error& error) {
        log::Debug("no digest for {}: {}", platform, error.what());
      }
    }
    return digests;
  }

  InstalledProgram Install(const FetchRequest& request, const MetadataStore& /*metadata*/) const override {
    const Asset asset = assets_.GetAsset(request.version, GetHostPlatform());
    const std::string published_digest = request.expected_digest.empty() ? FetchPublishedDigest(asset) : "";
    HttpRequest download = MakeDownloadRequest(asset, request);
    download.url = asset.name;
    FetchUrl(download);
    return InstallDownload(asset, request, published_digest, "downloaded from " + RedactUrl(asset.name));
  }

 private:
  AssetTemplates assets_;
  std::vector<std::string> versions_;
};

}  // namespace

std::shared_ptr<Source> ReadUrlSource(const YamlField& item, const EngineIdentity& identity) {
  return std::make_shared<UrlSource>(item, identity);
}

}  // namespace lockstep
