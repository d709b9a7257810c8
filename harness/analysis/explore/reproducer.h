#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/analysis/releases.h"
#include "lockstep/result.h"

namespace lockstep {

/// One case that reproduces a difference between two runners.
struct Reproducer {
  /// Returns the outcome on the older (0) or the newer (1) runner.
  const Outcome& outcome(size_t runner) const { return *run.cases.front().cells.at(runner).outcome(); }

  /// Contains the case's input files. Empty if the difference occurs only in the original suite's directory,
  /// or if `has_secret_input` is true.
  std::filesystem::path directory;
  /// The older and the newer runner.
  std::array<VersionedRunner, 2> releases;
  /// The result of the case on those runners.
  RunResult run;
  /// The case's input fields in suite syntax.
  Value fields;
  /// See MutableInput::data_fields.
  std::vector<std::string> data_fields;
  /// Whether nothing was written because the difference needs an input that contains a secret.
  bool has_secret_input = false;
};

/// Returns whether `reproducer.fields` or a file in `reproducer.directory` contains a secret.
bool HasSecretInput(const Reproducer& reproducer);

/// Writes three files to `reproducer.directory`: .ptests.yaml with the case, lockstep.yaml with the two
/// runners, and reproduce.sh, which runs both without lockstep. Omits secrets. Throws Error if a write fails.
void WriteReproducer(const Reproducer& reproducer, const Config& config);

}  // namespace lockstep
