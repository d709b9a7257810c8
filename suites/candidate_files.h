#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "suites/suite_format.h"

namespace lockstep {

/// The files of one directory that may be suites.
struct CandidateDirectory {
  /// A path under FormatContext::root, which may contain symlinks.
  std::filesystem::path path;
  /// Sorted.
  std::vector<std::string> file_names;
};

/// Returns the directories under `context.root` in name order, each before its subdirectories, except
/// generated and excluded ones. Directory symlinks are followed, and each directory is returned once, under a
/// path with the fewest symlinks. Adds an error to `diagnostics` for a directory that is unreadable or has
/// its own configuration.
std::vector<CandidateDirectory> ListCandidateFiles(const FormatContext& context, Diagnostics& diagnostics);

}  // namespace lockstep
