#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/analysis/explore/mutable_input.h"

/// Writes the files of a MutableInput to a directory. If a policy with `policy_references` is written, the
/// referenced files are copied too, and the directory becomes a git working tree so that they resolve. Every
/// function throws Error if a file cannot be written.
namespace lockstep {

/// Writes the modified documents of `input`. Returns its fields with the absolute paths of the new files.
Value WriteModifiedFiles(const MutableInput& input, const std::filesystem::path& directory);

/// Writes every file that a field of `input` names. Returns its fields with paths relative to `directory`.
Value WriteAllFiles(const MutableInput& input, const std::filesystem::path& directory);

/// Deletes from `directory` the copies of `input.policy_references` that are not in `used_files`. A shrunk
/// policy may reference fewer files than the original did.
void RemoveUnusedReferences(const MutableInput& input, const std::vector<std::string>& used_files,
                            const std::filesystem::path& directory);

}  // namespace lockstep
