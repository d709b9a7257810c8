#include "harness/plan/own_output.h"

#include <algorithm>

#include "base/io/files.h"
#include "base/text/text.h"

namespace lockstep {

bool IsLockstepOutputPath(const Config& config, const fs::path& path) {
  std::error_code ignored;
  const auto is_report_file = [&](const ReportRequest& request) {
    return !request.is_stdout() && fs::weakly_canonical(fs::absolute(request.file), ignored) == path;
  };
  const fs::path& cache_directory = config.cache().directory;
  return (IsWithin(path, cache_directory) && !IsWithin(config.root, cache_directory)) ||
         MatchesGlob(".lockstep-*.tmp", path.filename()) ||
         std::ranges::any_of(config.reports, is_report_file) ||
         fs::equivalent(path, "/dev/stdout", ignored) || fs::equivalent(path, "/dev/stderr", ignored);
}

}  // namespace lockstep
