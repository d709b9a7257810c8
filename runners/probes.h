#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "fetch/metadata_store.h"
#include "lockstep/runner.h"
#include "runners/profile/profile.h"
#include "runners/program.h"

namespace lockstep {

/// Determines a runner's version and capabilities by running it. The results for a release or a statically
/// linked binary are cached until its file changes. Thread-safe.
///
/// A probe that crashes or times out is inconclusive, and the capability is then assumed to be present: the
/// cases run and report the failure, which a skip would hide.
class Probes {
 public:
  using RunInput = std::function<Outcome(const Input&, Deadline)>;

  /// `run_input` runs an input on the runner of `program`. `timeout` applies to each probe.
  Probes(std::shared_ptr<const Profile> profile, const Program& program, RunnerOverrides overrides,
         MetadataStore store, std::chrono::milliseconds timeout, RunInput run_input);

  /// Returns the version that the program file prints, or an empty string. Throws Error if it cannot be
  /// started.
  std::string ProbeVersion();

  /// Appends to `capabilities` those of the profile that the program, at `version`, has.
  void AddCapabilities(const std::string& version, std::vector<std::string>& capabilities);

  /// Returns whether the runner passes the extension's probe for `requirement`, or true if there is none.
  bool IsSupported(const std::string& requirement);

 private:
  // A null result means "inconclusive", and is not cached.
  Value GetCachedOrProbe(const std::string& key, const std::function<Value()>& probe);
  Value CaptureOutput(const CommandTemplate& call, const std::string& version) const;
  Value TestInput(const Input& input, const std::function<bool(const Outcome&)>& predicate) const;
  bool HasCapability(const CapabilityProbe& probe, const std::string& version);

  std::shared_ptr<const Profile> profile_;
  // Empty unless the program is a ProgramFile.
  std::string path_;
  RunnerOverrides overrides_;
  MetadataStore store_;
  std::chrono::milliseconds timeout_;
  RunInput run_input_;
  // Empty if the results are not persisted.
  std::string record_key_;

  std::mutex mutex_;
  Value results_;
};

}  // namespace lockstep
