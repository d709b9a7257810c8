#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "lockstep/outcome.h"

namespace lockstep {

/// The phase of an "unsupported" outcome that an unmet version requirement caused. JSON reports store the
/// phase, so merged shards are judged like a single run.
inline constexpr std::string_view kVersionCheckPhase = "version-check";

/// Returns the outcome of a case on a runner whose version is outside the range that the case requires.
/// `reason` names the requirement. The cell is skipped even on head, and even if no runner is in the range.
inline Outcome MakeVersionSkip(std::string reason) {
  return {.kind = Outcome::Kind::kUnsupported,
          .phase = std::string(kVersionCheckPhase),
          .reason = std::move(reason)};
}

inline bool IsVersionSkip(const Outcome& outcome) {
  return outcome.kind == Outcome::Kind::kUnsupported && outcome.phase == kVersionCheckPhase;
}

}  // namespace lockstep
