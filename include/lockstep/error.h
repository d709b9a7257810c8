#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace lockstep {

/// A location in a source file. `line` is 1-based; 0 refers to the entire file.
struct Location {
  std::string file;
  int line = 0;
};

/// A diagnostic: one error in the options, the configuration or a suite. A failure of an engine is not a
/// Fault but an Outcome.
struct Fault {
  /// `where.file` is empty if the error is not in a file.
  Location where;
  std::string message;
  /// A suggested fix. May be empty.
  std::string fix;
};

/// Formats `location` as "file:line". A file inside the working directory is shown as a relative path.
std::string Describe(const Location& location);

/// Formats `diagnostic` as "file:line: message", followed by the fix on a separate line.
std::string Describe(const Fault& diagnostic);

/// The only exception type that lockstep throws. `what()` returns all of its diagnostics, formatted by
/// Describe.
class Error : public std::runtime_error {
 public:
  explicit Error(std::string message, std::string fix = {});
  Error(Location location, std::string message, std::string fix = {});
  /// `diagnostics` must not be empty.
  explicit Error(std::vector<Fault> diagnostics);

  /// Returns the diagnostics. There is at least one.
  const std::vector<Fault>& faults() const { return *faults_; }

 private:
  std::shared_ptr<const std::vector<Fault>> faults_;
};

}  // namespace lockstep
