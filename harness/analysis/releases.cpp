#include "harness/analysis/releases.h"

#include <algorithm>
#include <ranges>

#include "base/data/version.h"
#include "runners/preparation.h"

namespace lockstep {

std::vector<VersionedRunner> ResolveRunnersByVersion(const RunnerProvider& provider,
                                                     const std::vector<RunnerSpec>& specs) {
  const std::vector<PlannedRunner> runners =
      specs.empty() ? provider.MakeConfiguredRunners() : provider.MakeRunners(specs);
  std::vector<RunnerFactory::ResolvedRunner> resolved;
  try {
    resolved = provider.ResolveRunners(specs.empty() ? provider.config().options.runners : specs);
  } catch (const Error& error) {
    throw VersionResolutionError(error);
  }
  std::vector<VersionedRunner> releases;
  for (size_t i = 0; i < runners.size(); ++i) {
    Runner& runner = *runners[i].runner;
    std::string& version = resolved.at(i).version;
    if (version.empty() && !runner.is_head()) version = PrepareRunner(runner).value_or(RunnerInfo{}).version;
    releases.push_back({runners[i], resolved[i]});
  }
  std::ranges::stable_sort(releases, {}, [](const VersionedRunner& release) {
    return std::pair(Version::Parse(release.resolved.version).value_or(Version::Newest()),
                     release.planned.runner->is_head());
  });
  return releases;
}

std::vector<PlannedRunner> GetPlannedRunners(const std::vector<VersionedRunner>& releases) {
  return releases | std::views::transform(&VersionedRunner::planned) | std::ranges::to<std::vector>();
}

}  // namespace lockstep
