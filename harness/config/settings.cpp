#include "harness/config/settings.h"

#include <format>
#include <functional>
#include <ranges>

#include "base/io/files.h"
#include "base/text/duration.h"
#include "base/text/text.h"
#include "runners/parsed_runner_spec.h"

namespace lockstep {
namespace {

int ParseCount(const std::string& text) {
  const auto number = ParseInteger(Trim(text));
  if (!number || *number < 0 || *number > 1'000'000) {
    throw Error(std::format("\"{}\" is not a count", text), "write an integer from 0 to 1000000");
  }
  return static_cast<int>(*number);
}

// Splits at commas and newlines, and drops empty and duplicate items.
std::vector<std::string> ParseList(const std::string& text) {
  std::vector<std::string> items;
  for (const std::string& item : Split(ReplaceAll(text, "\n", ","), ',')) AppendUnique(items, Trim(item));
  return items;
}

std::vector<std::string> ReadArgumentStrings(const YamlField& field) {
  std::vector<std::string> arguments;
  for (const YamlField& argument : field.ReadArguments()) arguments.push_back(argument.ReadString());
  return arguments;
}

RunnerSpec ReadRunnerSpec(const YamlField& item) {
  RunnerSpec runner;
  runner.where = item.location();
  if (!item.is_map()) {
    runner.spec = item.ReadString();
    return runner;
  }
  item.ValidateKeys({"name", "spec", "worker", "engine", "env", "args"});
  runner.worker = ReadArgumentStrings(item["worker"]);
  if (runner.worker.empty())
    runner.spec = item.GetRequired("spec", "stable, a version or a path").ReadString();
  if (item["spec"] && item["worker"])
    item.AddError(R"(a runner cannot have both "spec" and "worker")", "remove one");
  // The jobs of a CI matrix look up the other keys of the entry by its name.
  const bool needs_name =
      item["worker"] || (IsVersionSetSpec(runner) && (item["engine"] || item["env"] || item["args"]));
  runner.name = (needs_name ? item.GetRequired("name", "NAME") : item["name"]).ReadString();
  runner.engine = item["engine"].ReadString();
  runner.args = ReadArgumentStrings(item["args"]);
  for (const YamlField& variable : item["env"].GetEntries())
    runner.env[variable.key()] = variable.ReadString();
  return runner;
}

}  // namespace

ReportRequests GetReportRequests(const Options& options, const Environment& environment) {
  const bool uses_variable = options.reports.empty();
  const std::vector<std::string> texts =
      uses_variable ? ParseList(GetEnv(environment, "LOCKSTEP_REPORT").value_or("")) : options.reports;
  auto requests = texts | std::views::transform(ReportRequest::Parse) | std::ranges::to<std::vector>();
  const auto suffix = GetEnv(environment, "LOCKSTEP_REPORT_PART");
  if (!uses_variable || !suffix) return requests;
  for (ReportRequest& request : requests) {
    if (request.is_stdout() || AtomicFileWriter::IsStream(request.file)) continue;
    request.file.insert(request.file.size() - fs::path(request.file).extension().native().size(),
                        "." + *suffix);
  }
  return requests;
}

void ApplyEnvironment(const Environment& environment, Options& options) {
  const auto apply_variable = [&]<typename T>(const std::string& name, T& setting, auto parse) {
    const auto text = GetEnv(environment, name);
    try {
      if (text && setting == T{}) setting = parse(*text);
    } catch (const Error& error) {
      throw Error(name + ": " + error.faults().front().message, error.faults().front().fix);
    }
  };
  if (options.runners.empty()) {
    for (const std::string& spec : SplitRunnerSpecs(GetEnv(environment, "LOCKSTEP_RUNNERS").value_or("")))
      options.runners.emplace_back(spec);
  }
  apply_variable("LOCKSTEP_ENGINE", options.engine, std::identity());
  apply_variable("LOCKSTEP_FILTER", options.filters, ParseList);
  apply_variable("LOCKSTEP_TAG", options.tags, ParseList);
  apply_variable("LOCKSTEP_CHANGED", options.changed, std::identity());
  apply_variable("LOCKSTEP_SHARD", options.shard, std::identity());
  apply_variable("LOCKSTEP_ONLY", options.only, ParseList);
  apply_variable("LOCKSTEP_JOBS", options.jobs, ParseCount);
  apply_variable("LOCKSTEP_TIMEOUT", options.timeout, ParseDuration);
  apply_variable("LOCKSTEP_RETRIES", options.retries, ParseCount);
  apply_variable("LOCKSTEP_REPEAT", options.repeat, ParseCount);
  options.rerun_failed |= IsEnvFlagSet(environment, "LOCKSTEP_RERUN_FAILED");
  options.fail_fast |= IsEnvFlagSet(environment, "LOCKSTEP_FAIL_FAST");
  options.allow_flaky |= IsEnvFlagSet(environment, "LOCKSTEP_ALLOW_FLAKY");
  options.warm |= IsEnvFlagSet(environment, "LOCKSTEP_WARM");
  options.reuse |= IsEnvFlagSet(environment, "LOCKSTEP_REUSE");
  options.offline |= IsEnvFlagSet(environment, "LOCKSTEP_OFFLINE");
  options.ignore_lock |= IsEnvFlagSet(environment, "LOCKSTEP_IGNORE_LOCK");
  options.allow_missing_runners |= IsEnvFlagSet(environment, "LOCKSTEP_ALLOW_MISSING_RUNNERS");
}

void ApplyConfigFile(const YamlField& root, const Environment& environment, Options& options) {
  std::vector<RunnerSpec> configured_runners;
  for (const YamlField& item : root["runners"].GetItems()) configured_runners.push_back(ReadRunnerSpec(item));
  if (configured_runners.empty() && root["runners"].is_present()) {
    root["runners"].AddError("\"runners\" is empty",
                             "list at least one, or remove the key to use head, stable and eol");
  }
  for (RunnerSpec& runner : options.runners) runner = InheritRunnerSettings(runner, configured_runners);
  if (options.runners.empty()) options.runners = std::move(configured_runners);

  const auto set_if_unset = [](auto& setting, const auto& value) {
    if (!setting) setting = value;
  };
  set_if_unset(options.jobs, root["jobs"].ParseWith(ParseCount));
  set_if_unset(options.timeout, root["timeout"].ParseWith(ParseDuration));
  set_if_unset(options.retries, root["retries"].ParseWith(ParseCount));
  // The key is read even if the variable overrides it, so that an invalid value is reported.
  const bool allow_flaky = root["allow-flaky"].ReadBool();
  if (!GetEnv(environment, "LOCKSTEP_ALLOW_FLAKY")) options.allow_flaky |= allow_flaky;
}

void ValidateOptions(const Options& options) {
  constexpr int kMaxJobs = 1024;
  if (const int jobs = options.jobs.value_or(1); jobs < 1 || jobs > kMaxJobs) {
    throw Error(std::format("jobs: {} is out of range", jobs), std::format("specify 1 to {}", kMaxJobs));
  }
  if (const int repeat = options.repeat.value_or(1); repeat < 1)
    throw Error(std::format("repeat: {} is out of range", repeat), "specify 1 or more");
  if (const int retries = options.retries.value_or(0); retries < 0)
    throw Error(std::format("retries: {} is out of range", retries), "specify 0 or more");
}

std::string GetTestRunnerShard(const Environment& environment) {
  for (const std::string prefix : {"GTEST_", "TEST_"}) {
    const auto shard_count = GetEnv(environment, prefix + "TOTAL_SHARDS");
    const auto index_text = GetEnv(environment, prefix + "SHARD_INDEX");
    if (!shard_count && !index_text) continue;
    const auto index = ParseInteger(index_text.value_or(""));
    if (!shard_count || !index) {
      throw Error(std::format(R"({0}TOTAL_SHARDS="{1}" and {0}SHARD_INDEX="{2}" must both be integers)",
                              prefix, shard_count.value_or(""), index_text.value_or("")));
    }
    for (const char* variable : {"GTEST_SHARD_STATUS_FILE", "TEST_SHARD_STATUS_FILE"}) {
      if (const auto file = GetEnv(environment, variable)) WriteFile(*file, "");
    }
    return std::format("{}/{}", *index + 1, *shard_count);
  }
  return "";
}

}  // namespace lockstep
