#include "harness/cli/arguments.h"

#include <ranges>

namespace lockstep {

OptionSpecs JoinOptions(std::initializer_list<OptionSpecs> lists) {
  return lists | std::views::join | std::ranges::to<std::vector>();
}

OptionSpecs MakeProjectOptions(Arguments& args) {
  return {
      {"DIR", "", &args.directory, "Directory that contains the suites (default: .)"},
      {"--engine", "ENGINE", &args.options.engine, "Built-in engine or path of a profile (default: ampel)"}};
}

OptionSpecs MakeRunnerOptions(Arguments& args, const std::string& default_runners) {
  Options& options = args.options;
  return JoinOptions(
      {MakeProjectOptions(args),
       {{"-r,--runner", "SPEC", &args.runner_specs,
         "Runner to use; repeatable (default: " + default_runners + ")"},
        {"--offline", "", &options.offline, "Use only the cache and make no network requests"},
        {"--ignore-lock", "", &options.ignore_lock, "Ignore the versions pinned in lockstep.lock"},
        {"--allow-missing-runners", "", &options.allow_missing_runners,
         "In CI, do not fail if a default runner is unavailable"}}});
}

OptionSpecs MakeFilterOptions(Options& options) {
  return {{"-f,--filter", "PATTERN", &options.filters,
           "Select cases whose SUITE/NAME matches this substring or glob"},
          {"--tag", "TAG", &options.tags, "Select cases with this tag; '!TAG' excludes them"},
          {"--changed", "REF", &options.changed, "Select cases whose files differ from this git ref"}};
}

OptionSpecs MakeSelectionOptions(Options& options) {
  return JoinOptions(
      {MakeFilterOptions(options),
       {{"--rerun-failed", "", &options.rerun_failed, "Select cases that failed when they last ran"},
        {"--shard", "I/N", &options.shard, "Select shard I of N, counted from 1"}}});
}

OptionSpec MakeJobsOption(Options& options) {
  return {"-j,--jobs", "N", &options.jobs, "Number of cells to run in parallel (default: usable cores)"};
}

OptionSpec MakeTimeoutOption(Arguments& args) {
  return {"--timeout", "DURATION", &args.timeout, "Timeout for cases without a timeout key (default: 60s)"};
}

OptionSpec MakeReportOption(Options& options, const std::string& kinds) {
  return {"--report", "KIND=FILE", &options.reports, "Write a " + kinds + " report; FILE - is stdout"};
}

OptionSpecs MakeRunOptions(Arguments& args) {
  Options& options = args.options;
  return JoinOptions(
      {MakeRunnerOptions(args),
       MakeSelectionOptions(options),
       {{"--only", "NAME", &options.only, "Run only the cells of this runner, for `lockstep merge`"},
        MakeJobsOption(options),
        MakeTimeoutOption(args),
        {"--retries", "N", &options.retries, "Retry a failing cell up to N times"},
        {"--repeat", "N", &options.repeat, "Run every cell N times"},
        {"--allow-flaky", "", &options.allow_flaky, "Do not fail the run for flaky cells"},
        {"--warm", "", &options.warm, "Run releases as library workers; confirm failures on the binary"},
        {"--reuse", "", &options.reuse, "Reuse cached outcomes if the engine and input files are unchanged"},
        {"--fail-fast", "", &options.fail_fast, "Stop at the first failure"},
        MakeReportOption(options)}});
}

OptionSpecs MakeAnalysisOptions(Arguments& args, const std::string& default_runners,
                                const std::string& report_kinds) {
  return JoinOptions({MakeRunnerOptions(args, default_runners),
                      {MakeJobsOption(args.options), MakeTimeoutOption(args),
                       MakeReportOption(args.options, report_kinds)}});
}

OptionSpec MakeCaseOption(Arguments& args) {
  return {"CASE", "", &args.case_name, "SUITE/NAME, or a substring that matches one case", /*required=*/true};
}

OptionSpecs MakeSearchOptions(Arguments& args, const std::string& budget_help) {
  return {{"--budget", "DURATION", &args.budget, budget_help},
          {"--out", "DIRECTORY", &args.explore_options.output_directory,
           "Output directory for reproducers (default: a temporary directory)"},
          {"--reasons", "", &args.explore_options.compares_reasons,
           "Count equal verdicts with different reasons as a difference"}};
}

}  // namespace lockstep
