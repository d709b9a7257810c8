#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "lockstep/outcome.h"

namespace lockstep {

/// The phase of an "unsupported" outcome whose input lockstep cannot pass to the runner, for example because
/// no flag of its binary accepts it. The engine did not process the input, so its result is unknown.
inline constexpr std::string_view kInexpressiblePhase = "input";

/// Returns the outcome of an input that cannot be passed to a runner. `reason` names the field or value.
inline Outcome MakeInexpressibleOutcome(std::string reason) {
  return {.kind = Outcome::Kind::kUnsupported,
          .phase = std::string(kInexpressiblePhase),
          .reason = std::move(reason)};
}

inline bool IsInexpressible(const Outcome& outcome) {
  return outcome.kind == Outcome::Kind::kUnsupported && outcome.phase == kInexpressiblePhase;
}

}  // namespace lockstep
