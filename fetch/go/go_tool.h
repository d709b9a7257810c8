#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "fetch/go/go_tree.h"

/// Invocations of the `go` command. On failure, each function throws Error with the command's output, or
/// DigestMismatchError if a module fails Go's checksum verification. A `module_paths` parameter lists the
/// paths of one module, the current one first.
namespace lockstep::go {

/// A module version in Go's module cache.
struct Module {
  std::filesystem::path directory;
  /// The checksum of the source, as in go.sum.
  std::string sum;
};

/// Returns the union of the tagged versions under `module_paths`. A path that does not exist has none.
/// Throws PartialListError if another failure affects only some paths.
std::vector<std::string> ListVersions(const std::vector<std::string>& module_paths);

/// Returns the version of `ref` (a branch, tag or commit) under the first of `module_paths` that has it.
std::string ResolveRef(const std::vector<std::string>& module_paths, const std::string& ref);

/// Downloads exactly `version` of `module`.
Module Download(const std::string& module, const std::string& version);

/// Downloads the version in `tree`. A pseudo-version does not show whether its commit precedes a rename, so
/// it is downloaded under whichever of `module_paths` its go.mod declares.
Module Download(const GoTree& tree, const std::vector<std::string>& module_paths);

/// Builds `targets`, a package or its files, in `tree.directory` with that module's dependencies, and writes
/// the executable to `output`.
void Build(const GoTree& tree, const std::vector<std::string>& targets, const std::filesystem::path& output,
           const std::string& linker_flags = {});

/// Returns the paths outside the module cache that building `targets` in `tree.directory` reads: package
/// directories, embedded files and module files. Downloads missing dependencies, or fails on them if
/// `offline` is set, so that the subsequent build makes no network request.
std::vector<std::string> ListLocalInputs(const GoTree& tree, const std::vector<std::string>& targets,
                                         bool offline);

}  // namespace lockstep::go
