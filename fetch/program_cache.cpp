#include "fetch/program_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <format>
#include <ranges>

#include "base/data/json.h"
#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "fetch/cache_files.h"

namespace lockstep {
namespace {

constexpr std::string_view kManifestName = "receipt.json";

Value ReadManifest(const fs::path& entry) { return cache_files::TryReadJson(entry / kManifestName); }

uintmax_t ComputeTotalBytes(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  if (fs::is_regular_file(status)) {
    const uintmax_t size = fs::file_size(path, error);
    return error ? 0 : size;
  }
  uintmax_t total = 0;
  if (fs::is_directory(status)) {
    for (const fs::path& child : ListDirectory(path)) total += ComputeTotalBytes(child);
  }
  return total;
}

// Returns the installation directory in `entry` that `manifest` refers to.
fs::path GetInstallDirectory(const fs::path& entry, const Value& manifest) {
  return entry / SplitOnce(manifest["program"].text(), '/').first;
}

}  // namespace

// Retains only the manifest, the installation directory that it refers to, and those that are in use.
void ProgramCache::RemoveUnreferencedFiles(const fs::path& entry) const {
  const fs::path install_directory = GetInstallDirectory(entry, ReadManifest(entry));
  std::error_code ignored;
  for (const fs::path& child : ListDirectory(entry)) {
    if (child.filename() != kManifestName && child != install_directory)
      usage_locks_.RemoveIfUnused(child, [&] { fs::remove_all(child, ignored); });
  }
}

fs::path ProgramCache::GetEntryDirectory(const Key& key) const {
  const auto sanitize_name = [](const std::string& name) {
    return ReplaceAll(ReplaceAll(name, "/", "_"), "..", "_");
  };
  return directory_ / sanitize_name(key.engine) / sanitize_name(key.version) / ComputeShortHash(key.identity);
}

std::optional<InstalledProgram> ProgramCache::Find(const Key& key) const {
  const fs::path entry = GetEntryDirectory(key);
  const Value manifest = ReadManifest(entry);
  if (manifest.is_null()) return std::nullopt;
  usage_locks_.MarkInUse(GetInstallDirectory(entry, manifest));
  const fs::path program = entry / manifest["program"].text();
  if (!IsFile(program) || access(program.c_str(), X_OK) != 0) return std::nullopt;
  // Restoring a cache in CI changes every fingerprint, so a changed one only triggers a digest check.
  if (const std::string fingerprint = GetFileFingerprint(program); fingerprint != manifest["stamp"].text()) {
    const std::string verified_key = "verified " + fingerprint + manifest["sha256"].text();
    if (!metadata_.LoadRecord(verified_key) && ComputeFileSha256(program) != manifest["sha256"].text())
      return std::nullopt;
    metadata_.StoreRecord(verified_key, true);
  }
  // The manifest's modification time records the last use, for Prune.
  utimensat(AT_FDCWD, (entry / kManifestName).c_str(), nullptr, 0);
  return InstalledProgram{program, manifest["digest"].text(), manifest["origin"].text()};
}

InstalledProgram ProgramCache::GetOrInstall(const Key& key, const Validator& is_valid,
                                            const Installer& install) const {
  if (auto cached = Find(key); cached && is_valid(*cached)) return *cached;
  const fs::path entry = GetEntryDirectory(key);
  const cache_files::EntryLock lock(entry);
  if (!lock.TryLock()) {
    const log::ProgressScope progress(
        std::format("waiting for another install of {} {}", key.engine, key.version));
    while (!lock.TryLock()) SleepInterruptibly(std::chrono::milliseconds(20));
  }
  if (auto cached = Find(key); cached && is_valid(*cached)) return *cached;

  // Files are installed at their final path, because package managers embed it in them. The directory name
  // is unique, because a tool started by a killed run may still be writing to the previous directory.
  cache_files::WriteCacheTag(directory_);
  TemporaryDirectory install_directory(entry);
  cache_files::InheritParentMode(install_directory.path());
  usage_locks_.MarkInUse(install_directory.path());
  InstalledProgram installed = install(install_directory.path());
  if (auto cached = Find(key); cached && is_valid(*cached)) return *cached;
  WriteFile(entry / kManifestName,
            ToJson(Value::Map{{"program", installed.program.lexically_relative(entry).string()},
                              {"digest", installed.digest},
                              {"origin", installed.origin},
                              {"stamp", GetFileFingerprint(installed.program)},
                              {"sha256", ComputeFileSha256(installed.program)}}));
  install_directory.Keep();
  RemoveUnreferencedFiles(entry);
  return installed;
}

void ProgramCache::Invalidate(const fs::path& program) const {
  if (!IsWithin(program, directory_)) return;
  // An entry is ENGINE/VERSION/HASH.
  fs::path entry = directory_;
  for (const fs::path& component : program.lexically_relative(directory_) | std::views::take(3))
    entry /= component;
  std::error_code ignored;
  fs::remove(entry / kManifestName, ignored);
}

std::vector<ProgramCache::EntryInfo> ProgramCache::ListEntries() const {
  std::vector<EntryInfo> entries;
  for (const fs::path& engine : ListDirectory(directory_)) {
    for (const fs::path& version : ListDirectory(engine)) {
      for (const fs::path& entry : ListDirectory(version)) {
        if (!cache_files::IsManagedPath(entry) || ListDirectory(entry).empty()) continue;
        entries.push_back({engine.filename(), version.filename(), ReadManifest(entry)["origin"].text(), entry,
                           ComputeTotalBytes(entry), cache_files::GetAge(entry / kManifestName)});
      }
    }
  }
  return entries;
}

std::vector<ProgramCache::EntryInfo> ProgramCache::Prune(std::chrono::seconds min_idle_time) const {
  std::vector<EntryInfo> removed;
  std::error_code ignored;
  for (const EntryInfo& entry : ListEntries()) {
    const cache_files::EntryLock lock(entry.directory);
    if (!lock.TryLock()) continue;
    const fs::path manifest_file = entry.directory / kManifestName;
    if (cache_files::GetAge(manifest_file) >= min_idle_time) {
      usage_locks_.RemoveIfUnused(GetInstallDirectory(entry.directory, ReadManifest(entry.directory)), [&] {
        fs::remove(manifest_file, ignored);
        RemoveUnreferencedFiles(entry.directory);
      });
    }
    RemoveUnreferencedFiles(entry.directory);
    if (ListDirectory(entry.directory).empty()) removed.push_back(entry);
  }
  return removed;
}

}  // namespace lockstep
