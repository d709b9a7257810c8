#include "runners/probes.h"

#include <algorithm>

#include "base/io/files.h"
#include "base/process/deadline.h"
#include "base/process/interrupt.h"
#include "base/process/process.h"
#include "base/text/text.h"
#include "model/comparison.h"

namespace lockstep {

Probes::Probes(std::shared_ptr<const Profile> profile, const Program& program, RunnerOverrides overrides,
               MetadataStore store, std::chrono::milliseconds timeout, RunInput run_input)
    : profile_(std::move(profile)),
      overrides_(std::move(overrides)),
      store_(std::move(store)),
      timeout_(timeout),
      run_input_(std::move(run_input)) {
  const auto* file = std::get_if<ProgramFile>(&program.target);
  if (!file) return;
  path_ = file->path;
  if (!(program.is_immutable || IsSelfContained(path_)) ||
      std::holds_alternative<WorkerCall>(profile_->GetInvocation(program.version).call))
    return;
  record_key_ = "probes " + GetFileFingerprint(path_) +
                ToJson(MakeProgramPlaceholders(path_, overrides_.args, profile_->identity.directory)) +
                profile_->fingerprint;
  for (const auto& [name, value] : overrides_.environment) record_key_.append(name).append("=").append(value);
  results_ = store_.LoadValue(record_key_);
}

Value Probes::GetCachedOrProbe(const std::string& key, const std::function<Value()>& probe) {
  {
    const std::scoped_lock lock(mutex_);
    if (const Value* cached = results_.Find(key)) return *cached;
  }
  Value result = probe();
  ThrowIfInterrupted();
  if (result.is_null()) return result;
  const std::scoped_lock lock(mutex_);
  results_.Set(key, result);
  if (!record_key_.empty()) store_.StoreRecord(record_key_, results_);
  return result;
}

Value Probes::CaptureOutput(const CommandTemplate& call, const std::string& version) const {
  // The runner's `args` apply only to cases.
  const Value placeholders = MakeProgramPlaceholders(path_, {}, profile_->identity.directory);
  const Command command{call.Expand({Value(), placeholders, {}}),
                        MakeProcessEnvironment(profile_->GetInvocation(version).environment, overrides_)};
  const ProcessResult result = RunProcess(command, timeout_);
  const std::string text = result.out + "\n" + result.err;
  // Some programs exit with an error after printing their help. Any other failure is inconclusive.
  const bool has_usage_text =
      result.termination == ProcessResult::Termination::kExited && ToLower(text).contains("usage");
  return result.succeeded() || has_usage_text ? Value(text) : Value();
}

Value Probes::TestInput(const Input& input, const std::function<bool(const Outcome&)>& predicate) const {
  const Outcome outcome = run_input_(input, MakeDeadline(timeout_));
  return outcome.is_breakage() ? Value() : Value(predicate(outcome));
}

std::string Probes::ProbeVersion() {
  const auto& pattern = profile_->version_pattern;
  if (!pattern) return "";
  const auto extract_version = [&] {
    const Value output = CaptureOutput(profile_->version_call, "");
    return output.is_null() ? output : pattern->Find(output.text()).value_or("");
  };
  return GetCachedOrProbe("version", extract_version).text();
}

bool Probes::HasCapability(const CapabilityProbe& probe, const std::string& version) {
  if (!probe.is_detectable || (probe.versions && !IsInRange(*probe.versions, version))) return false;
  if (!probe.help_command.empty()) {
    const auto search_help = [&] {
      const Value help = CaptureOutput(probe.help_command, version);
      return help.is_null() ? help : help.text().contains(probe.help_text);
    };
    if (path_.empty() || GetCachedOrProbe("help " + probe.name, search_help) == false) return false;
  }
  if (!probe.input) return true;
  const auto is_expected = [&](const Outcome& outcome) {
    return outcome.is_answer() && (!probe.expectation || HasExpectedResult(*probe.expectation, outcome));
  };
  std::string key = "trial " + probe.name;
  for (const std::string& file : probe.input->files) key += GetFileFingerprint(file);
  return GetCachedOrProbe(key, [&] { return TestInput(*probe.input, is_expected); }) != false;
}

void Probes::AddCapabilities(const std::string& version, std::vector<std::string>& capabilities) {
  for (const CapabilityProbe& probe : profile_->capabilities) {
    if (std::ranges::contains(capabilities, probe.name) || !HasCapability(probe, version)) continue;
    capabilities.push_back(probe.name);
    capabilities.append_range(probe.implies);
  }
}

bool Probes::IsSupported(const std::string& requirement) {
  const RunnerExtension& extension = profile_->GetRunnerExtension();
  const auto run_probe = [&]() -> Value {
    const TemporaryDirectory directory;
    const auto input = extension.MakeProbeInput(requirement, directory.path());
    if (!input) return true;
    return TestInput(*input, [&](const Outcome& outcome) { return !extension.IsUnsupportedResult(outcome); });
  };
  return GetCachedOrProbe("supports " + requirement, run_probe) != false;
}

}  // namespace lockstep
