#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "lockstep/runner.h"
#include "runners/probe_cache.h"

namespace lockstep {

/// Runs an input on the runner under test, and returns a result, an engine error or kUnsupported. Throws if
/// the engine crashes or times out.
using ProbeFunction = std::function<Outcome(const Input&)>;

/// Engine-specific runner behavior that a profile cannot express. The defaults change nothing. Thread-safe.
class RunnerExtension {
 public:
  virtual ~RunnerExtension() = default;

  /// Returns `input` converted for the engine's worker, or `std::nullopt` to send it unchanged.
  virtual std::optional<Input> ConvertWorkerInput(const Input& /*input*/) const { return std::nullopt; }

  /// Returns `binary` or an instance that wraps it, for example to serve several cases from one invocation.
  virtual std::unique_ptr<Instance> AdaptBinary(std::unique_ptr<Instance> binary) const { return binary; }

  /// Converts the raw `outcome` of a binary or worker in place, for example a result document to a verdict.
  virtual void InterpretOutcome(Outcome& /*outcome*/) const {}

  /// Returns text to append to `reason`, the error that the engine at `version` reported for `input`, or an
  /// empty string. `version` is empty if it is unknown.
  virtual std::string ExplainEngineError(const Input& /*input*/, const std::string& /*version*/,
                                         const std::string& /*reason*/) const {
    return {};
  }

  /// Returns the capability that `reason`, the engine's message for an unsupported input, reports as missing,
  /// or an empty string.
  virtual std::string ParseMissingCapability(const std::string& /*reason*/) const { return {}; }

  /// Returns the value for Outcome::unread_evidence of `outcome`, the verdict for `input`. Calls `run_probe`
  /// to ask the same runner which evidence it loads, and stores the answers in `cache`.
  virtual std::string FindUnreadEvidence(const Input& /*input*/, const Outcome& /*outcome*/,
                                         const ProbeFunction& /*run_probe*/, ProbeCache& /*cache*/) const {
    return {};
  }

  /// Returns whether `probe_outcome`, the outcome of an input from MakeProbeInput, shows that the requirement
  /// is unmet.
  virtual bool IsUnsupportedResult(const Outcome& probe_outcome) const {
    return probe_outcome.kind == Outcome::Kind::kUnsupported;
  }

  /// Returns an input that tests `requirement`, and writes its files to `directory`. Returns `std::nullopt`
  /// if there is no probe for `requirement`.
  virtual std::optional<Input> MakeProbeInput(const std::string& /*requirement*/,
                                              const std::filesystem::path& /*directory*/) const {
    return std::nullopt;
  }
};

}  // namespace lockstep
