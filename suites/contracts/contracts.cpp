#include "suites/contracts/contracts.h"

#include <format>

#include "base/io/files.h"
#include "base/text/text.h"
#include "suites/contracts/cases.h"
#include "suites/contracts/yaml_contract.h"

namespace lockstep {
namespace {

constexpr std::string_view kContractSuffix = ".contract.yaml";

class ContractsFormat : public SuiteFormat {
 public:
  explicit ContractsFormat(const FormatContext& context) : context_(context) {}

  bool MatchesFile(const fs::path& path) const override { return path.string().ends_with(kContractSuffix); }

  std::optional<std::string> SuggestFileName(const std::filesystem::path& file) const override {
    const std::string file_name = file.filename();
    if (MatchesFile(file_name)) return std::nullopt;
    for (const std::string_view suffix :
         {".contract.yaml", ".contract.yml", ".contracts.yaml", ".contracts.yml"}) {
      if (ToLower(file_name).ends_with(suffix))
        return file_name.substr(0, file_name.size() - suffix.size()).append(kContractSuffix);
    }
    return std::nullopt;
  }

  std::vector<Case> Read(const fs::path& file, Diagnostics& diagnostics) override {
    const size_t initial_error_count = diagnostics.size();
    YamlDocument document(file, diagnostics);
    document.IgnoreKeys(context_.ignored_keys, kIgnoreKeysHint);
    const YamlField root = document.root();
    if (!root.is_map())
      throw Error("the file defines no hooks", "write each hook as NAME: TEXT, such as always-true: 'true'");
    const std::shared_ptr<const Contract> contract = contracts::ReadContract(root);
    if (diagnostics.size() > initial_error_count) return {};
    contracts::ValidateHooks(
        *contract, [&](const std::string& hook) { return root[hook].location(); }, diagnostics);
    std::vector<Case> cases =
        contracts::MakeCases(contract, file.lexically_relative(context_.root), root["language"].location());
    for (Case& test : cases) SetReproductionCommand(test);
    return cases;
  }

 private:
  // The runner's reproduction command would send only the last request, without the load that it depends on.
  void SetReproductionCommand(Case& test) const {
    const std::string command = std::format("lockstep run {} --filter {} -v",
                                            QuoteArgument(context_.root.string()), QuoteArgument(test.id()));
    test.procedure = [check = std::move(test.procedure), command](Conversation& engine) {
      Outcome outcome = check(engine);
      outcome.command = command;
      return outcome;
    };
  }

  const FormatContext& context_;
};

}  // namespace

FormatFactory ReadContractsFormat(const YamlField& settings) {
  if (settings && !(settings.is_map() && settings.GetEntries().empty()))
    settings.AddError("the format \"contracts\" has no settings", "write contracts: {}");
  return [](const FormatContext& context) { return std::make_unique<ContractsFormat>(context); };
}

}  // namespace lockstep
