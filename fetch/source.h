#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "fetch/lock_file.h"
#include "fetch/metadata_store.h"
#include "fetch/program_cache.h"
#include "lockstep/error.h"

namespace lockstep {

/// A download does not match its published or pinned digest. Unlike for any other Error, no further source is
/// tried, and the run fails even for a default runner.
class DigestMismatchError : public Error {
 public:
  using Error::Error;
};

/// A source can list only some of its versions.
class PartialListError : public Error {
 public:
  PartialListError(const Error& cause, const std::vector<std::string>& versions)
      : Error(cause), versions_(std::make_shared<const std::vector<std::string>>(versions)) {}

  const std::vector<std::string>& versions() const { return *versions_; }

 private:
  std::shared_ptr<const std::vector<std::string>> versions_;
};

/// A request to install one release.
struct FetchRequest {
  /// Without the tag prefix: "1.3.3".
  std::string version;
  /// A new, empty directory in the cache.
  std::filesystem::path directory;
  /// Empty if any digest is acceptable.
  std::string expected_digest;
  /// Whether `expected_digest` is from the lock file, as opposed to the publisher.
  bool is_pinned = true;

  bool MatchesDigest(const std::string& digest) const {
    return expected_digest.empty() || digest == expected_digest;
  }

  /// Throws DigestMismatchError, naming `artifact`, unless `digest` matches.
  void VerifyDigest(const std::string& artifact, const std::string& digest) const;
};

/// The properties of an engine that its sources need.
struct EngineIdentity {
  std::string engine;
  /// The text before the version in a tag, such as "v" or "tool-".
  std::string tag_prefix;
  /// The directory that the profile's relative paths are resolved against. Can be empty for a built-in one.
  std::filesystem::path directory;
};

/// A provider of an engine's releases. Thread-safe. Every method throws Error on failure, and can use its
/// `metadata` parameter to cache responses.
class Source {
 public:
  virtual ~Source() = default;

  /// "github", "url", "go", "conda" or "command".
  virtual std::string kind() const = 0;

  /// A string that differs between two sources whenever their programs can differ.
  virtual std::string cache_key() const = 0;

  /// Whether the digests are those of source code, and therefore the same on every platform.
  virtual bool builds_from_source() const { return false; }

  /// The server that ListVersions queries, if the environment can change it.
  virtual std::string endpoint() const { return ""; }

  /// False if the source installs only exact versions, and ListVersions always throws.
  virtual bool can_list_versions() const { return true; }

  /// Returns the published versions in any order, except those marked as drafts or pre-releases. Throws
  /// PartialListError if only some are known.
  virtual std::vector<std::string> ListVersions(const MetadataStore& metadata) const = 0;

  /// Returns the digests of `version` that are available without installing it, for a lock file.
  virtual Digests GetPublishedDigests(const std::string& version, const MetadataStore& metadata) const = 0;

  /// Installs a release into `request.directory`. A download is verified before it is extracted, built or
  /// executed.
  virtual InstalledProgram Install(const FetchRequest& request, const MetadataStore& metadata) const = 0;
};

using Sources = std::vector<std::shared_ptr<const Source>>;

/// Makes the file at `relative_path` in `directory` executable and returns its path. Throws Error if it is
/// missing or outside `directory`.
std::filesystem::path PrepareExecutable(const std::filesystem::path& directory,
                                        const std::string& relative_path);

}  // namespace lockstep
