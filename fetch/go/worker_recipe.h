#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/data/version.h"
#include "base/data/yaml.h"
#include "base/text/template.h"
#include "fetch/go/module_paths.h"

namespace lockstep {

/// Describes how to build a worker for an engine that is a Go library.
struct GoWorkerRecipe {
  GoModulePaths module;
  /// The content of the worker's main source file. It can import any package that the module imports.
  std::string source;
  /// The contents of further files of package main. Each is compiled only if its imports exist in the tree.
  std::vector<std::string> optional_sources;
  /// The upstream branch that plain `head` follows.
  std::string branch;
  /// The minimum version to use if `branch` cannot be resolved. If empty, `head` is then missing.
  std::string fallback;
  /// Linker flags, applied only when a tagged version is built.
  Template linker_flags;
  /// The tagged versions that `source` compiles against. Unset means all.
  std::optional<VersionRange> versions;
};

/// Parses `head`, a profile's `head` map that has the key `go-worker`. `read_source` returns the content of
/// a source file that the map names, or throws Error. Errors are added to the map's document.
GoWorkerRecipe ReadGoWorkerRecipe(const YamlField& head,
                                  const std::function<std::string(const std::string&)>& read_source);

}  // namespace lockstep
