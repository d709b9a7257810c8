#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/data/version.h"
#include "fetch/http.h"
#include "fetch/release_template.h"

namespace lockstep {

/// The downloadable file of one release for one platform.
struct Asset {
  /// The asset name, or the URL for a `url` source.
  std::string name;
  /// The name or URL of the checksum file. Empty if there is none.
  std::string checksums;
  /// The path of the program inside the file, if it is an archive.
  std::string path;

  /// Returns the last path component of `name`, or "download" if it is empty.
  std::string GetFileName() const;
};

/// The templates that name a download source's files for each version and platform.
class AssetTemplates {
 public:
  /// Parses the source `item`, in which `name_key` is the key of the name template. `extra_keys` are allowed
  /// in addition to the keys of all download sources. Errors are added to the item's document.
  AssetTemplates(const YamlField& item, const std::string& name_key, std::vector<std::string> extra_keys,
                 EngineIdentity identity);

  /// An empty `tag` means the engine's tag prefix followed by `version`.
  Asset GetAsset(const std::string& version, const std::string& platform, const std::string& tag = "") const;

  /// Changes whenever the templates do.
  const std::string& cache_key() const { return cache_key_; }

 private:
  struct Layout {
    std::optional<VersionRange> versions;
    /// Empty if the layout applies to every platform.
    std::vector<std::string> platforms;
    Template name;
    Template checksums;
    Template path;
    /// Maps values of {os} and {arch} to the publisher's names for them.
    std::map<std::string, std::string> platform_aliases;
  };

  static Layout ReadLayout(const YamlField& item, const std::string& name_key, Layout layout);

  EngineIdentity identity_;
  std::string cache_key_;
  // The overrides, followed by the default layout.
  std::vector<Layout> layouts_;
};

/// Returns the platforms for which a lock file records digests.
std::vector<std::string> ListLockedPlatforms();

/// Returns "sha256:HEX", or else "sha512:HEX", for `file_name` from `text`, the content of a checksum file in
/// GNU or BSD format. Returns an empty string if neither is listed.
std::string FindDigestInChecksums(const std::string& text, const std::string& file_name);

/// Returns a request, without a URL, that downloads `asset` into `request.directory`.
HttpRequest MakeDownloadRequest(const Asset& asset, const FetchRequest& request);

/// Throws Error if `file` is empty, a login page or an error message, all of which can have status 200.
void ValidateNotErrorPage(const std::filesystem::path& file);

/// Verifies the downloaded `asset` against `request.expected_digest`, or else `published_digest`, and
/// unpacks it if it is an archive or compressed. Logs a warning if both are empty. Throws
/// DigestMismatchError, or Error if the download contains no program.
InstalledProgram InstallDownload(const Asset& asset, const FetchRequest& request,
                                 const std::string& published_digest, std::string origin);

}  // namespace lockstep
