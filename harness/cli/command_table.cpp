#include "harness/cli/command_table.h"

#include <utility>

#include "base/text/duration.h"
#include "harness/cli/commands.h"
#include "harness/cli/completion.h"
#include "harness/config/settings.h"
#include "harness/report/terminal.h"

namespace lockstep {
namespace {

using namespace commands;

constexpr const char* kRunnerFooter = R"(A runner SPEC, optionally prefixed with NAME=:
  head, head@../checkout, head@REF   the engine's library, built from source
  stable, eol                        the latest release; the release before it
  v1.3.1, '>=1.2 <1.4'               one release; every release in a range
  last:3, minors:3                   the 3 latest releases; the latest of each of 3 minor versions
  ./binary, /path/to/binary          a local binary

Each flag has an environment variable, such as LOCKSTEP_RUNNERS, LOCKSTEP_JOBS or LOCKSTEP_FAIL_FAST.
Flags take precedence over variables, and variables over lockstep.yaml.

Exit codes: 0 success; 1 a cell failed; 2 invalid usage, configuration or suite;
3 a runner is missing or incompatible; 4 nothing ran; 128 + signal if interrupted.)";

std::string MakeAnalysisFooter(const std::string& failure_condition) {
  return "Exits with 1 if " + failure_condition +
         ".\nSee `lockstep run --help` for runner SPECs and the other exit codes.";
}

std::vector<CommandSpec> MakeRunCommands(Arguments& args) {
  return {{.name = "run",
           .description = "Run every case on every runner",
           .action = [&] { return RunSuitesCommand(args.directory, args.options); },
           .options = MakeRunOptions(args),
           .footer = kRunnerFooter},
          {.name = "watch",
           .description = "Rerun cases whenever their files change",
           .action = [&] { return RunWatchCommand(args.directory, args.options); },
           .options = MakeRunOptions(args),
           .footer = kRunnerFooter},
          {.name = "list",
           .description = "List the selected cases without running them",
           .action = [&] { return RunListCommand(args.directory, args.options); },
           .options = JoinOptions({MakeRunnerOptions(args), MakeSelectionOptions(args.options)}),
           .footer = kRunnerFooter},
          {.name = "record",
           .description = "Add the current mismatches to known-differences in lockstep.yaml",
           .action = [&] { return RunRecordCommand(args.directory, args.options, args.reason, args.link); },
           .options = JoinOptions(
               {{{"--reason", "TEXT", &args.reason, "Reason to store in each new entry", /*required=*/true},
                 {"--link", "URL", &args.link, "Issue URL to store in each new entry"}},
                MakeRunOptions(args)}),
           .footer = kRunnerFooter}};
}

std::vector<CommandSpec> MakeAnalysisCommands(Arguments& args) {
  return {{.name = "bisect",
           .description = "Find the release and commit at which a case's outcome changes",
           .action =
               [&] { return RunBisectCommand(args.directory, args.options, args.case_name, args.checkout); },
           .options = JoinOptions({{MakeCaseOption(args),
                                    {"--checkout", "DIRECTORY", &args.checkout,
                                     "Git checkout of the engine in which to bisect commits"}},
                                   MakeAnalysisOptions(args, "all releases")}),
           .footer = MakeAnalysisFooter("the outcome does not change")},
          {.name = "support",
           .description = "Print a table of the engine versions that support each policy",
           .action = [&] { return RunSupportCommand(args.directory, args.options); },
           .options = JoinOptions(
               {MakeAnalysisOptions(args, "those in lockstep.yaml, else last:10", "json or markdown"),
                MakeFilterOptions(args.options)}),
           .footer = MakeAnalysisFooter(
               "a version accepts an input that it must reject, or fails a case that it does not skip")},
          {.name = "audit",
           .description = "Report rule coverage and vacuous cases",
           .action = [&] { return RunAuditCommand(args.directory, args.options, args.min_coverage); },
           .options = JoinOptions(
               {{{"--min-coverage", "PERCENT", &args.min_coverage, "Minimum coverage, from 0 to 100"}},
                MakeAnalysisOptions(args),
                MakeFilterOptions(args.options)}),
           .footer = MakeAnalysisFooter("the coverage is below --min-coverage")},
          {.name = "explore",
           .description = "Mutate case inputs to find differences between versions",
           .action = [&] { return RunExploreCommand(args.directory, args.options, args.explore_options); },
           .options = JoinOptions(
               {MakeSearchOptions(args, "Search time (default: 1m)"),
                {{.names = "--variants",
                  .value_name = "N",
                  .destination = &args.explore_options.max_variant_count,
                  .help = "Stop after N mutated inputs",
                  .max_value = 1'000'000'000},
                 {"--seed", "N", &args.explore_options.seed, "Random seed, to reproduce an earlier search"}},
                MakeAnalysisOptions(args),
                MakeFilterOptions(args.options)}),
           .footer = MakeAnalysisFooter("a difference is found")},
          {.name = "shrink",
           .description = "Minimize the input of a case on which versions differ",
           .action =
               [&] {
                 return RunShrinkCommand(args.directory, args.options, args.case_name, args.explore_options);
               },
           .options = JoinOptions({{MakeCaseOption(args)},
                                   MakeSearchOptions(args, "Maximum shrinking time (default: 5m)"),
                                   MakeAnalysisOptions(args)}),
           .footer = MakeAnalysisFooter("the case has no difference")}};
}

std::vector<CommandSpec> MakeRunnerCommands(Arguments& args) {
  const CommandSpec prune = {
      .name = "prune",
      .description = "Remove cache entries that have not been used recently",
      .action =
          [&] {
            return RunCachePruneCommand(args.prune_all ? std::chrono::milliseconds(0)
                                                       : ParseDuration(args.min_idle_time));
          },
      .options = {
          {"--older-than", "DURATION", &args.min_idle_time, "Minimum time since the last use (default: 30d)"},
          {"--all", "", &args.prune_all, "Remove all entries"}}};
  return {
      {.name = "runners",
       .description = "Install and self-test the runners; print versions and capabilities",
       .action = [&] { return RunRunnersCommand(args.directory, args.options); },
       .options = MakeRunnerOptions(args),
       .footer = kRunnerFooter},
      {.name = "lock",
       .description = "Pin versions and digests in lockstep.lock",
       .action = [&] { return RunLockCommand(args.directory, args.options, args.update_pins); },
       .options = JoinOptions(
           {{{"--warm", "", &args.options.warm, "Also pin the library workers of the releases"},
             {"--update", "", &args.update_pins, "Resolve the versions again and replace the existing pins"}},
            MakeRunnerOptions(args)}),
       .footer = kRunnerFooter},
      {.name = "check-runner",
       .description = "Check that a profile or worker reports outcomes correctly",
       .action = [&] { return RunCheckRunnerCommand(args.directory, args.options); },
       .options = JoinOptions({MakeRunnerOptions(args), {MakeTimeoutOption(args)}}),
       .footer =
           "To check a worker, pass its command after --: lockstep check-runner DIR -- python3 worker.py"},
      {.name = "cache",
       .description = "List or prune the cached engine programs",
       .action = RunCacheListCommand,
       .subcommands = {
           {.name = "list", .description = "List the cached engine programs", .action = RunCacheListCommand},
           prune}}};
}

std::vector<CommandSpec> MakeCiCommands(Arguments& args) {
  return {
      {.name = "matrix",
       .description = "Print the runners as a GitHub Actions matrix",
       .action = [&] { return RunMatrixCommand(args.directory, args.options, args.shard_count.value_or(1)); },
       .options = JoinOptions({{{.names = "--shards",
                                 .value_name = "N",
                                 .destination = &args.shard_count,
                                 .help = "Number of jobs for each runner (default: 1)",
                                 .max_value = kMaxMatrixJobs}},
                               MakeRunnerOptions(args)}),
       .footer = kRunnerFooter},
      {.name = "merge",
       .description = "Merge the JSON reports of shards and judge the combined result",
       .action = [&] { return RunMergeCommand(args.partial_report_files, GetReportRequests(args.options)); },
       .options = {{"REPORTS", "", &args.partial_report_files, "JSON reports of all jobs", /*required=*/true},
                   MakeReportOption(args.options)}},
      {.name = "report",
       .description = "Render a stored JSON report in another format",
       .action = [&] { return RunReportCommand(args.report_file, args.options.reports); },
       .options = {{"REPORT", "", &args.report_file, "File written by --report json=FILE", /*required=*/true},
                   MakeReportOption(args.options)}},
      {.name = "compare",
       .description = "List the cells that changed between two JSON reports",
       .action = [&] { return RunCompareCommand(args.baseline_report_file, args.report_file); },
       .options = {{"OLD", "", &args.baseline_report_file, "JSON report of the earlier run",
                    /*required=*/true},
                   {"NEW", "", &args.report_file, "JSON report of the later run", /*required=*/true}},
       .footer = "Exits with 1 if a cell fails in NEW but not in OLD."}};
}

std::vector<CommandSpec> MakeSetupCommands(Arguments& args) {
  const auto print_completion_script = [&] {
    WriteToStdout(MakeCompletionScript(args.shell, MakeProgramSpec(args)));
    return kExitOk;
  };
  return {{.name = "init",
           .description = "Create an example suite and lockstep.yaml",
           .action = [&] { return RunInitCommand(args.directory, args.options.engine); },
           .options = MakeProjectOptions(args)},
          {.name = "schema",
           .description = "Print a JSON Schema for editor validation",
           .action = [&] { return RunSchemaCommand(args.schema_kind, args.directory, args.options); },
           .options = JoinOptions({{{.names = "KIND",
                                     .destination = &args.schema_kind,
                                     .help = "File type whose schema to print",
                                     .required = true,
                                     .choices = {"suite", "config", "report"}}},
                                   MakeProjectOptions(args)})},
          {.name = "completion",
           .description = "Print a shell completion script",
           .action = print_completion_script,
           .options = {{.names = "SHELL",
                        .destination = &args.shell,
                        .help = "Shell that will load the script",
                        .required = true,
                        .choices = {"bash", "zsh", "fish"}}}}};
}

// Adds --verbose and --quiet to `command` and, recursively, to its subcommands.
void AddVerbosityOptions(CommandSpec& command, Arguments& args) {
  command.options.push_back(
      {"-v,--verbose", "", &args.verbose, "Log each command and request, and print all rows"});
  command.options.push_back({"-q,--quiet", "", &args.quiet, "Print only the summary and warnings"});
  for (CommandSpec& subcommand : command.subcommands) AddVerbosityOptions(subcommand, args);
}

}  // namespace

CommandSpec MakeProgramSpec(Arguments& arguments) {
  CommandSpec program = {
      .name = "lockstep",
      .description =
          "Runs test suites on an engine's in-tree build and its releases, and reports where they differ.",
      .footer =
          "Start with `lockstep init`, or with `lockstep run` in a directory that has .ptests.yaml files.\n"
          "Use `lockstep COMMAND --help` for the options of a command."};
  const auto add_group = [&](const std::string& group, std::vector<CommandSpec> subcommands) {
    for (CommandSpec& subcommand : subcommands)
      program.subcommands.emplace_back(std::move(subcommand)).group = group;
  };
  add_group("Run suites", MakeRunCommands(arguments));
  add_group("Analyze suites and versions", MakeAnalysisCommands(arguments));
  add_group("Manage runners", MakeRunnerCommands(arguments));
  add_group("CI jobs and reports", MakeCiCommands(arguments));
  add_group("Set up", MakeSetupCommands(arguments));
  AddVerbosityOptions(program, arguments);
  return program;
}

}  // namespace lockstep
