#include "runners/validating_instance.h"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <expected>
#include <format>

#include "base/io/files.h"
#include "base/text/text.h"
#include "model/inexpressible.h"
#include "model/requirement.h"
#include "model/unknown_requirement.h"
#include "model/version_skip.h"

namespace lockstep {
namespace {

// The crash or timeout of a probe. It becomes the outcome of the case, so that the instance is not reused.
struct ProbeFailure : std::exception {
  explicit ProbeFailure(Outcome probe_outcome) : outcome(std::move(probe_outcome)) {}

  Outcome outcome;
};

class ValidatingInstance : public Instance {
 public:
  ValidatingInstance(std::unique_ptr<Instance> raw, std::shared_ptr<const Profile> profile,
                     const BinaryCall* binary_call, std::string version,
                     std::shared_ptr<ProbeCache> probe_cache)
      : raw_(std::move(raw)),
        profile_(std::move(profile)),
        binary_call_(binary_call),
        version_(std::move(version)),
        probe_cache_(std::move(probe_cache)) {}

  Outcome Run(const Input& input, Deadline deadline) override {
    Outcome outcome = RunAndInterpret(input, deadline);
    if (outcome.kind != Outcome::Kind::kVerdict) return outcome;
    const auto run_probe = [&](const Input& probe_input) {
      Outcome probe_outcome = RunAndInterpret(probe_input, deadline);
      if (probe_outcome.is_breakage()) throw ProbeFailure(std::move(probe_outcome));
      return probe_outcome;
    };
    try {
      outcome.unread_evidence =
          profile_->GetRunnerExtension().FindUnreadEvidence(input, outcome, run_probe, *probe_cache_);
    } catch (const ProbeFailure& failure) {
      outcome = failure.outcome;
      outcome.reason.insert(0, "the probe of the case's evidence failed: ");
    }
    return outcome;
  }

  Outcome Finish(Deadline deadline) override { return raw_->Finish(deadline); }

 private:
  Outcome RunAndInterpret(const Input& input, Deadline deadline) {
    for (const auto& field : input.fields.map()) {
      // Dropping a field that this engine or version does not support would change the runner's input.
      if (binary_call_ && !binary_call_->UsesField(field.first))
        return MakeInexpressibleOutcome(std::format("needs the field \"{}\"", field.first));
    }
    const RunnerExtension& extension = profile_->GetRunnerExtension();
    const std::optional<Input> converted = binary_call_ ? std::nullopt : extension.ConvertWorkerInput(input);
    Outcome outcome = raw_->Run(converted ? *converted : input, deadline);
    extension.InterpretOutcome(outcome);
    if (outcome.kind == Outcome::Kind::kUnsupported && !IsVersionSkip(outcome)) {
      const std::string capability = extension.ParseMissingCapability(outcome.reason);
      if (!capability.empty() &&
          MatchCapability(profile_->schema.capabilities, capability) != CapabilityMatch::kYes)
        outcome.phase = kUnknownRequirementPhase;
    }
    if (auto valid = NormalizeOutcome(outcome, input); !valid) {
      outcome.kind = Outcome::Kind::kCrash;
      outcome.reason = std::move(valid.error());
    }
    return outcome;
  }

  // Sets the phase and explanation of an engine error, and the canonical spelling of a verdict. Returns an
  // error message if `outcome` is invalid.
  std::expected<void, std::string> NormalizeOutcome(Outcome& outcome, const Input& input) const {
    if (outcome.kind == Outcome::Kind::kRefusal) {
      const auto phase = std::ranges::find_if(
          profile_->phases, [&](const auto& entry) { return entry.second.Matches(outcome.reason); });
      if (phase != profile_->phases.end()) outcome.phase = phase->first;
      for (const std::string& file : input.files) {
        if (access(file.c_str(), R_OK) != 0)
          return std::unexpected(std::format("{} became unreadable during the run", FormatDisplayPath(file)));
      }
      const std::string explanation =
          profile_->GetRunnerExtension().ExplainEngineError(input, version_, outcome.reason);
      if (!explanation.empty()) outcome.reason += "\n" + explanation;
    }
    if (outcome.kind != Outcome::Kind::kVerdict) return {};
    const std::string* verdict = profile_->schema.FindVerdict(outcome.verdict);
    if (!verdict) {
      return std::unexpected(
          std::format(R"(the engine returned the verdict "{}", which is not in its profile's "verdicts")",
                      TruncateMiddle(outcome.verdict, 80)));
    }
    outcome.verdict = *verdict;
    return {};
  }

  std::unique_ptr<Instance> raw_;
  std::shared_ptr<const Profile> profile_;
  const BinaryCall* binary_call_;
  std::string version_;
  std::shared_ptr<ProbeCache> probe_cache_;
};

}  // namespace

std::unique_ptr<Instance> MakeValidatingInstance(std::unique_ptr<Instance> raw,
                                                 std::shared_ptr<const Profile> profile,
                                                 const BinaryCall* binary_call, std::string version,
                                                 std::shared_ptr<ProbeCache> probe_cache) {
  const RunnerExtension& extension = profile->GetRunnerExtension();
  auto instance = std::make_unique<ValidatingInstance>(std::move(raw), std::move(profile), binary_call,
                                                       std::move(version), std::move(probe_cache));
  return binary_call ? extension.AdaptBinary(std::move(instance)) : std::move(instance);
}

}  // namespace lockstep
