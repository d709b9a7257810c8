#include "harness/analysis/explore/input_files.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <system_error>

#include "base/data/json.h"
#include "base/io/files.h"
#include "base/process/git.h"
#include "base/text/text.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

// Returns true if discovery would treat a file named `name` as a suite or as settings, possibly misspelled.
bool IsReservedFileName(const fs::path& name) {
  return IsOneOf(ToLower(name.extension().native()), {".yaml", ".yml", ".json", ".txt", ".lock"}) &&
         (name.native().contains("ptests") || name.native().starts_with("lockstep."));
}

// Reproducers are meant to be shared, so hidden files in a directory, such as .env, are never copied.
void CopyVisibleFiles(const fs::path& source, const fs::path& destination) {
  if (!IsDirectory(source)) return CopyWritable(source, destination);
  const std::vector<fs::path> files = ListFilesRecursively(source, Symlinks::kFollow);
  CreateDirectories(destination);
  for (const fs::path& file : files) {
    const fs::path relative = file.lexically_relative(source);
    if (IsFile(file) && !("/" + relative.native()).contains("/.") && !IsReservedFileName(file.filename()))
      CopyWritable(file, destination / relative);
  }
}

class InputFileWriter {
 public:
  InputFileWriter(const MutableInput& input, const fs::path& directory, bool writes_all_files)
      : input_(input), directory_(directory), writes_all_files_(writes_all_files) {
    for (const fs::path& path : input.policy_references | std::views::keys) used_names_.insert(*path.begin());
  }

  // Returns the fields with their paths replaced.
  Value WriteFiles() && {
    const auto is_modified_policy = [](const auto& entry) {
      return entry.second.is_policy && entry.second.is_modified;
    };
    if (writes_all_files_ || std::ranges::any_of(input_.documents, is_modified_policy)) CopyReferences();
    const std::vector<std::string>& files = input_.origin->input.files;
    Value fields = input_.fields;
    ForEachStringField(fields, input_.data_fields, [&](std::string& text) {
      // A path may have a prefix, as in "fs:/evidence".
      const auto file = std::ranges::find_if(
          files, [&](const std::string& path) { return text == path || text.ends_with(":" + path); });
      if (file != files.end()) text.replace(text.size() - file->size(), file->size(), WriteInputFile(*file));
    });
    return fields;
  }

 private:
  void CopyReferences() const {
    if (input_.policy_references.empty()) return;
    for (const auto& [relative, source] : input_.policy_references)
      CopyWritable(source, directory_ / relative);
    if (!IsDirectory(directory_ / ".git")) RunGit(directory_, {"init", "--quiet", "--template="});
  }

  // Returns the path by which the fields refer to `file`.
  fs::path WriteInputFile(const std::string& file) {
    const auto document = input_.documents.find(file);
    const bool is_modified = document != input_.documents.end() && document->second.is_modified;
    if (!is_modified && !writes_all_files_) return file;
    if (!copies_.contains(file)) {
      const fs::path name = AllocateName(file);
      copies_[file] = name;
      if (is_modified) {
        // Only a YAML file can have content that JSON cannot represent.
        const Value& content = *document->second.content;
        WriteFile(directory_ / name,
                  (IsJsonRepresentable(content) ? ToIndentedJson(content) : ToFlowYaml(content)) + "\n");
      } else {
        CopyVisibleFiles(file, directory_ / name);
      }
    }
    return writes_all_files_ ? copies_[file] : directory_ / copies_[file];
  }

  // A file retains its name unless that is reserved. If the name is in use, it goes into a subdirectory.
  fs::path AllocateName(const fs::path& file) {
    fs::path name = file.filename();
    if (IsReservedFileName(name)) name = "input" + name.extension().native();
    return used_names_.insert(name).second ? name : std::to_string(copies_.size()) / name;
  }

  const MutableInput& input_;
  const fs::path& directory_;
  bool writes_all_files_;
  std::set<fs::path> used_names_ = {"reproduce.sh"};
  // The path of each copy relative to `directory_`, by the path of the original.
  std::map<std::string, fs::path> copies_;
};

}  // namespace

Value WriteModifiedFiles(const MutableInput& input, const fs::path& directory) {
  return InputFileWriter(input, directory, /*writes_all_files=*/false).WriteFiles();
}

Value WriteAllFiles(const MutableInput& input, const fs::path& directory) {
  return InputFileWriter(input, directory, /*writes_all_files=*/true).WriteFiles();
}

void RemoveUnusedReferences(const MutableInput& input, const std::vector<std::string>& used_files,
                            const fs::path& directory) {
  if (input.policy_references.empty()) return;
  bool has_references = false;
  for (const fs::path& relative : input.policy_references | std::views::keys) {
    const bool is_used = std::ranges::contains(used_files, (directory / relative).native());
    has_references |= is_used;
    // Also removes the parent directories that become empty.
    std::error_code error;
    for (fs::path path = relative; !is_used && !path.empty() && fs::remove(directory / path, error);)
      path = path.parent_path();
  }
  if (!has_references) fs::remove_all(directory / ".git");
}

}  // namespace lockstep
