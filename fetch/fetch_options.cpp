#include "fetch/fetch_options.h"

#include "base/io/digest.h"
#include "lockstep/error.h"

namespace lockstep {

Value FetchOptions::GetCachedOrQuery(const std::string& key, const std::string& description,
                                     const std::string& endpoint, const std::function<Value()>& query) const {
  // An endpoint's URL can contain a password, so only its hash is stored.
  const std::string endpoint_hash = ComputeShortHash(endpoint);
  if (const auto record = cache.metadata.LoadRecord(key)) {
    const bool is_fresh = record->age < kMetadataTtl && record->value["endpoint"].text() == endpoint_hash;
    if (offline || (is_fresh && !refresh)) return record->value["answer"];
  }
  RequireNetwork(description);
  Value result = query();
  cache.metadata.StoreRecord(key, Value::Map{{"endpoint", endpoint_hash}, {"answer", result}});
  return result;
}

void FetchOptions::RequireNetwork(const std::string& description) const {
  if (offline)
    throw Error(description + " is not in the cache, and this run is offline", "run once without --offline");
}

}  // namespace lockstep
