#include "harness/analysis/explore/reproducer.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <variant>

#include "base/data/json.h"
#include "base/io/files.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/analysis/explore/mutable_input.h"
#include "harness/analysis/formatting.h"
#include "harness/report/summary.h"
#include "model/redaction.h"
#include "runners/engine_runner.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

// Formats `text` as a comment that is valid in both YAML and sh. YAML also has three Unicode line breaks.
std::string FormatComment(const std::string& text) {
  std::string escaped = EscapeControlCharacters(text);
  for (const char* line_break : {"\u0085", "\u2028", "\u2029"})
    escaped = ReplaceAll(escaped, line_break, " ");
  return Indent(escaped, "# ") + "\n";
}

const EngineRunner& GetEngineRunner(const VersionedRunner& release) {
  if (!release.planned.engine_runner)
    throw Error(std::format("cannot write a reproducer for runner {}: it has no profile", release.name()));
  return *release.planned.engine_runner;
}

std::vector<std::string> RedactArguments(const std::vector<std::string>& arguments) {
  return arguments | std::views::transform(RedactSecrets) | std::ranges::to<std::vector>();
}

// Reproducers are meant to be shared, so a variable whose name or value suggests a secret is treated like a
// `pass-env` variable: its name is written and its value is not.
RunnerOverrides GetShareableOverrides(const VersionedRunner& release) {
  RunnerOverrides overrides = GetEngineRunner(release).overrides();
  for (const auto& [name, value] : GetEngineRunner(release).overrides().environment) {
    if (IsSecretName(name) || HasSecret(value))
      overrides.passed_variables.insert(overrides.environment.extract(name));
  }
  overrides.args = RedactArguments(overrides.args);
  return overrides;
}

// Returns `text` without the values of the variables that the reproducer passes by name, secret or not.
std::string RedactPassedValues(const Reproducer& reproducer, const std::string& text) {
  Redactor redactor;
  for (const VersionedRunner& release : reproducer.releases) {
    const RunnerOverrides overrides = GetShareableOverrides(release);
    for (const std::string& value : overrides.passed_variables | std::views::values)
      redactor.AddSecret(value);
  }
  return redactor.Redact(text);
}

std::string FormatEngineLabel(const RunResult& run, size_t runner) {
  return std::format("{} {}", run.engine, FormatRunnerLabel(run.runners[runner]));
}

std::string FormatOutcomesComment(const Reproducer& reproducer) {
  std::vector<std::string> lines;
  for (size_t runner = 0; runner < 2; ++runner)
    lines.push_back(
        std::format("{} returns {}", FormatEngineLabel(reproducer.run, runner),
                    RedactPassedValues(reproducer, FormatOutcomeWithReason(reproducer.outcome(runner)))));
  return FormatComment(Join(lines, "\n"));
}

std::string FormatSuiteFile(const Reproducer& reproducer) {
  const Case& test = *reproducer.run.cases.front().test;
  std::string text = std::format("{}tests:\n  - name: {}\n", FormatOutcomesComment(reproducer),
                                 ToFlowYaml(reproducer.directory.filename().native()));
  for (const auto& [name, value] : reproducer.fields.map())
    text += std::format("    {}: {}\n", name, ToFlowYaml(value));
  if (test.timeout) text += std::format("    timeout: {}ms\n", test.timeout->count());
  if (!test.requirements.empty()) text += std::format("    requires: {}\n", ToFlowYaml(test.requirements));
  return text + "    expect: SAME\n";
}

Value MakeRunnerEntry(const VersionedRunner& release, const RunnerInfo& info, const Config& config) {
  const RunnerSpec& spec = release.resolved.absolute_spec;
  Value::Map entry = {{"name", release.name()}};
  if (!spec.spec.empty()) {
    // Custom `sources` are not copied: they can contain passwords, and commands that work only in their own
    // directory. The installed program is named instead.
    const std::string path = GetEngineRunner(release).GetProgramPath();
    entry.emplace_back("spec",
                       config.has_custom_sources && info.is_fixed && !path.empty() ? path : spec.spec);
  }
  if (!spec.worker.empty()) entry.emplace_back("worker", RedactArguments(spec.worker));
  if (!spec.engine.empty()) entry.emplace_back("engine", spec.engine);
  if (!spec.args.empty()) entry.emplace_back("args", RedactArguments(spec.args));
  if (const Environment variables = GetShareableOverrides(release).environment; !variables.empty())
    entry.emplace_back("env", Value::Map(variables.begin(), variables.end()));
  return entry;
}

