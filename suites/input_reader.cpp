#include "suites/input_reader.h"

#include <algorithm>
#include <format>

#include "base/data/json.h"
#include "base/io/files.h"
#include "base/text/encoding.h"
#include "base/text/text.h"
#include "model/requirement.h"
#include "suites/directory_walk.h"

namespace lockstep {

InputReader::InputReader(const FormatContext& context)
    : schema_(context.schema),
      extension_(schema_.make_case_extension ? schema_.make_case_extension(context.root)
                                             : std::make_unique<CaseExtension>()) {}

void InputReader::Read(const YamlField& item, const std::string& directory, Case& test) {
  test.input = ReadInput(item, schema_.fields, directory);
  if (!schema_.file_extensions.empty()) {
    for (const std::string& path : test.input.files) {
      const auto [hint, is_new] = hints_by_path_.try_emplace(path);
      if (is_new) {
        const std::vector<fs::path> files = ListFilesAtPath(path, Symlinks::kFollow);
        if (IsDirectory(path)) ValidateFileExtensions(item, files);
        hint->second = FindEncodingHint(files);
      }
      if (!hint->second.empty()) test.hint = hint->second;
    }
  }
  extension_->CompleteCase(item, test);
  for (const std::string& requirement : test.requirements) {
    if (!IsVersionRequirement(requirement) && !extension_->IsKnownCapability(requirement) &&
        MatchCapability(schema_.capabilities, requirement) != CapabilityMatch::kYes)
      test.unknown_requirements.push_back(requirement);
  }
  // The invalid encoding alone would cause an engine error, so the case would pass vacuously.
  const Expectation::Kind kind = test.expect.kind;
  const bool accepts_engine_error = kind == Expectation::Kind::kError || kind == Expectation::Kind::kSame;
  if (!test.hint.empty() && accepts_engine_error && test.expect.reason.empty())
    item.AddError(test.hint, R"(to test that engine error, set both "expect: ERROR" and "reason")");
}

void InputReader::ValidateFileExtensions(const YamlField& item, const std::vector<fs::path>& files) const {
  for (const fs::path& file : files) {
    const std::string extension = file.extension();
    const auto expected_extension = std::ranges::find(schema_.file_extensions, ToLower(extension), ToLower);
    if (expected_extension == schema_.file_extensions.end() ||
        std::ranges::contains(schema_.file_extensions, extension))
      continue;
    item.AddError(std::format("the engine ignores {} because of its extension", FormatDisplayPath(file)),
                  std::format("change the extension to {}", *expected_extension));
  }
}

std::string InputReader::FindEncodingHint(const std::vector<fs::path>& files) const {
  for (const fs::path& file : files) {
    if (file.extension() != schema_.file_extensions.front()) continue;
    if (std::string hint = FormatEncodingHint(file, {Encoding::kUtf8WithBom}); !hint.empty()) return hint;
  }
  return "";
}

void InputReader::Read(const Value& fields, const std::string& directory, Case& test) {
  try {
    Diagnostics diagnostics;
    const YamlDocument document(ToFlowYaml(fields), test.where.file, diagnostics);
    document.root().ValidateKeys(schema_.GetFieldNames());
    Read(document.root(), directory, test);
    diagnostics.ThrowIfAny();
  } catch (const Error& error) {
    std::vector<Fault> diagnostics = error.faults();
    for (Fault& diagnostic : diagnostics) {
      if (diagnostic.where.file == test.where.file) diagnostic.where.line = std::max(test.where.line, 1);
    }
    throw Error(std::move(diagnostics));
  }
}

}  // namespace lockstep
