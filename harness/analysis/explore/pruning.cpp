#include "harness/analysis/explore/pruning.h"

#include <span>

#include "base/io/files.h"

namespace lockstep {
namespace {

// Bisects `entries`, so that a thousand unneeded files cost only a few calls of `is_reproducible`.
void PruneEntries(std::span<const fs::path> entries, const fs::path& backup_parent,
                  const std::function<bool()>& is_reproducible) {
  if (entries.empty()) return;
  {
    const TemporaryDirectory backup(backup_parent);
    for (const fs::path& entry : entries) fs::rename(entry, backup.path() / entry.filename());
    if (is_reproducible()) return;
    for (const fs::path& entry : entries) fs::rename(backup.path() / entry.filename(), entry);
  }
  if (entries.size() == 1)
    return PruneEntries(ListDirectory(entries.front()), backup_parent, is_reproducible);
  PruneEntries(entries.first(entries.size() / 2), backup_parent, is_reproducible);
  PruneEntries(entries.subspan(entries.size() / 2), backup_parent, is_reproducible);
}

}  // namespace

void PruneDirectory(const fs::path& directory, const std::function<bool()>& is_reproducible) {
  PruneEntries(ListDirectory(directory), directory.parent_path(), is_reproducible);
}

}  // namespace lockstep
