#include "harness/plan/git_changes.h"

#include <format>

#include "base/io/files.h"
#include "base/process/git.h"
#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "base/try_invoke.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

std::string FindMergeBase(const fs::path& checkout, const std::string& ref) {
  const auto merge_base =
      TryInvoke([&] { return RunGit(checkout, {"merge-base", "--end-of-options", ref, "HEAD"}); });
  if (merge_base) return std::string(Trim(*merge_base));
  ThrowIfInterrupted();
  const bool ref_exists =
      TryInvoke([&] {
        return RunGit(checkout, {"rev-parse", "--verify", "--end-of-options", ref + "^{commit}"});
      }).has_value();
  const std::string message = std::format(
      "--changed {}: {}", ref, ref_exists ? "the ref has no merge base with HEAD" : "the ref does not exist");
  if (Trim(RunGit(checkout, {"rev-parse", "--is-shallow-repository"})) == "true") {
    throw Error(
        message + " in this shallow clone",
        std::format("deepen it with `git fetch --unshallow`{}, or set `fetch-depth: 0` for actions/checkout",
                    ref_exists ? "" : " and fetch the ref"));
  }
  throw Error(message, "specify a fetched branch, tag or commit that shares history with HEAD");
}

// Adds the paths whose changes `git diff` does not detect, in `checkout` and its submodules.
void AddUnverifiedPaths(const fs::path& checkout, PathSet& paths) {
  for (const std::string& name : ListGitRecords(checkout, {"ls-files", "-z", "--others", "--directory"}))
    paths.insert(ResolvePath(checkout, name));
  // A record is "TAG MODE OBJECT STAGE\tPATH". A tag other than H marks, for example, an assume-unchanged
  // file.
  for (const std::string& record : ListGitRecords(checkout, {"ls-files", "-z", "-v", "--stage"})) {
    if (record.starts_with("H 1") && !record.starts_with("H 160000")) continue;
    const fs::path path = checkout / SplitOnce(record, '\t').second;
    if (record.starts_with("H 160000") && FindGitCheckout(path) == path) {
      AddUnverifiedPaths(path, paths);
    } else {
      paths.insert(path);
    }
  }
}

}  // namespace

GitChanges::GitChanges(const fs::path& directory, const std::string& ref)
    : checkout_(ResolvePath(directory, Trim(RunGit(directory, {"rev-parse", "--show-cdup"})))) {
  for (const std::string& name :
       ListGitRecords(checkout_, {"diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=none",
                                  FindMergeBase(checkout_, ref), "--"}))
    modified_paths_.insert(checkout_ / name);
  AddUnverifiedPaths(checkout_, unverified_paths_);
}

bool GitChanges::IsChanged(const std::string& path) const {
  std::error_code ignored;
  return HasOverlap(modified_paths_, path) || HasOverlap(unverified_paths_, path) ||
         (!IsWithin(path, checkout_) && fs::exists(fs::symlink_status(path, ignored)));
}

}  // namespace lockstep
