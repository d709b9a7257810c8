#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fetch/fetch_options.h"
#include "fetch/go/go_tree.h"
#include "fetch/go/worker_recipe.h"
#include "fetch/pins.h"
#include "fetch/source.h"

namespace lockstep {

/// A built worker.
struct GoWorker {
  std::filesystem::path program;
  /// The library's version, or the path of its checkout.
  std::string version;
  /// A description for reports of how the version was selected.
  std::string origin;
};

/// Selects a source tree of a Go library, builds a worker in it and caches the result. Every method throws
/// Error on failure.
class GoWorkerBuilder {
 public:
  struct SourceSelection {
    GoTree tree;
    /// Why the tree was selected, for reports. Empty if the runner spec names it.
    std::string reason;
    /// Whether the same runner spec can select another version later or on another machine.
    bool is_floating = false;
  };

  /// Returns the version of the `stable` runner, with or without a leading "v", or throws Error.
  using StableVersionGetter = std::function<std::string()>;

  GoWorkerBuilder(EngineIdentity identity, GoWorkerRecipe recipe, FetchOptions options,
                  std::shared_ptr<Pins> pins)
      : identity_(std::move(identity)),
        recipe_(std::move(recipe)),
        options_(std::move(options)),
        pins_(std::move(pins)) {}

  /// Selects the tree of plain `head`. In order of preference, that is: the tree that `go build` would use in
  /// `project_directory`; the version in the lock file; the upstream branch; the newer of `stable` and the
  /// recipe's fallback. `get_stable_version` is called only if the branch is unavailable or may be stale.
  SourceSelection SelectDefault(const std::filesystem::path& project_directory,
                                const StableVersionGetter& get_stable_version) const;

  /// Selects `ref`: a version, pseudo-version, branch or commit.
  SourceSelection SelectRef(const std::string& ref) const;

  /// Selects the checkout in `directory`, ignoring any go.work file outside that directory.
  SourceSelection SelectCheckout(const std::filesystem::path& directory) const;

  /// Returns the worker for `selection`. A checkout is rebuilt whenever one of its input files has changed.
  GoWorker Build(const SourceSelection& selection) const;

 private:
  GoTree MakeVersionTree(const std::string& version) const;
  std::string ResolveRef(const std::string& ref) const;
  SourceSelection SelectUpstream(const StableVersionGetter& get_stable_version) const;
  std::filesystem::path BuildVersion(const GoTree& tree) const;
  std::filesystem::path BuildCheckout(const GoTree& tree) const;
  std::vector<std::string> WriteSources(const GoTree& tree,
                                        const std::filesystem::path& output_directory) const;
  std::string ConcatenateSources() const;

  EngineIdentity identity_;
  GoWorkerRecipe recipe_;
  FetchOptions options_;
  std::shared_ptr<Pins> pins_;
};

}  // namespace lockstep
