#pragma once

#include <expected>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "fetch/fetch_options.h"
#include "fetch/pins.h"
#include "fetch/source.h"

namespace lockstep {

/// Lists and installs the releases of one engine, using the cache, the lock file and the engine's sources in
/// order of preference. Versions have no tag prefix. Thread-safe.
class Catalog {
 public:
  Catalog(EngineIdentity identity, const Sources& sources, FetchOptions options, std::shared_ptr<Pins> pins);

  /// Throws Error if the program at the given path cannot run on this machine.
  using ProgramVerifier = std::function<void(const std::filesystem::path&)>;

  /// Returns all stable releases, newest first, from the first source that has a list of releases. Throws
  /// Error if that source fails: a later source can lag, which would change the meaning of `stable`.
  std::vector<std::string> ListVersions();

  /// Like ListVersions, but if that source is unreachable or its list is partial, logs a warning and returns
  /// the releases that are known to it or a later source. Does not do so while a lock file is written.
  std::vector<std::string> ListReachableVersions();

  /// Returns `version` from the cache, or installs it from the first source whose program passes `verify`,
  /// which can be empty. Throws Error, with each source's message, if there is none, and DigestMismatchError
  /// without trying further sources.
  InstalledProgram Install(const std::string& version, const ProgramVerifier& verify = {});

  /// Returns `version` for display: "v1.3.3" if the engine's tag prefix is "v", otherwise "1.3.3".
  std::string FormatLabel(const std::string& version) const;

 private:
  struct NamedSource {
    /// The source's name in the lock file.
    std::string name;
    std::shared_ptr<const Source> source;
  };

  /// One version from one source.
  struct Candidate : NamedSource {
    ProgramCache::Key key;
    /// Has no directory yet.
    FetchRequest request;
    /// False if the lock file pins the version, but not from this source.
    bool is_allowed;
    /// Whether a cached program must be compared with a new installation, because its digest is about to be
    /// pinned, and no published digest shows whether the release was replaced.
    bool needs_reinstall;
  };

  std::vector<std::string> GetCachedOrQueryVersions(
      const std::string& key_prefix, const std::function<std::vector<std::string>()>& query) const;
  std::vector<std::string> QueryVersions();
  std::vector<std::string> QueryReachableVersions() const;
  std::map<std::string, Digests> GetExpectedDigests(const std::string& version) const;
  std::vector<Candidate> ListCandidates(const std::string& version) const;
  InstalledProgram InstallCandidate(const Candidate& candidate, const ProgramVerifier& verify) const;
  void RecordDigest(const Candidate& candidate, const InstalledProgram& installed) const;

  EngineIdentity identity_;
  std::vector<NamedSource> sources_;
  FetchOptions options_;
  std::shared_ptr<Pins> pins_;

  // The sources are queried once, so that `stable` and `eol` are selected from the same list.
  std::mutex mutex_;
  std::optional<std::expected<std::vector<std::string>, Error>> versions_;
  // The index of the source that was unreachable or had a partial list, and the versions that it did list.
  std::optional<size_t> unreachable_index_;
  std::vector<std::string> partial_versions_;
};

}  // namespace lockstep
