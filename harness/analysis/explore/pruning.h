#pragma once

#include <filesystem>
#include <functional>

namespace lockstep {

/// Deletes every file and subdirectory of `directory` without which `is_reproducible` still returns true. If
/// `is_reproducible` throws, required files may have been deleted.
void PruneDirectory(const std::filesystem::path& directory, const std::function<bool()>& is_reproducible);

}  // namespace lockstep
