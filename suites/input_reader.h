#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "suites/case_extension.h"
#include "suites/input_schema.h"

namespace lockstep {

/// Builds a case's input from the engine's fields, and adds the requirements that the fields imply.
class InputReader {
 public:
  explicit InputReader(const FormatContext& context);

  /// Reads the fields of `item` into `test`, and resolves paths against `directory`. Errors are added to the
  /// diagnostics of the item's document.
  void Read(const YamlField& item, const std::string& directory, Case& test);

  /// Reads `fields`, which a format generated, into `test`. Throws Error, located at `test.where`, if they do
  /// not match the engine's schema.
  void Read(const Value& fields, const std::string& directory, Case& test);

  const CaseExtension& extension() const { return *extension_; }

 private:
  // Reports each of `files` that the engine would ignore because of the letter case of its extension.
  void ValidateFileExtensions(const YamlField& item, const std::vector<std::filesystem::path>& files) const;
  // Returns a hint for the first policy in `files` that has an invalid encoding, or an empty string.
  std::string FindEncodingHint(const std::vector<std::filesystem::path>& files) const;

  const InputSchema& schema_;
  std::map<std::string, std::string> hints_by_path_;
  std::unique_ptr<CaseExtension> extension_;
};

}  // namespace lockstep
