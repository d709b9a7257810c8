#include "harness/plan/case_loading.h"

#include "base/io/files.h"
#include "harness/plan/vacuous_verdicts.h"
#include "suites/discovery.h"

namespace lockstep {

FormatContext MakeFormatContext(const RunnerProvider& provider) {
  const Config& config = provider.config();
  return {.root = config.root,
          .schema = config.profile().schema,
          .get_generated_directory =
              [&config](const std::string& key, const auto& populate) {
                return config.cache().generated.GetOrCreateDirectory(key, populate);
              },
          .get_tool_path = [&provider](const std::string& name) { return provider.InstallTool(name); },
          .engine_name = config.engine_name,
          .ignored_keys = config.ignored_keys,
          .is_excluded = [&config](const fs::path& path) { return config.IsExcluded(path); }};
}

std::vector<Case> LoadCases(const RunnerProvider& provider) {
  const Config& config = provider.config();
  Diagnostics diagnostics;
  std::vector<Case> cases = DiscoverCases(MakeFormatContext(provider), diagnostics, config.thread_count);
  diagnostics.ThrowIfAny();
  cases.insert(cases.end(), config.options.cases.begin(), config.options.cases.end());
  ResolveVacuousExpectations(config, cases);
  return cases;
}

}  // namespace lockstep
