#pragma once

#include <string>
#include <vector>

#include "fetch/go/go_mod.h"

namespace lockstep {

/// Returns the Go file `source` with its import paths adapted to the module that `go_mod` describes.
///
/// `module_paths` lists the paths that this module has had. An import from any of them gets the path that
/// `go_mod` declares. The parent of each path is an owner, such as github.com/acme. An import from another
/// module of one of these owners gets the owner under which `go_mod` requires that module, preferring a
/// direct requirement to an indirect one. Each import must be on its own line, as gofmt writes it.
std::string RewriteImportPaths(const std::string& source, const std::vector<std::string>& module_paths,
                               const GoModFile& go_mod);

}  // namespace lockstep
