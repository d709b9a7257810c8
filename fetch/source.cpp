#include "fetch/source.h"

#include <unistd.h>

#include <format>

#include "base/io/files.h"
#include "base/text/text.h"

namespace lockstep {

void FetchRequest::VerifyDigest(const std::string& artifact, const std::string& digest) const {
  if (MatchesDigest(digest)) return;
  throw DigestMismatchError(
      std::format("digest mismatch: {} has {}, but {} {}", artifact, digest,
                  is_pinned ? "lockstep.lock pins" : "its published digest is", expected_digest),
      is_pinned ? "investigate the change; if you trust it, run `lockstep lock --update`"
                : "retry; if the mismatch persists, report it to the publisher or the mirror's operator");
}

fs::path PrepareExecutable(const fs::path& directory, const std::string& relative_path) {
  fs::path program = ResolvePath(directory, relative_path);
  if (!IsWithin(program, directory) || !IsFile(program)) {
    std::vector<std::string> file_names;
    for (const fs::path& child : ListDirectory(directory)) file_names.push_back(child.filename());
    throw Error(std::format("the release has no file \"{}\"; its top-level directory contains: {}",
                            relative_path, TruncateMiddle(Join(file_names, ", "), 300)),
                "set the source's `path:` to the program's path in the release");
  }
  if (access(program.c_str(), X_OK) != 0) {
    fs::permissions(program, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }
  return program;
}

}  // namespace lockstep
