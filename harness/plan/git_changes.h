#pragma once

#include <filesystem>
#include <string>

#include "base/io/path_set.h"

namespace lockstep {

/// The paths that differ from the merge base of a ref and HEAD, or that git does not track.
class GitChanges {
 public:
  /// Queries the checkout that contains `directory`. Throws Error if git fails, or if `ref` has no merge base
  /// with HEAD.
  GitChanges(const std::filesystem::path& directory, const std::string& ref);

  /// Returns whether the physical `path`, or a path in its tree, is modified, added, deleted, untracked or
  /// ignored, or exists outside the checkout.
  bool IsChanged(const std::string& path) const;

  /// The tracked paths that differ from the merge base.
  const PathSet& modified_paths() const { return modified_paths_; }

 private:
  std::filesystem::path checkout_;
  PathSet modified_paths_;
  PathSet unverified_paths_;
};

}  // namespace lockstep
