#include "base/diagnostics.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <tuple>

#include "base/text/text.h"

namespace lockstep {
namespace {

// An error under a YAML anchor is found once for each alias, so duplicates are common.
std::vector<Fault> SortAndDeduplicate(std::vector<Fault> diagnostics) {
  const auto get_key = [](const Fault& diagnostic) {
    return std::tie(diagnostic.where.file, diagnostic.where.line, diagnostic.message);
  };
  std::ranges::sort(diagnostics, {}, get_key);
  diagnostics.erase(std::ranges::unique(diagnostics, {}, get_key).begin(), diagnostics.end());
  return diagnostics;
}

Fault SummarizeOccurrences(const std::vector<Fault>& occurrences) {
  constexpr size_t kMaxLocations = 3;
  Fault summary = occurrences.front();
  if (occurrences.size() == 1) return summary;
  std::vector<std::string> locations;
  for (const Fault& occurrence : occurrences | std::views::take(kMaxLocations))
    locations.push_back(Describe(occurrence.where));
  if (occurrences.size() > kMaxLocations) locations.emplace_back("...");
  summary.message += std::format(" ({} occurrences: {})", occurrences.size(), Join(locations, ", "));
  return summary;
}

}  // namespace

void Diagnostics::Add(const Error& error, const Location& default_location) {
  for (Fault diagnostic : error.faults()) {
    if (diagnostic.where.file.empty()) diagnostic.where = default_location;
    Add(std::move(diagnostic));
  }
}

void Diagnostics::ThrowIfAny() const {
  if (size() == 0) return;
  std::map<std::pair<std::string, std::string>, std::vector<Fault>> groups;
  for (const Fault& occurrence : SortAndDeduplicate(repeated_))
    groups[{occurrence.message, occurrence.fix}].push_back(occurrence);
  std::vector<Fault> reported = diagnostics_;
  reported.append_range(groups | std::views::values | std::views::transform(SummarizeOccurrences));
  throw Error(SortAndDeduplicate(std::move(reported)));
}

}  // namespace lockstep
