#include "harness/run/duration_history.h"

#include <algorithm>

namespace lockstep {
namespace {

// Faster cases stay in suite order, so that rows, which are reported in that order, appear continuously.
constexpr double kMinRecordedSeconds = 0.03;
constexpr size_t kMaxRecordedCases = 2000;

}  // namespace

DurationHistory::DurationHistory(MetadataStore store, const std::filesystem::path& root)
    : store_(std::move(store)), record_key_("times in " + root.string()) {
  const Value record = store_.LoadValue(record_key_);
  for (const auto& [id, seconds] : record.map()) seconds_by_case_[id] = seconds.number().value_or(0);
}

double DurationHistory::GetSeconds(const Case& test) const {
  const auto found = seconds_by_case_.find(test.id());
  return found == seconds_by_case_.end() ? 0 : found->second;
}

void DurationHistory::Update(const RunResult& run) {
  bool is_modified = false;
  for (const CaseResult& row : run.cases) {
    double current = 0;
    for (const Cell& cell : row.cells)
      current = std::max(current, cell.attempts.empty() ? 0 : cell.attempts.back().seconds);
    const double previous = empty() ? 0 : GetSeconds(*row.test);
    const auto [shorter, longer] = std::minmax(current, previous);
    if (longer < kMinRecordedSeconds || longer < 2 * shorter) continue;
    seconds_by_case_[row.test->id()] = current;
    is_modified = true;
  }
  if (!is_modified) return;
  std::erase_if(seconds_by_case_, [](const auto& entry) { return entry.second < kMinRecordedSeconds; });
  Value::Map slowest(seconds_by_case_.begin(), seconds_by_case_.end());
  std::ranges::sort(slowest, std::greater(), [](const auto& entry) { return entry.second.number(); });
  slowest.resize(std::min(slowest.size(), kMaxRecordedCases));
  store_.StoreRecord(record_key_, slowest);
}

}  // namespace lockstep
