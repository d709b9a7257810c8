#include "fetch/testing/archives.h"

#include <archive.h>
#include <archive_entry.h>

#include "base/testing/sandbox.h"

namespace lockstep::test {

std::string MakeArchive(const std::string& file_name, const std::vector<ArchiveEntry>& entries) {
  using Kind = ArchiveEntry::Kind;
  const Sandbox sandbox;
  archive* writer = archive_write_new();
  if (file_name.ends_with(".zip")) {
    archive_write_set_format_zip(writer);
  } else {
    archive_write_set_format_gnutar(writer);
  }
  if (file_name.ends_with(".gz")) archive_write_add_filter_gzip(writer);
  if (file_name.ends_with(".xz")) archive_write_add_filter_xz(writer);
  if (file_name.ends_with(".zst")) archive_write_add_filter_zstd(writer);
  archive_write_open_filename(writer, (sandbox / file_name).c_str());
  for (const auto& [name, content, kind] : entries) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, kind == Kind::kPipe ? AE_IFIFO : AE_IFREG);
    archive_entry_set_perm(entry, 04777);
    if (kind == Kind::kFile) archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
    if (kind == Kind::kHardLink) archive_entry_set_hardlink(entry, content.c_str());
    if (kind == Kind::kSymbolicLink) {
      archive_entry_set_filetype(entry, AE_IFLNK);
      archive_entry_set_symlink(entry, content.c_str());
    }
    archive_write_header(writer, entry);
    if (kind == Kind::kFile) archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return ReadFile(sandbox / file_name);
}

std::string MakeTruncatedTar(size_t size) {
  std::string bytes(4096, '\0');
  size_t used_bytes = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_gnutar(writer);
  archive_write_set_bytes_per_block(writer, 0);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used_bytes);
  archive_entry* entry = archive_entry_new();
  archive_entry_set_pathname(entry, "huge");
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_entry_set_size(entry, static_cast<la_int64_t>(size));
  archive_write_header(writer, entry);
  archive_entry_free(entry);
  archive_write_free(writer);
  return bytes;
}

}  // namespace lockstep::test
