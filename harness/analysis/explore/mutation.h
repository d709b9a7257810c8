#pragma once

#include <random>
#include <string>

#include "harness/analysis/explore/mutable_input.h"

namespace lockstep {

/// Generates the same sequence from a seed on every platform, which the standard distributions do not
/// guarantee.
class RandomGenerator {
 public:
  explicit RandomGenerator(uint64_t seed) : engine_(seed) {}

  /// Returns a number in [0, `count`).
  size_t PickIndex(size_t count) { return engine_() % count; }

 private:
  std::mt19937_64 engine_;
};

/// Applies one mutation to a random node of `value`: removes or duplicates a child, empties the node, changes
/// its type, or replaces it with a boundary number or string. Returns a description such as "/a/0 = null".
std::string MutateValue(Value& value, RandomGenerator& random);

/// Returns true if `input` has a data field, or a document that is not a policy.
bool CanMutate(const MutableInput& input);

/// Applies one to three mutations to `input` and returns their descriptions. Requires CanMutate(`input`).
std::string MutateInput(MutableInput& input, RandomGenerator& random);

}  // namespace lockstep
