#include "fetch/metadata_store.h"

#include "base/data/json.h"
#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/process/interrupt.h"
#include "fetch/cache_files.h"
#include "lockstep/error.h"

namespace lockstep {

fs::path MetadataStore::GetRecordPath(const std::string& key) const {
  return directory_ / (ComputeShortHash(key) + ".json");
}

std::optional<MetadataStore::Record> MetadataStore::LoadRecord(const std::string& key) const {
  Value value = LoadValue(key);
  if (value.is_null()) return std::nullopt;
  return Record{std::move(value), cache_files::GetAge(GetRecordPath(key))};
}

Value MetadataStore::LoadValue(const std::string& key) const {
  return cache_files::TryReadJson(GetRecordPath(key));
}

void MetadataStore::StoreRecord(const std::string& key, const Value& value) const {
  try {
    WriteFile(GetRecordPath(key), ToJson(value));
  } catch (const Error& error) {
    log::Debug("{}", error.what());
  }
}

void MetadataStore::UpdateRecord(const std::string& key,
                                 const std::function<Value(const Value&)>& update) const {
  try {
    const cache_files::EntryLock lock(GetRecordPath(key));
    while (!lock.TryLock()) SleepInterruptibly(std::chrono::milliseconds(2));
    StoreRecord(key, update(LoadValue(key)));
  } catch (const Error& error) {
    log::Debug("{}", error.what());
  }
}

void MetadataStore::Prune(std::chrono::seconds min_age) const {
  std::error_code ignored;
  for (const fs::path& path : cache_files::ListExpiredPaths(directory_, min_age)) fs::remove(path, ignored);
}

}  // namespace lockstep
