#include "harness/config/runner_provider.h"

#include <algorithm>
#include <chrono>
#include <format>
#include <iterator>
#include <set>

#include "base/io/files.h"

namespace lockstep {
namespace {

std::shared_ptr<Pins> MakePins(const Config& config, const std::string& engine_name) {
  Pins::Mode mode = config.lock ? Pins::Mode::kEnforce : Pins::Mode::kNone;
  if (config.lock_mode != LockMode::kEnforce) mode = Pins::Mode::kRecord;
  const bool is_pinned = config.lock && config.lock->contains(engine_name);
  return std::make_shared<Pins>(mode, is_pinned ? config.lock->at(engine_name) : EnginePins{});
}

}  // namespace

RunnerProvider::RunnerProvider(const Config& config) : config_(config) {
  using namespace std::chrono_literals;
  const auto probe_timeout =
      std::clamp<std::chrono::milliseconds>(config.options.timeout.value_or(10s), 1s, 10s);
  for (const auto& [name, profile] : config.profiles) {
    factories_[name] = std::make_shared<RunnerFactory>(
        profile, RunnerFactory::Settings{.fetch = config.fetch_options,
                                         .pins = MakePins(config, name),
                                         .root = config.config_directory,
                                         .suite_directory = config.root,
                                         .passed_variables = config.passed_variables,
                                         .probe_timeout = probe_timeout});
  }
}

RunnerFactory& RunnerProvider::GetFactory(const RunnerSpec& spec) const {
  return *factories_.at(config_.GetProfile(spec).identity.engine);
}

std::vector<PlannedRunner> RunnerProvider::MakeConfiguredRunners() const {
  std::vector<PlannedRunner> runners = MakeRunnersFromParsedSpecs(config_.runner_specs);
  if (config_.runner_origin == RunnerOrigin::kDefault) {
    for (PlannedRunner& planned : runners)
      planned.required =
          !config_.options.allow_missing_runners && (config_.is_ci || planned.runner->is_head());
  }
  return runners;
}

std::vector<PlannedRunner> RunnerProvider::MakeRunners(const std::vector<RunnerSpec>& specs) const {
  std::vector<ParsedRunnerSpec> parsed_specs;
  for (const RunnerSpec& spec : specs) parsed_specs.push_back(config_.ParseSpec(spec));
  return MakeRunnersFromParsedSpecs(parsed_specs);
}

std::vector<PlannedRunner> RunnerProvider::MakeRunnersFromParsedSpecs(
    const std::vector<ParsedRunnerSpec>& specs) const {
  std::vector<PlannedRunner> runners;
  std::set<std::string> names;
  for (const ParsedRunnerSpec& spec : specs) {
    const auto add_runner = [&](PlannedRunner planned) {
      if (!names.insert(planned.runner->name()).second) {
        throw Error(spec.source.where, std::format("two runners are named \"{}\"", planned.runner->name()),
                    "rename one of them with NAME=SPEC");
      }
      runners.push_back(std::move(planned));
    };
    if (spec.source.custom) {
      add_runner({.runner = spec.source.custom, .required = true});
      continue;
    }
    for (const std::shared_ptr<EngineRunner>& runner : GetFactory(spec.source).MakeRunners(spec))
      add_runner({.runner = runner, .required = true, .engine_runner = runner});
  }
  return runners;
}

std::vector<RunnerFactory::ResolvedRunner> RunnerProvider::ResolveRunners(
    const std::vector<RunnerSpec>& specs) const {
  std::vector<RunnerFactory::ResolvedRunner> resolved;
  for (const RunnerSpec& spec : specs)
    std::ranges::move(GetFactory(spec).Resolve(config_.ParseSpec(spec)), std::back_inserter(resolved));
  return resolved;
}

fs::path RunnerProvider::InstallTool(const std::string& name) const {
  const auto entry = config_.profile().tools.find(name);
  if (entry == config_.profile().tools.end()) {
    throw Error(std::format("this suite needs the tool {}", name),
                "specify its release under `tools:` in lockstep.yaml");
  }
  const Tool& tool = entry->second;
  const fs::path program = GetFactory(tool.release).LocateBinary(config_.ParseSpec(tool.release));
  const fs::path sibling = program.parent_path() / tool.program;
  return IsFile(sibling) ? sibling : program;
}

LockFile RunnerProvider::CollectUsedPins() const {
  LockFile lock;
  for (const auto& [name, factory] : factories_) {
    if (EnginePins pins = factory->pins().GetUsedPins(); !pins.versions.empty()) lock[name] = std::move(pins);
  }
  return lock;
}

}  // namespace lockstep
