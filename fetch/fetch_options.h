#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "fetch/cache.h"

namespace lockstep {

/// How long a cached list of releases or a resolved branch is used without querying again.
inline constexpr std::chrono::minutes kMetadataTtl{10};

/// The cache, and the policy for network access.
struct FetchOptions {
  Cache cache{Cache::GetDefaultDirectory()};
  /// Use only the cache, regardless of the age of its records.
  bool offline = false;
  /// Query again, regardless of the age of the cached records.
  bool refresh = false;

  /// Returns the value cached under `key` if it is usable, otherwise calls `query` and caches its result. A
  /// value from an endpoint other than `endpoint` is used only offline. Throws if `query` or
  /// RequireNetwork(`description`) does.
  Value GetCachedOrQuery(const std::string& key, const std::string& description, const std::string& endpoint,
                         const std::function<Value()>& query) const;

  /// Throws Error if `offline` is set. `description` names the item that is missing from the cache.
  void RequireNetwork(const std::string& description) const;
};

}  // namespace lockstep
