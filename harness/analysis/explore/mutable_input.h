#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lockstep/case.h"
#include "suites/input_reader.h"

namespace lockstep {

/// An in-memory copy of a case's input that can be mutated and shrunk. Copies share unmodified documents.
struct MutableInput {
  /// A parsed JSON, Hjson or YAML file that an input field names.
  struct Document {
    std::shared_ptr<const Value> content;
    /// The key of the member of `content` that may be modified. If empty, all of it may be.
    std::string mutable_key;
    /// A policy is never mutated, and is shrunk only by removing nodes.
    bool is_policy = false;
    bool is_modified = false;
  };

  /// The case from which this input was derived.
  std::shared_ptr<const Case> origin;
  Value fields;
  /// The names of the fields that contain arbitrary data, as opposed to paths or strings.
  std::vector<std::string> data_fields;
  /// By the path of the original file, which is never written.
  std::map<std::string, Document> documents;
  /// The files that the policy references, as CaseExtension::ListWorkTreeReferences returns them.
  std::map<std::filesystem::path, std::filesystem::path> policy_references;
};

/// Converts between Case and MutableInput. The cases that it returns have `expect: SAME`. Not thread-safe.
class InputConverter {
 public:
  explicit InputConverter(const FormatContext& context) : schema_(context.schema), reader_(context) {}

  /// A file that cannot be parsed gets no document, and so is never modified.
  MutableInput ToMutableInput(const Case& test);

  /// Writes the modified documents of `input` to `directory` and returns a case that reads them. Returns
  /// `std::nullopt` if `input` would be invalid in a suite.
  std::optional<Case> ToCase(const MutableInput& input, const std::filesystem::path& directory);

  /// Writes all files of `input` to `directory`. Returns a case that reads them, and its fields as they would
  /// appear in a suite in that directory. Throws Error if a file cannot be written or `input` is invalid.
  std::pair<Case, Value> ExportCase(const MutableInput& input, const std::filesystem::path& directory);

 private:
  std::optional<MutableInput::Document> LoadDocument(const std::string& file, bool is_policy) const;
  Case ReadCase(const Case& origin, const Value& suite_fields, const std::string& directory);

  const InputSchema& schema_;
  InputReader reader_;
  // The results of LoadDocument, by path.
  std::map<std::string, std::optional<MutableInput::Document>> documents_;
};

/// Calls `visit` for each string and each item of a string list in `fields`, except in `data_fields`.
void ForEachStringField(Value& fields, const std::vector<std::string>& data_fields,
                        const std::function<void(std::string&)>& visit);

}  // namespace lockstep
