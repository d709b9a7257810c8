#pragma once

#include <string>
#include <vector>

namespace lockstep::test {

struct ArchiveEntry {
  enum class Kind { kFile, kSymbolicLink, kHardLink, kPipe };

  std::string name;
  /// A file's content, or a link's target.
  std::string content;
  Kind kind = Kind::kFile;
};

/// Returns an archive of `entries` in the format given by the extension of `file_name`, such as "a.tar.xz".
std::string MakeArchive(const std::string& file_name, const std::vector<ArchiveEntry>& entries);

/// Returns a truncated tar archive whose only file declares a size of `size` bytes.
std::string MakeTruncatedTar(size_t size);

}  // namespace lockstep::test
