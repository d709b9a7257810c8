#include "fetch/catalog.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "base/data/version.h"
#include "base/log/log.h"
#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "fetch/http.h"

namespace lockstep {
namespace {

std::string FormatSourceError(const std::string& source_name, const Error& error) {
  return "\n" + Indent(source_name + ": " + error.what(), "  ");
}

// Returns the distinct stable versions in `versions`, newest first and without a prefix.
std::vector<std::string> SortStableVersions(std::vector<std::string> versions) {
  std::erase_if(versions, [](const std::string& text) {
    const auto version = Version::Parse(text);
    return !version || !version->is_stable();
  });
  for (std::string& version : versions) version = StripVersionPrefix(version);
  // Of "1.2" and "1.2.0", the latter is retained, whatever the order of the source.
  std::ranges::sort(versions, std::greater());
  std::ranges::stable_sort(versions, std::greater(), Version::Parse);
  versions.erase(std::ranges::unique(versions, {}, Version::Parse).begin(), versions.end());
  return versions;
}

bool PassesVerifier(const Catalog::ProgramVerifier& verify, const InstalledProgram& cached) {
  try {
    if (verify) verify(cached.program);
    return true;
  } catch (const Error& error) {
    ThrowIfInterrupted();
    log::Info("ignoring a cached program: {}", error.what());
    return false;
  }
}

}  // namespace

Catalog::Catalog(EngineIdentity identity, const Sources& sources, FetchOptions options,
                 std::shared_ptr<Pins> pins)
    : identity_(std::move(identity)), options_(std::move(options)), pins_(std::move(pins)) {
  std::map<std::string, int> count_by_kind;
  for (const auto& source : sources) {
    const int count = ++count_by_kind[source->kind()];
    sources_.push_back({count == 1 ? source->kind() : std::format("{}-{}", source->kind(), count), source});
  }
}

std::string Catalog::FormatLabel(const std::string& version) const {
  return identity_.tag_prefix == "v" ? "v" + version : version;
}

std::vector<std::string> Catalog::GetCachedOrQueryVersions(
    const std::string& key_prefix, const std::function<std::vector<std::string>()>& query) const {
  std::string key = key_prefix + identity_.engine;
  std::string endpoints;
  for (const NamedSource& named : sources_) {
    key += named.source->cache_key();
    endpoints += named.source->endpoint();
  }
  return options_.GetCachedOrQuery(key, "the list of releases", endpoints, query).texts();
}

std::vector<std::string> Catalog::ListVersions() {
  const std::scoped_lock lock(mutex_);
  if (!versions_) {
    try {
      versions_ = GetCachedOrQueryVersions("versions of ", [this] { return QueryVersions(); });
    } catch (const Error& error) {
      versions_ = std::unexpected(error);
      throw;
    }
  }
  if (!versions_->has_value()) throw Error(versions_->error());
  return versions_->value();
}

std::vector<std::string> Catalog::ListReachableVersions() {
  try {
    return ListVersions();
  } catch (const Error&) {
    const std::scoped_lock lock(mutex_);
    if (pins_->is_recording() || !(unreachable_index_ || options_.offline)) throw;
    std::vector<std::string> versions =
        GetCachedOrQueryVersions("reachable versions of ", [this] { return QueryReachableVersions(); });
    if (versions.empty()) throw;
    log::Warning(
        "the first source of {} cannot list its releases, so version ranges use a partial list of {} "
        "(newest: {})",
        identity_.engine, FormatCount(versions.size(), "release"), FormatLabel(versions.front()));
    return versions;
  }
}

std::vector<std::string> Catalog::QueryVersions() {
  std::string errors;
  for (const auto& [index, named] : std::views::enumerate(sources_)) {
    try {
      std::vector<std::string> versions =
          SortStableVersions(named.source->ListVersions(options_.cache.metadata));
      if (!versions.empty()) return versions;
      errors += FormatSourceError(named.name, Error("the source has no stable release"));
    } catch (const Error& error) {
      ThrowIfInterrupted();
      errors += FormatSourceError(named.name, error);
      const auto* partial = dynamic_cast<const PartialListError*>(&error);
      if (partial) partial_versions_ = partial->versions();
      if (partial || dynamic_cast<const ConnectionError*>(&error)) unreachable_index_ = index;
      if (named.source->can_list_versions()) break;
    }
  }
  throw Error(std::format("cannot list the releases of {}{}", identity_.engine, errors),
              sources_.empty() ? "add `sources:` to the profile"
                               : "specify exact versions with --runner, or set `sources:` in lockstep.yaml");
}

std::vector<std::string> Catalog::QueryReachableVersions() const {
  std::vector<std::string> versions = partial_versions_;
  for (const auto& [name, source] : sources_ | std::views::drop(unreachable_index_.value_or(0) + 1)) {
    try {
      if (source->can_list_versions()) versions.append_range(source->ListVersions(options_.cache.metadata));
    } catch (const PartialListError& error) {
      versions.append_range(error.versions());
    } catch (const Error& error) {
      ThrowIfInterrupted();
      log::Info("source {} cannot list the releases of {}: {}", name, identity_.engine, error.what());
    }
  }
  return SortStableVersions(std::move(versions));
}

// Returns the pinned digests by source name. While a lock file is being written, adds the published ones.
std::map<std::string, Digests> Catalog::GetExpectedDigests(const std::string& version) const {
  std::map<std::string, Digests> digests = pins_->GetDigests(FormatLabel(version));
  digests.erase(Pins::kLibrary);
  if (!pins_->is_recording() || options_.offline) return digests;
  for (const auto& [name, source] : sources_) {
    if (!GetHostDigest(digests[name]).empty()) continue;
    try {
      digests[name].merge(source->GetPublishedDigests(version, options_.cache.metadata));
      pins_->Record(FormatLabel(version), name, digests[name]);
    } catch (const TransientServerError&) {
      throw;  // The lock file would otherwise exclude this source permanently.
    } catch (const Error& error) {
      ThrowIfInterrupted();
      log::Debug("source {} has no digest for {}: {}", name, FormatLabel(version), error.what());
    }
  }
  return digests;
}

std::vector<Catalog::Candidate> Catalog::ListCandidates(const std::string& version) const {
  const std::string label = FormatLabel(version);
  std::map<std::string, Digests> expected = GetExpectedDigests(version);
  // Falling back to a source without a pinned digest would bypass the lock file.
  const bool requires_pin = !expected.empty() && !pins_->is_recording();
  std::vector<Candidate> candidates;
  for (const NamedSource& named : sources_) {
    const std::string digest = GetHostDigest(expected[named.name]);
    const FetchRequest request{.version = version,
                               .expected_digest = digest,
                               .is_pinned = digest == GetHostDigest(pins_->GetDigests(label)[named.name])};
    const ProgramCache::Key key{identity_.engine, label, named.source->cache_key() + GetHostPlatform()};
    candidates.push_back({named, key, request, !requires_pin || !digest.empty(),
                          pins_->is_recording() && !options_.offline && digest.empty()});
  }
  return candidates;
}

void Catalog::RecordDigest(const Candidate& candidate, const InstalledProgram& installed) const {
  const std::string platform = candidate.source->builds_from_source() ? kEveryPlatform : GetHostPlatform();
  pins_->Record(candidate.key.version, candidate.name, {{platform, installed.digest}});
}

InstalledProgram Catalog::InstallCandidate(const Candidate& candidate, const ProgramVerifier& verify) const {
  if (!candidate.is_allowed) {
    throw Error("lockstep.lock has no digest from this source for " + GetHostPlatform(),
                "run `lockstep lock` on this platform");
  }
  FetchRequest request = candidate.request;
  std::optional<std::string> installed_digest;
  const auto is_valid = [&](const InstalledProgram& cached) {
    return (candidate.needs_reinstall ? cached.digest == installed_digest
                                      : request.MatchesDigest(cached.digest)) &&
           PassesVerifier(verify, cached);
  };
  const auto install_release = [&](const std::filesystem::path& directory) {
    request.directory = directory;
    InstalledProgram release = candidate.source->Install(request, options_.cache.metadata);
    if (verify) verify(release.program);
    installed_digest = release.digest;
    return release;
  };
  InstalledProgram installed = options_.cache.programs.GetOrInstall(candidate.key, is_valid, install_release);
  RecordDigest(candidate, installed);
  return installed;
}

InstalledProgram Catalog::Install(const std::string& version, const ProgramVerifier& verify) {
  const std::string release = identity_.engine + " " + FormatLabel(version);
  const std::vector<Candidate> candidates = ListCandidates(version);

  // A cached program from any source is preferred, so that a run with a warm cache makes no request.
  for (const Candidate& candidate : candidates) {
    if (!candidate.is_allowed) continue;
    const auto cached = options_.cache.programs.Find(candidate.key);
    // A refresh retries a preferred source instead of using the cached program of a later one.
    if (!cached && options_.refresh && !options_.offline) break;
    if (!cached) continue;
    if (options_.offline) candidate.request.VerifyDigest("the cached " + release, cached->digest);
    if (candidate.needs_reinstall || !candidate.request.MatchesDigest(cached->digest)) break;
    if (!PassesVerifier(verify, *cached)) continue;
    RecordDigest(candidate, *cached);
    return *cached;
  }
  options_.RequireNetwork(release);

  std::string errors;
  for (const Candidate& candidate : candidates) {
    try {
      return InstallCandidate(candidate, verify);
    } catch (const DigestMismatchError&) {
      throw;
    } catch (const Error& error) {
      ThrowIfInterrupted();
      log::Info("cannot install {} from source {}: {}", release, candidate.name,
                SplitOnce(error.what(), '\n').first);
      errors += FormatSourceError(candidate.name, error);
    }
  }
  throw Error(std::format("no source has {}{}", release, errors),
              sources_.empty() ? "add `sources:` to the profile, or specify a binary with --runner" : "");
}

}  // namespace lockstep
