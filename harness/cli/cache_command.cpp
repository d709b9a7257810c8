#include <format>

#include "base/text/text.h"
#include "fetch/cache.h"
#include "harness/cli/commands.h"
#include "harness/report/terminal.h"

namespace lockstep::commands {
namespace {

std::string FormatMegabytes(uintmax_t bytes) {
  return std::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

// Prints one line for each of `entries`, then a total that starts with `total_prefix`.
void PrintCacheEntries(const std::vector<ProgramCache::EntryInfo>& entries, std::string_view total_prefix,
                       const Cache& cache) {
  Table table;
  uintmax_t total_bytes = 0;
  for (const ProgramCache::EntryInfo& entry : entries) {
    const auto days = std::chrono::duration_cast<std::chrono::days>(entry.idle_time).count();
    const std::string last_use =
        days == 0 ? "used today" : std::format("used {} ago", FormatCount(days, "day"));
    const bool is_complete = !entry.origin.empty();
    table.AddRow({entry.engine,
                  entry.version,
                  FormatMegabytes(entry.bytes),
                  is_complete ? last_use : "",
                  {is_complete ? entry.origin : "incomplete", Color::kDim}});
    total_bytes += entry.bytes;
  }
  WriteToStdout(
      table.Format() +
      ColorizeText(std::format("{}{} of {} in {}\n", total_prefix, FormatCount(entries.size(), "program"),
                               FormatMegabytes(total_bytes), cache.directory.string())));
}

}  // namespace

int RunCacheListCommand() {
  const Cache cache(Cache::GetDefaultDirectory());
  PrintCacheEntries(cache.programs.ListEntries(), "", cache);
  return kExitOk;
}

int RunCachePruneCommand(std::chrono::milliseconds min_idle_time) {
  const Cache cache(Cache::GetDefaultDirectory());
  PrintCacheEntries(cache.Prune(std::chrono::duration_cast<std::chrono::seconds>(min_idle_time)), "removed ",
                    cache);
  return kExitOk;
}

}  // namespace lockstep::commands
