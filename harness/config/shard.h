#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lockstep/case.h"

namespace lockstep {

/// One of `count` disjoint subsets of a plan's cases. The default contains every case.
struct Shard {
  /// Parses "i/n"; empty `text` yields the default. Throws Error unless 1 <= i <= n.
  static Shard Parse(const std::string& text);

  /// Returns "i/n".
  std::string Format() const;

  /// Returns whether this shard contains each of `cases`. Cases that are connected by jobs or prerequisites
  /// are in the same shard. The assignment depends only on names, so adding a case moves no unconnected case.
  std::vector<bool> ComputeMembership(const std::vector<Case>& cases) const;

  /// One-based.
  size_t index = 1;
  size_t count = 1;
};

}  // namespace lockstep
