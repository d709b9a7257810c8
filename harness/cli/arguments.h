#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "harness/analysis/explore/options.h"
#include "harness/cli/command_spec.h"
#include "lockstep/options.h"

namespace lockstep {

/// The values of all flags and positional arguments. Each command uses a subset.
struct Arguments {
  std::string directory = ".";
  Options options;
  ExploreOptions explore_options;
  bool verbose = false;
  bool quiet = false;

  /// Unparsed values, which main() transfers to `options` and `explore_options`.
  std::vector<std::string> runner_specs;
  std::optional<std::string> timeout;
  std::optional<std::string> budget;

  std::string case_name;
  std::string checkout;
  std::optional<double> min_coverage;
  std::string reason;
  std::string link;
  bool update_pins = false;
  std::optional<int> shard_count;
  std::string min_idle_time = "30d";
  bool prune_all = false;
  std::string report_file;
  std::string baseline_report_file;
  std::vector<std::string> partial_report_files;
  std::string schema_kind;
  std::string shell;
};

/// Returns the concatenation of `lists`.
OptionSpecs JoinOptions(std::initializer_list<OptionSpecs> lists);

/// The following functions return the options that several commands share. The options store their values in
/// `args` or `options`, and the string parameters appear in their help text.
OptionSpecs MakeProjectOptions(Arguments& args);
OptionSpecs MakeRunnerOptions(Arguments& args, const std::string& default_runners = "head, stable, eol");
OptionSpecs MakeFilterOptions(Options& options);
OptionSpecs MakeSelectionOptions(Options& options);
OptionSpecs MakeRunOptions(Arguments& args);
OptionSpecs MakeAnalysisOptions(Arguments& args, const std::string& default_runners = "as for `run`",
                                const std::string& report_kinds = "json");
OptionSpecs MakeSearchOptions(Arguments& args, const std::string& budget_help);
OptionSpec MakeCaseOption(Arguments& args);
OptionSpec MakeJobsOption(Options& options);
OptionSpec MakeTimeoutOption(Arguments& args);
OptionSpec MakeReportOption(Options& options,
                            const std::string& kinds = "json, junit, markdown, html or github");

}  // namespace lockstep
