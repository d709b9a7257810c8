#pragma once

#include <functional>

#include "harness/analysis/explore/mutable_input.h"
#include "lockstep/runner.h"

namespace lockstep {

using InputPredicate = std::function<bool(const MutableInput&)>;

/// Reduces `input` to a local minimum for which `is_reproducible` returns true. A reduction step removes a
/// field, a file or a node of a document, or replaces data with one of its children or a simpler value.
/// Stops at `deadline`, with the smallest input found so far.
void ShrinkInput(MutableInput& input, const InputPredicate& is_reproducible,
                 Deadline deadline = Deadline::max());

}  // namespace lockstep
