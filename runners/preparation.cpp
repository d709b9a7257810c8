#include "runners/preparation.h"

#include "base/process/interrupt.h"
#include "base/try_invoke.h"
#include "fetch/source.h"
#include "model/requirement.h"

namespace lockstep {

std::expected<RunnerInfo, PrepareError> PrepareRunner(Runner& runner) {
  auto cause = PrepareError::Cause::kUnavailable;
  auto info = TryInvoke([&] {
    ThrowIfInterrupted();
    try {
      return runner.Prepare();
    } catch (const PrepareException& error) {
      cause = error.cause();
      throw;
    } catch (const DigestMismatchError&) {
      cause = PrepareError::Cause::kDigestMismatch;
      throw;
    }
  });
  return std::move(info).transform_error(
      [&](std::string message) { return PrepareError{cause, std::move(message)}; });
}

bool MeetsRequirement(Runner& runner, const RunnerInfo& info, const std::string& requirement) {
  const CapabilityMatch match = Requirement::Parse(requirement).Match(info.version, info.capabilities);
  return match == CapabilityMatch::kYes ||
         (match == CapabilityMatch::kByWildcard && runner.Confirm(requirement));
}

}  // namespace lockstep
