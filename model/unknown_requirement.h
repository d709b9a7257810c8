#pragma once

#include <string_view>

namespace lockstep {

/// The phase of an "unsupported" outcome for a capability that the engine's profile does not list, and that
/// is therefore probably misspelled. JSON reports store the phase, so merged shards are judged like a single
/// run.
inline constexpr std::string_view kUnknownRequirementPhase = "unknown-requirement";

}  // namespace lockstep
