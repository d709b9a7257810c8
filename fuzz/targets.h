#pragma once

#include <string>
#include <vector>

namespace lockstep::fuzz {

/// A parser under test, and the properties that must be true of every input that it accepts.
struct Target {
  std::string name;
  /// Throws Error if `text` is invalid, and std::logic_error if a property is violated.
  void (*check)(const std::string& text);
  /// Valid inputs from which mutation starts.
  std::vector<std::string> seeds;

  /// Returns false if `check` throws Error. Any other exception indicates a bug, and propagates.
  bool Accepts(const std::string& text) const;
};

const std::vector<Target>& GetTargets();

}  // namespace lockstep::fuzz
