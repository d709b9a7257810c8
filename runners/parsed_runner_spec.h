#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/data/version.h"
#include "lockstep/runner_spec.h"

namespace lockstep {

/// A RunnerSpec whose `spec` string has been parsed.
struct ParsedRunnerSpec {
  enum class Kind {
    kHead,
    kHeadAtRef,
    kHeadAtCheckout,
    kStable,
    kEol,
    kVersion,
    kRange,
    kLast,
    kMinors,
    kBinary,
    /// `source.worker` is set.
    kWorker,
    /// `source.library` is set.
    kLibrary,
  };

  /// Parses `source`, for an engine whose release tags start with `tag_prefix`. Throws Error if it is
  /// malformed.
  static ParsedRunnerSpec Parse(const RunnerSpec& source, const std::string& tag_prefix);

  bool is_head() const {
    return kind == Kind::kHead || kind == Kind::kHeadAtRef || kind == Kind::kHeadAtCheckout;
  }
  /// Whether the number of runners depends on the list of releases.
  bool is_version_set() const { return kind == Kind::kRange || kind == Kind::kLast || kind == Kind::kMinors; }

  /// Returns `name`, or the default name of this kind of runner if `name` is empty.
  std::string GetRunnerName() const;

  /// Returns the absolute paths of the existing files that the spec names: the binary, or the files in the
  /// worker's command.
  std::vector<std::filesystem::path> ListFiles() const;

  /// Returns the elements of `stable_versions` (newest first) that the spec selects. Throws Error if there
  /// are none.
  std::vector<std::string> SelectVersions(const std::vector<std::string>& stable_versions) const;

  RunnerSpec source;
  Kind kind = Kind::kHead;
  /// `source.name`, or the NAME of "NAME=SPEC". May be empty.
  std::string name;
  /// The SPEC of "NAME=SPEC".
  std::string text;
  /// A version without its prefix, a git ref, or an absolute path, depending on `kind`.
  std::string target;
  std::optional<VersionRange> range;
  /// The N of "last:N" and "minors:N".
  size_t count = 0;
};

/// Returns the directory against which the relative paths in `spec` are resolved.
std::filesystem::path GetBaseDirectory(const RunnerSpec& spec);

/// Returns whether `spec` is a version range, "last:N" or "minors:N", without "NAME=". This does not depend
/// on the engine.
bool IsVersionSetSpec(const RunnerSpec& spec);

/// Applies the `configured` runners of lockstep.yaml to a runner `requested` by a flag or variable. A bare
/// name selects the entry of that name. "NAME=SPEC" inherits the entry's `engine`, `env` and `args`.
RunnerSpec InheritRunnerSettings(RunnerSpec requested, const std::vector<RunnerSpec>& configured);

/// Splits the value of LOCKSTEP_RUNNERS at commas and whitespace, except inside a version range or the path
/// of an existing file.
std::vector<std::string> SplitRunnerSpecs(const std::string& text);

}  // namespace lockstep
