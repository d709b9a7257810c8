#include "harness/analysis/bisect/temporary_clone.h"

#include <format>

#include "base/process/git.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {

TemporaryClone::TemporaryClone(const fs::path& checkout) : checkout_(checkout) {
  if (!IsDirectory(checkout))
    throw Error(std::format("the checkout {} is not a directory", FormatDisplayPath(checkout)),
                "specify a git checkout of the engine");
  prefix_ = Trim(RunGit(checkout, {"rev-parse", "--show-prefix"}));
  const std::string root(Trim(RunGit(checkout, {"rev-parse", "--show-toplevel"})));
  RunGit(directory_.path(), {"clone", "--quiet", "--shared", "--no-checkout", "--", root, "."});
}

std::vector<Commit> TemporaryClone::ReadLog(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"log", "--no-show-signature", "--format=%H%x00%P%x00%h %s"});
  arguments.emplace_back("--");
  std::vector<Commit> commits;
  for (const std::string& line : Split(RunGit(checkout_, std::move(arguments)), '\n')) {
    if (const std::vector<std::string> fields = Split(line, '\0'); fields.size() == 3)
      commits.push_back({fields[0], Split(fields[1], ' '), fields[2]});
  }
  return commits;
}

std::vector<Commit> TemporaryClone::ListCommits(const std::string& older_ref,
                                                const std::string& newer_ref) const {
  const auto resolve_ref = [&](const std::string& ref) {
    try {
      return ReadLog({"-1", "--end-of-options", ref}).at(0);
    } catch (const Error&) {
      throw Error(std::format("{} has no tag or commit \"{}\"", FormatDisplayPath(checkout_), ref),
                  "run `git fetch --tags` in that checkout");
    }
  };
  std::vector<Commit> commits =
      ReadLog({"--first-parent", "--reverse", resolve_ref(older_ref).id + ".." + resolve_ref(newer_ref).id});
  if (!commits.empty() && !commits.front().parents.empty())
    commits.insert(commits.begin(), resolve_ref(commits.front().parents.front()));
  return commits;
}

fs::path TemporaryClone::CheckOutCommit(const Commit& commit) const {
  RunGit(directory_.path(), {"checkout", "--quiet", "--force", "--detach", commit.id});
  // If this commit fails to build, the previous commit's build output must not be used in its place.
  RunGit(directory_.path(), {"clean", "--quiet", "-ffdx"});
  return ResolvePath(directory_.path(), prefix_);
}

}  // namespace lockstep
