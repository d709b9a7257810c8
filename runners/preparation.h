#pragma once

#include <expected>
#include <string>

#include "lockstep/error.h"
#include "lockstep/runner.h"

namespace lockstep {

/// Why a runner cannot be used.
struct PrepareError {
  enum class Cause {
    /// The program could not be found, downloaded, built or started.
    kUnavailable,
    /// A download does not match its checksum or the lock file.
    kDigestMismatch,
    /// The user's own checkout does not build.
    kCheckoutBuildFailure,
    /// The runner failed its profile's self-test, or reports another version than that of its release.
    kIncompatible,
  };

  /// Whether the run fails even if the runner is optional: true for every cause except kUnavailable.
  bool is_fatal() const { return cause != Cause::kUnavailable; }

  Cause cause = Cause::kUnavailable;
  std::string message;
};

/// Thrown by Runner::Prepare() to report a cause other than kUnavailable.
class PrepareException : public Error {
 public:
  PrepareException(PrepareError::Cause cause, const Error& error) : Error(error), cause_(cause) {}

  PrepareError::Cause cause() const { return cause_; }

 private:
  PrepareError::Cause cause_;
};

/// Calls `runner.Prepare()` and converts any exception to a PrepareError. An interrupt is reported as
/// kUnavailable, so check GetInterruptSignal() before logging the error.
std::expected<RunnerInfo, PrepareError> PrepareRunner(Runner& runner);

/// Returns whether the prepared `runner`, which `info` describes, meets `requirement`. May run a probe.
bool MeetsRequirement(Runner& runner, const RunnerInfo& info, const std::string& requirement);

}  // namespace lockstep
