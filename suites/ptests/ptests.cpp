#include "suites/ptests/ptests.h"

#include <algorithm>
#include <format>

#include "base/io/files.h"
#include "base/text/text.h"
#include "suites/case_reader.h"

namespace lockstep {
namespace {

constexpr std::string_view kPtestsFileName = ".ptests.yaml";

// Whether `item` is a complete case whose name does not occur in `tests`.
bool IsUnreferencedCase(const YamlField& item, const YamlField& tests) {
  const auto has_same_name = [&](const YamlField& test) {
    return test.is_map() && test["name"].ReadString() == item["name"].ReadString();
  };
  return item.is_map() && item["name"] && item["expect"] &&
         std::ranges::none_of(tests.GetItems(), has_same_name);
}

class PtestsFormat : public SuiteFormat {
 public:
  explicit PtestsFormat(const FormatContext& context)
      : root_(context.root),
        ignored_keys_(context.ignored_keys),
        case_reader_(context, {}, kIgnoreKeysHint) {}

  bool MatchesFile(const fs::path& path) const override { return path.filename() == kPtestsFileName; }

  // A name that is only loosely similar is reported only if the file has a `tests` key.
  std::optional<std::string> SuggestFileName(const fs::path& file) const override {
    static const Regex similar_name(
        R"((?i)\A\s*(?:[._]|\w[\w .-]*\.)?ptests?\.ya?ml(?:\.txt|\.ya?ml)?\s*\z)");
    static const Regex loosely_similar_name(
        R"((?i)(?:(?<![a-z])ptest.*|\A\.p[est]{3,6})\.(?:y[aml]{1,3}|json)\z|\A\.ptests?\z)");
    static const Regex tests_key(R"(^\W*tests"?\s*:)");
    const std::string name = file.filename();
    if (MatchesFile(file) || !(name.starts_with('.') || ToLower(name).contains("ptest"))) return std::nullopt;
    const bool is_misnamed = similar_name.Matches(name) || (loosely_similar_name.Matches(name) &&
                                                            tests_key.Matches(ReadFilePrefix(file, 65536)));
    return is_misnamed ? std::optional<std::string>(kPtestsFileName) : std::nullopt;
  }

  std::vector<Case> Read(const fs::path& file, Diagnostics& diagnostics) override {
    YamlDocument document(file, diagnostics);
    document.IgnoreKeys(ignored_keys_, kIgnoreKeysHint);
    const YamlField root = document.root();
    ValidateTopLevelKeys(root);
    // Behind a directory symlink, ".." in a path refers to the parent of the link's target.
    std::error_code ignored;
    const YamlField rejects = root["rejects"];
    std::vector<Case> cases = case_reader_.ReadCases(
        root.GetRequired("tests", "[CASE, ...]"), fs::weakly_canonical(file.parent_path(), ignored),
        IsRejectsKey(rejects) ? std::optional(rejects) : std::nullopt);
    if (cases.empty() && root["tests"].is_list())
      root["tests"].AddError("\"tests\" is empty", "write tests: [CASE, ...]");
    const std::string suite = file.parent_path().lexically_relative(root_);
    for (Case& test : cases) test.suite = suite;
    return cases;
  }

 private:
  // Returns whether the top-level `entry` is the suite's default for `rejects`, and does not define an
  // anchor.
  bool IsRejectsKey(const YamlField& entry) const {
    return entry && entry.key() == "rejects" && case_reader_.HasRejectsKey() && !entry.has_anchor();
  }

  // Any key may define YAML anchors, but a complete case under it that `tests` does not reference is an
  // error.
  void ValidateTopLevelKeys(const YamlField& root) const {
    const auto is_unreferenced = [&](const YamlField& item) {
      return IsUnreferencedCase(item, root["tests"]);
    };
    for (const YamlField& entry : root.GetEntries()) {
      if (entry.key() == "tests" || IsRejectsKey(entry) || case_reader_.IsIgnoredKey(entry.key())) continue;
      if (!entry.has_anchor()) {
        entry.AddRepeatedError(std::format("unknown key \"{}\"", entry.key()),
                               case_reader_.IsCaseKey(entry.key())
                                   ? "indent it under its case"
                                   : FormatSuggestion(entry.key(), {"tests"}) + kIgnoreKeysHint);
      } else if (entry.is_list() && std::ranges::any_of(entry.GetItems(), is_unreferenced)) {
        entry.AddError(std::format("the cases under \"{}\" would never run", entry.key()),
                       "move them under tests:, or prefix the key with x- if they are only templates");
      }
    }
  }

  fs::path root_;
  std::vector<std::string> ignored_keys_;
  CaseReader case_reader_;
};

}  // namespace

std::unique_ptr<SuiteFormat> MakePtestsFormat(const FormatContext& context) {
  return std::make_unique<PtestsFormat>(context);
}

}  // namespace lockstep
