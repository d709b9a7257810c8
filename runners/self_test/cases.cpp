#include "runners/self_test/cases.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

#include "base/io/files.h"
#include "base/text/text.h"
#include "base/try_invoke.h"
#include "suites/case_reader.h"

namespace lockstep {
namespace {

// Returns the schema of self-test cases. Its formats are the profile's own, without the project's settings.
InputSchema MakeSelfTestSchema(InputSchema schema, const YamlField& profile_root) {
  schema.verdicts.emplace_back(kUnsupportedVerdict);
  schema.formats.clear();
  ReadFormats(profile_root["formats"], schema);
  return schema;
}

std::string SerializeInlineFile(const YamlField& entry) {
  const Value value = entry.ToValue();
  if (const auto* bytes = value.As<Value::Bytes>()) return bytes->data;
  return entry.is_map() || entry.is_list() ? ToJson(value) : entry.ReadString();
}

class SelfTestReader {
 public:
  SelfTestReader(const Profile& profile, const GeneratedFileCache& cache)
      : profile_(profile),
        cache_(cache),
        document_(profile.text, profile.file.empty() ? profile.identity.engine : profile.file, diagnostics_),
        schema_(MakeSelfTestSchema(profile.schema, document_.root())) {}

  std::expected<SelfTestCases, std::string> ReadAll() && {
    for (const YamlField& item : document_.root()["self-test"].GetItems()) ReadItem(item);
    return TryInvoke([&] {
      diagnostics_.ThrowIfAny();
      return std::move(result_);
    });
  }

 private:
  void ReadItem(const YamlField& item) {
    const bool has_inline_files = item.is_map() && item["inline-files"];
    const fs::path directory =
        has_inline_files ? WriteInlineFiles(item["inline-files"]) : GetProfileDirectory();
    const FormatContext context{.root = directory,
                                .schema = schema_,
                                .get_generated_directory =
                                    [this](const std::string& key, const auto& populate) {
                                      return cache_.GetOrCreateDirectory(key, populate);
                                    },
                                .get_tool_path = [](const std::string& name) -> fs::path {
                                  throw Error(std::format("a self-test cannot use the tool {}", name),
                                              "use the tool's output as the input");
                                }};
    std::vector<Case> cases;
    if (item.is_map() && item["suite-file"]) {
      cases = ReadSuiteFile(item, context);
    } else if (auto test = CaseReader(context, {"inline-files"}).ReadCase(item, directory)) {
      cases.push_back(*std::move(test));
    }
    for (Case& test : cases) {
      if (test.expect.kind == Expectation::Kind::kSame)
        item["expect"].AddError("a self-test case cannot expect SAME", "specify the correct result");
      // A derived requirement could skip exactly the case that detects a change in the engine.
      test.requirements = ReadRequirements(item["requires"], schema_);
      for (const std::string& file : test.input.files) {
        if (!has_inline_files || !IsWithin(file, directory)) AppendUnique(result_.external_files, file);
      }
      result_.cases.push_back(std::move(test));
    }
  }

  // A built-in profile without an adapter has no directory and no files.
  fs::path GetProfileDirectory() const {
    return profile_.identity.directory.empty() ? "/" : profile_.identity.directory;
  }

  fs::path WriteInlineFiles(const YamlField& map) const {
    std::map<fs::path, std::string> files;
    std::string key = "self-test";
    for (const YamlField& entry : map.GetEntries()) {
      const fs::path path = fs::path(entry.key()).lexically_normal();
      if (path.is_absolute() || !path.has_filename() || *path.begin() == ".." || path == ".") {
        entry.AddError(std::format(R"("inline-files" cannot create "{}")", entry.key()),
                       "use a relative file path without \"..\"");
        continue;
      }
      const std::string& content = files[path] = SerializeInlineFile(entry);
      key += std::format("\n{} {} {}", path.native(), content.size(), content);
    }
    return cache_.GetOrCreateDirectory(key, [&](const fs::path& directory) {
      for (const auto& [path, content] : files) WriteFile(directory / path, content);
    });
  }

  // Reads the cases of `suite-file`. The item's `expect` replaces that of the last one.
  std::vector<Case> ReadSuiteFile(const YamlField& item, const FormatContext& context) {
    item.ValidateKeys({"name", "suite-file", "suite-format", "inline-files", "expect", "requires"});
    const std::string name = item.GetRequired("name", "CASE-NAME").ReadString();
    const std::string format_name = item["suite-format"].ReadString();
    const auto format = schema_.formats.find(format_name);
    if (format == schema_.formats.end()) {
      item.AddError(
          std::format(R"("suite-format" is "{}", which is not in the profile's "formats")", format_name),
          FormatSuggestion(format_name, schema_.formats | std::views::keys | std::ranges::to<std::vector>()));
      return {};
    }
    std::vector<Case> cases;
    try {
      cases = format->second(context)->Read(ResolvePath(context.root, item["suite-file"].ReadString()),
                                            diagnostics_);
    } catch (const Error& error) {
      item["suite-file"].AddError(error);
    }
    for (Case& test : cases) test.name = std::format("{}/{}", name, test.name);
    const auto expectation =
        ParseExpectation(item["expect"], {.verdicts = schema_.verdicts, .allow_error = true});
    if (expectation && !cases.empty()) cases.back().expect = *expectation;
    return cases;
  }

  const Profile& profile_;
  const GeneratedFileCache& cache_;
  Diagnostics diagnostics_;
  YamlDocument document_;
  InputSchema schema_;
  SelfTestCases result_;
};

}  // namespace

std::expected<SelfTestCases, std::string> ReadSelfTestCases(const Profile& profile,
                                                            const GeneratedFileCache& cache) {
  return SelfTestReader(profile, cache).ReadAll();
}

}  // namespace lockstep
