#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/data/version.h"
#include "base/process/command_sequence.h"
#include "base/process/environment.h"
#include "fetch/go/worker_builder.h"
#include "fetch/source.h"
#include "lockstep/case.h"
#include "lockstep/runner_spec.h"
#include "runners/profile/command_template.h"
#include "runners/profile/engine_registry.h"
#include "runners/profile/outcome_rules.h"
#include "suites/input_schema.h"

namespace lockstep {

/// The conditions under which a runner has a capability. All that are set must be true.
struct CapabilityProbe {
  std::string name;
  /// False for a capability that only the handshake of a worker or library can advertise.
  bool is_detectable = true;
  std::optional<VersionRange> versions;
  /// The command that prints the program's help, which must contain `help_text`.
  CommandTemplate help_command;
  std::string help_text;
  /// An input for which the engine must return a result.
  std::optional<Input> input;
  /// If unset, any result is accepted.
  std::optional<Expectation> expectation;
  /// The capabilities that this one implies.
  std::vector<std::string> implies;
};

/// A profile's `call`, `stdin` and `outcome`: the program is started once for each case.
struct BinaryCall {
  CommandTemplate command;
  Template input;
  OutcomeRules outcome;

  /// Returns whether the case's `field` is passed to the program.
  bool UsesField(const std::string& field) const {
    return command.Uses(field) || input.HasPlaceholder(field);
  }
};

/// A profile's `worker`: the program is started once and implements the worker protocol.
struct WorkerCall {
  CommandTemplate command;
};

/// How the program files in a range of versions are run.
struct Invocation {
  /// If unset, the invocation applies to all versions.
  std::optional<VersionRange> versions;
  /// `monostate` if the profile supports only linked libraries and the user's own workers.
  std::variant<std::monostate, BinaryCall, WorkerCall> call;
  Environment environment;
};

/// How `head` is built in a checkout with the engine's own build tool.
struct HeadBuild {
  CommandSequence steps;
  /// The built program, relative to the checkout.
  std::string path;
};

/// A program that a suite format needs: an engine's release, or a file in the same directory.
struct Tool {
  RunnerSpec release;
  std::string program;
};

/// Reads the `tools:` mapping `map` into `tools`, replacing entries of the same name.
void ReadTools(const YamlField& map, std::map<std::string, Tool>& tools);

/// The description of an engine: how to install it, probe it, invoke it and parse its output.
struct Profile {
  EngineIdentity identity;
  InputSchema schema;
  /// Null if the profile has no `extension` key.
  const EngineExtension* extension = nullptr;
  Sources sources;
  std::optional<GoWorkerRecipe> go_worker;
  std::optional<HeadBuild> head_build;

  /// The command that prints a program's version, and the pattern that extracts it.
  CommandTemplate version_call;
  std::optional<Regex> version_pattern;
  /// By release, the version that it reports if its publisher did not update that number.
  std::map<std::string, std::string> misreported_versions;
  std::vector<CapabilityProbe> capabilities;
  /// The `overrides`, followed by the default invocation.
  std::vector<Invocation> invocations;

  /// Phase names and patterns. The first pattern that matches an engine error's reason sets its phase.
  std::vector<std::pair<std::string, Regex>> phases;
  std::map<std::string, Tool> tools;

  /// Field names and patterns. A case is volatile if a pattern matches the field's value or the content of
  /// its files. If unset, every case is volatile.
  std::optional<std::vector<std::pair<std::string, Regex>>> volatile_fields;

  /// Whether the profile has `self-test` cases. They are parsed from `text` only when they have to run.
  bool has_self_test = false;
  /// Whether linked libraries run the self-test too.
  bool self_tests_libraries = true;

  /// Empty for a built-in profile.
  std::string file;
  /// The YAML source.
  std::string text;
  /// The files that the profile refers to as "{here}/PATH".
  std::vector<std::string> referenced_files;
  /// Changes whenever the profile's location or text does.
  std::string fingerprint;

  /// Returns the first invocation whose range contains `version`.
  const Invocation& GetInvocation(const std::string& version) const;
  /// Returns the extension's hooks, or the default hooks if there is no extension.
  const RunnerExtension& GetRunnerExtension() const;
};

/// Loads the profile `engine`: the name of a built-in profile, or a path relative to `base_directory`. The
/// adapter of a built-in profile is extracted into `cache`. Throws Error with all of the profile's errors.
Profile LoadProfile(const EngineRegistry& registry, const std::string& engine,
                    const std::filesystem::path& base_directory, const Cache& cache);

}  // namespace lockstep
