#pragma once

#include <string>
#include <vector>

#include "base/io/files.h"

namespace lockstep {

struct Commit {
  std::string id;
  std::vector<std::string> parents;
  /// The abbreviated id and the subject line.
  std::string title;
};

/// A temporary clone of the user's git checkout, in which any commit can be built without modifying that
/// checkout. Every method throws Error if git fails.
class TemporaryClone {
 public:
  explicit TemporaryClone(const fs::path& checkout);

  /// Returns the first-parent commits of `older_ref..newer_ref`, oldest first, preceded by the first parent
  /// of the oldest. The refs are resolved in the user's checkout.
  std::vector<Commit> ListCommits(const std::string& older_ref, const std::string& newer_ref) const;

  /// Checks out `commit` and returns the clone's equivalent of the `checkout` directory. Its contents are
  /// valid until the next call.
  fs::path CheckOutCommit(const Commit& commit) const;

 private:
  std::vector<Commit> ReadLog(std::vector<std::string> arguments) const;

  fs::path checkout_;
  // The path of `checkout_` relative to the root of its working tree.
  std::string prefix_;
  TemporaryDirectory directory_;
};

}  // namespace lockstep
