#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/io/digest.h"
#include "fetch/metadata_store.h"
#include "harness/run/once_map.h"
#include "lockstep/result.h"

namespace lockstep {

/// The outcomes of earlier runs in one root directory, for --reuse. Thread-safe, except for Save.
class OutcomeCache {
 public:
  OutcomeCache(MetadataStore store, const std::filesystem::path& root);

  /// Returns a digest of the identity of `runner`, `input` and the content of its files. Returns an empty
  /// string if `runner` does not support reuse or a file is unreadable.
  std::string ComputeKey(const Input& input, Runner& runner);

  /// Returns the attempt stored under `key`, or std::nullopt if there is none or it is malformed.
  std::optional<Attempt> LoadAttempt(const std::string& key);

  /// Stores `attempt` under `key` if it has a result or an engine error. Does nothing if `runner` considers
  /// `input` volatile, or if an input file changed after `key` was computed.
  void StoreAttempt(const std::string& key, const Input& input, Runner& runner, const Attempt& attempt);

  /// Writes the entries to the metadata store, if any was added.
  void Save() const;

 private:
  struct Entry {
    Value record;
    bool is_used = false;
  };

  MetadataStore store_;
  std::string record_key_;
  OnceMap<const Runner*, std::string> identities_;
  FileDigestCache file_digests_;

  // Guards the members below.
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  bool is_modified_ = false;
};

}  // namespace lockstep
