#include "runners/program.h"

#include <format>

#include "base/io/files.h"
#include "base/text/redactor.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

// Earlier layers take precedence.
Environment MergeEnvironments(std::initializer_list<const Environment*> layers) {
  Environment merged;
  for (const Environment* layer : layers) merged.insert(layer->begin(), layer->end());
  return merged;
}

}  // namespace

bool IsSelfContained(const std::string& file) {
  std::error_code ignored;
  const std::string header = ReadFilePrefix(file, 4096);
  return header.starts_with("\177ELF") && !header.contains("/ld-") && !fs::is_symlink(file, ignored);
}

Environment MakeProcessEnvironment(const Environment& profile_environment, const RunnerOverrides& overrides) {
  const Environment base = MakeEngineEnvironment();
  Environment environment =
      MergeEnvironments({&overrides.environment, &overrides.passed_variables, &profile_environment, &base});
  RegisterSecrets(environment);
  return environment;
}

std::string FormatShellCommand(const Command& command, const Environment& profile_environment,
                               const RunnerOverrides& overrides) {
  std::string line;
  if (!command.input.empty()) line += std::format("printf %s {} | ", QuoteArgument(command.input));
  for (const auto& [name, value] : MergeEnvironments({&overrides.environment, &profile_environment})) {
    line += std::format("{}={} ", name, QuoteArgument(value));
  }
  line += QuoteCommand(command.argv);
  if (command.input.empty()) line += " </dev/null";
  return command.directory.empty()
             ? line
             : std::format("(cd {} && {})", QuoteArgument(command.directory.native()), line);
}

Outcome MakeFailureOutcome(const ProcessResult& result, const std::string& process_description) {
  Outcome outcome =
      result.termination == ProcessResult::Termination::kTimedOut
          ? Outcome::Timeout()
          : Outcome::Crash(std::format("{} {}", process_description, result.FormatTermination()));
  outcome.output = TruncateOutput(result.out, result.err);
  return outcome;
}

std::string TruncateOutput(std::string_view out, std::string_view err) {
  return std::string(Trim(TruncateMiddle(Trim(out), kMaxRetainedOutputBytes) + "\n" +
                          TruncateMiddle(Trim(err), kMaxRetainedOutputBytes)));
}

}  // namespace lockstep