std::string FormatConfigFile(const Reproducer& reproducer, const Config& config) {
  const Profile& profile = config.profile();
  std::string text = std::format("standalone-only: true\nengine: {}\nrunners:\n",
                                 ToFlowYaml(profile.file.empty() ? profile.identity.engine : profile.file));
  std::vector<std::string> passed_names;
  for (size_t runner = 0; runner < 2; ++runner) {
    const VersionedRunner& release = reproducer.releases.at(runner);
    text += std::format("  - {}\n",
                        ToFlowYaml(MakeRunnerEntry(release, reproducer.run.runners[runner].info, config)));
    const RunnerOverrides overrides = GetShareableOverrides(release);
    for (const std::string& name : overrides.passed_variables | std::views::keys)
      AppendUnique(passed_names, name);
  }
  if (!passed_names.empty()) text += std::format("pass-env: {}\n", ToFlowYaml(passed_names));
  if (const auto& timeout = config.options.timeout) text += std::format("timeout: {}ms\n", timeout->count());
  return text;
}

// Returns the case's input with paths relative to the reproducer's directory.
Input MakeRelocatableInput(const Reproducer& reproducer) {
  Input input{reproducer.run.cases.front().test->input.fields, "."};
  ForEachStringField(input.fields, reproducer.data_fields, [&](std::string& text) {
    text = ReplaceAll(text, (reproducer.directory / "").native(), "./");
  });
  return input;
}

std::string FormatScriptSection(const Reproducer& reproducer, size_t runner) {
  constexpr const char* kPrintStatus = R"(printf '== exit status %s\n\n' "$?")";
  const std::string heading =
      std::format("\nprintf '== %s\\n' {}\n",
                  QuoteArgument(EscapeControlCharacters(FormatEngineLabel(reproducer.run, runner))));
  const VersionedRunner& release = reproducer.releases.at(runner);
  const EngineRunner& engine_runner = GetEngineRunner(release);
  const RunnerInfo& info = reproducer.run.runners[runner].info;
  const Invocation& invocation = engine_runner.profile().GetInvocation(info.version);
  const auto* call = std::get_if<BinaryCall>(&invocation.call);
  // An engine without a command line interface gets the same worker request that lockstep sent.
  if (!call) {
    return std::format("{}{}\n{}\n", heading, RedactSecrets(reproducer.outcome(runner).command),
                       kPrintStatus);
  }
  // A runner that is a library has no path, so the user must pass the script a binary built from it.
  const Binary binary{.path = engine_runner.GetProgramPath(),
                      .profile_directory = engine_runner.profile().identity.directory,
                      .call = *call,
                      .environment = invocation.environment,
                      .overrides = GetShareableOverrides(release),
                      .capabilities = info.capabilities};
  return std::format(
      "{}if program=$(find_program \"${{{}:-}}\" {}); then\n  {}\n  {}\nelse\n  status=2\nfi\n", heading,
      runner + 1, QuoteArgument(binary.path),
      FormatCallWithVariable(binary, MakeRelocatableInput(reproducer), "program"), kPrintStatus);
}

std::string FormatScript(const Reproducer& reproducer) {
  constexpr const char* kPreamble = R"sh(#
# usage: sh reproduce.sh [OLDER-BINARY [NEWER-BINARY]]

initial_directory=$PWD status=0
find_program() {
  cd -- "$initial_directory" && path=$(command -v -- "${1:-$2}") && [ -x "$path" ] &&
    realpath -s -- "$path" && return
  echo "binary not found; usage: sh reproduce.sh OLDER-BINARY NEWER-BINARY" >&2
  return 1
}
cd -- "$(dirname -- "$0")" || exit 2
export LC_ALL=C.UTF-8 TZ=UTC NO_COLOR=1
)sh";
  return std::format("#!/bin/sh\n{}{}{}{}exit $status\n", FormatOutcomesComment(reproducer), kPreamble,
                     FormatScriptSection(reproducer, 0), FormatScriptSection(reproducer, 1));
}

}  // namespace

bool HasSecretInput(const Reproducer& reproducer) {
  return HasSecretValue(reproducer.fields) ||
         std::ranges::any_of(ListFilesRecursively(reproducer.directory),
                             [](const fs::path& file) { return HasSecret(ReadFile(file)); });
}

void WriteReproducer(const Reproducer& reproducer, const Config& config) {
  WriteFile(reproducer.directory / ".ptests.yaml", FormatSuiteFile(reproducer));
  WriteFile(reproducer.directory / "lockstep.yaml", FormatConfigFile(reproducer, config));
  const fs::path script = reproducer.directory / "reproduce.sh";
  WriteFile(script, FormatScript(reproducer));
  fs::permissions(script, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
}

}  // namespace lockstep
