#include "harness/run/outcome_cache.h"

#include "base/data/json.h"
#include "base/data/tagged_value.h"
#include "base/try_invoke.h"
#include "lockstep/run.h"
#include "model/redaction.h"
#include "runners/protocol.h"

namespace lockstep {
namespace {

// Entries that the last run did not use, such as those of another branch, are retained up to this count.
constexpr size_t kMaxUnusedEntries = 5000;

}  // namespace

// The key includes lockstep's version, because another version may parse the same output differently.
OutcomeCache::OutcomeCache(MetadataStore store, const std::filesystem::path& root)
    : store_(std::move(store)), record_key_("outcomes of " + LockstepVersion() + " in " + root.string()) {
  Value records = store_.LoadValue(record_key_);
  if (auto* map = records.As<Value::Map>()) {
    for (auto& [key, record] : *map) entries_[key].record = std::move(record);
  }
}

std::string OutcomeCache::ComputeKey(const Input& input, Runner& runner) {
  const auto compute_key = [&]() -> std::string {
    const std::string& identity = identities_.GetOrCompute(&runner, [&] { return runner.Identity(); });
    if (identity.empty()) return "";
    std::string text = identity + ToFlowYaml(input.folder) + ToFlowYaml(input.fields);
    for (const std::string& file : input.files) text += file_digests_.GetDigest(file);
    return ComputeSha256(text);
  };
  return TryInvoke(compute_key).value_or("");
}

std::optional<Attempt> OutcomeCache::LoadAttempt(const std::string& key) {
  std::unique_lock lock(mutex_);
  const auto entry = entries_.find(key);
  if (entry == entries_.end()) return std::nullopt;
  entry->second.is_used = true;
  const Value record = entry->second.record;
  lock.unlock();

  auto attempt = TryInvoke([&] {
    Outcome outcome = protocol::DecodeReply(record["reply"].text(), 0);
    outcome.output = DecodeTags(record["output"]).text();
    outcome.command = DecodeTags(record["command"]).text();
    outcome.vacuous_cause = record["vacuous"].text();
    outcome.unread_evidence = record["unread_evidence"].text();
    return Attempt{std::move(outcome), record["seconds"].number().value_or(0), Attempt::Origin::kReused};
  });
  if (!attempt) return std::nullopt;
  return *std::move(attempt);
}

void OutcomeCache::StoreAttempt(const std::string& key, const Input& input, Runner& runner,
                                const Attempt& attempt) {
  const Outcome& outcome = attempt.outcome;
  if (!outcome.is_answer() && outcome.kind != Outcome::Kind::kRefusal) return;
  if (!TryInvoke([&] { return runner.IsRepeatable(input); }).value_or(false)) return;
  if (ComputeKey(input, runner) != key) return;
  Outcome stored = outcome;
  if (RedactOutcome(stored)) return;
  stored.trace.clear();
  Value record = Value::Map{{"output", EncodeTags(stored.output)},
                            {"command", EncodeTags(stored.command)},
                            {"seconds", attempt.seconds}};
  if (!stored.vacuous_cause.empty()) record.Set("vacuous", stored.vacuous_cause);
  if (!stored.unread_evidence.empty()) record.Set("unread_evidence", stored.unread_evidence);
  record.Set("reply", protocol::EncodeReply(0, std::move(stored)));
  const std::scoped_lock lock(mutex_);
  entries_[key] = {.record = std::move(record), .is_used = true};
  is_modified_ = true;
}

void OutcomeCache::Save() const {
  if (!is_modified_) return;
  Value::Map records;
  size_t unused_count = 0;
  for (const auto& [key, entry] : entries_) {
    if (!entry.is_used) ++unused_count;
    if (entry.is_used || unused_count <= kMaxUnusedEntries) records.emplace_back(key, entry.record);
  }
  store_.StoreRecord(record_key_, std::move(records));
}

}  // namespace lockstep
