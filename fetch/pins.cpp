#include "fetch/pins.h"

#include "base/log/log.h"

namespace lockstep {

std::optional<std::vector<std::string>> Pins::FindVersions(const std::string& spec) const {
  const auto pinned = locked_.runners.find(spec);
  return pinned == locked_.runners.end() ? std::nullopt : std::optional(pinned->second);
}

std::vector<std::string> Pins::GetOrResolveVersions(
    const std::string& spec, const std::function<std::vector<std::string>()>& resolve) {
  const auto pinned = FindVersions(spec);
  if (!pinned) WarnUnpinned(spec);
  std::vector<std::string> versions = pinned ? *pinned : resolve();
  const std::scoped_lock lock(mutex_);
  used_.runners[spec] = versions;
  return versions;
}

std::map<std::string, Digests> Pins::GetDigests(const std::string& version) const {
  const auto pinned = locked_.versions.find(version);
  return pinned == locked_.versions.end() ? std::map<std::string, Digests>{} : pinned->second;
}

void Pins::Record(const std::string& version, const std::string& source, const Digests& digests) {
  const std::map<std::string, Digests> pinned = GetDigests(version);
  if (!pinned.contains(source)) {
    // Without --warm, `lockstep lock` builds no library of a release, and therefore pins none.
    const bool is_library = source == kLibrary;
    WarnUnpinned(is_library ? "the library of " + version : version, is_library ? " --warm" : "");
  }
  const std::scoped_lock lock(mutex_);
  auto& sources = used_.versions.try_emplace(version, pinned).first->second;
  if (!digests.empty()) sources[source].insert(digests.begin(), digests.end());
}

EnginePins Pins::GetUsedPins() const {
  const std::scoped_lock lock(mutex_);
  return used_;
}

void Pins::WarnUnpinned(const std::string& name, const std::string& lock_flags) const {
  if (mode_ == Mode::kEnforce)
    log::Warning("lockstep.lock does not pin {}; run `lockstep lock{}` with the same runners to add it", name,
                 lock_flags);
}

}  // namespace lockstep
