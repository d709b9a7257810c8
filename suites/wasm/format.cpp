#include "suites/wasm/format.h"

#include <algorithm>
#include <expected>
#include <format>
#include <mutex>

#include "base/io/files.h"
#include "base/text/text.h"
#include "suites/input_schema.h"
#include "suites/wasm/cases.h"
#include "suites/wasm/conversion.h"

namespace lockstep::wasm {
namespace {

// A file, directory or glob in the settings, relative to the directory of the settings file.
class PathPattern {
 public:
  PathPattern(const YamlField& field, const std::string& text)
      : base_directory_(fs::path(field.location().file).parent_path()) {
    glob_ = ResolvePath(base_directory_, text).lexically_relative(base_directory_);
    Input unused;
    if (text.find_first_of("*?") == std::string::npos) AddInputFile(field, text, base_directory_, unused);
  }

  bool Matches(const fs::path& file) const {
    const std::string path = file.lexically_relative(base_directory_);
    return glob_ == "." || MatchesGlob(glob_, path) || MatchesGlob(glob_ + "/*", path);
  }

 private:
  fs::path base_directory_;
  std::string glob_;
};

struct Proposal {
  std::string name;
  Location where;
  PathPattern pattern;
};

struct Settings {
  std::vector<Proposal> proposals;
  std::vector<PathPattern> ignored;
};

bool HasExtension(const fs::path& path, std::string_view extension) {
  return ToLower(path.extension().native()) == extension;
}

class WasmFormat : public SuiteFormat {
 public:
  WasmFormat(const FormatContext& context, Settings settings)
      : context_(context), settings_(std::move(settings)) {}

  bool MatchesFile(const fs::path& path) const override {
    const fs::path file = context_.root / path;
    const bool is_script =
        HasExtension(path, ".wast") ||
        (HasExtension(path, ".json") && ReadFilePrefix(file, 64).contains("\"source_filename\""));
    return is_script && std::ranges::none_of(settings_.ignored, [&](const PathPattern& pattern) {
             return pattern.Matches(file);
           });
  }

  std::vector<Case> Read(const fs::path& file, Diagnostics& /*diagnostics*/) override {
    const std::string suite = file.lexically_relative(context_.root);
    if (HasExtension(file, ".json")) {
      Script script = ReadJsonScript(file, context_);
      script.proposals = GetProposals(file);
      return MakeCases(script, file, suite);
    }
    const auto script = ConvertWast(file, GetProposals(file), GetWast2jsonPath(), context_);
    return script ? MakeCases(*script, file, suite)
                  : std::vector{MakeSkippedCase(file, suite, script.error())};
  }

  bool CanReadInParallel() const override { return true; }

 private:
  std::vector<std::string> GetProposals(const fs::path& file) const {
    const std::vector<std::string>& capabilities = context_.schema.capabilities;
    std::vector<std::string> names;
    for (const Proposal& proposal : settings_.proposals) {
      if (!std::ranges::contains(capabilities, proposal.name)) {
        throw Error(proposal.where,
                    std::format("proposal \"{}\" is not a capability in the engine's profile", proposal.name),
                    FormatSuggestion(proposal.name, capabilities));
      }
      if (proposal.pattern.Matches(file)) AppendUnique(names, proposal.name);
    }
    // The layout of the official testsuite. wast2json accepts some proposals without their flags.
    const fs::path directory = file.parent_path();
    if (directory.parent_path().filename() == "proposals" &&
        std::ranges::contains(capabilities, directory.filename().native()))
      AppendUnique(names, directory.filename().native());
    return names;
  }

  // Resolves the tool once. On failure every file throws the same diagnostic, which is deduplicated.
  const fs::path& GetWast2jsonPath() {
    const std::scoped_lock lock(mutex_);
    if (!wast2json_) {
      try {
        wast2json_ = context_.get_tool_path("wast2json");
      } catch (const Error& error) {
        wast2json_ = std::unexpected(
            Fault{{context_.root},
                  "wast2json is unavailable: " + error.faults().front().message,
                  "specify another release or a path in lockstep.yaml: `tools: {wast2json: SPEC}`"});
      }
    }
    if (!wast2json_->has_value()) throw Error(std::vector{wast2json_->error()});
    return **wast2json_;
  }

  const FormatContext& context_;
  Settings settings_;
  std::mutex mutex_;
  std::optional<std::expected<fs::path, Fault>> wast2json_;
};

}  // namespace

FormatFactory ReadFormat(const YamlField& settings) {
  settings.ValidateKeys({"proposals", "ignore"});
  Settings parsed;
  for (const YamlField& entry : settings["proposals"].GetEntries()) {
    const PathPattern pattern(entry, entry.key());
    for (const YamlField& name : entry.GetItems())
      parsed.proposals.push_back({name.ReadString(), name.location(), pattern});
  }
  for (const YamlField& item : settings["ignore"].GetItems())
    parsed.ignored.emplace_back(item, item.ReadString());
  return [parsed](const FormatContext& context) { return std::make_unique<WasmFormat>(context, parsed); };
}

}  // namespace lockstep::wasm
