#include "suites/contracts/cases.h"

#include <format>

#include "base/io/files.h"
#include "base/text/text.h"
#include "suites/contracts/checks.h"

namespace lockstep {
namespace contracts {

void ValidateHooks(const Contract& contract, const std::function<Location(const std::string&)>& locate_hook,
                   Diagnostics& diagnostics) {
  const auto add_error = [&](const std::string& hook, const std::string& problem, const std::string& fix) {
    diagnostics.Add(Fault{locate_hook(hook), std::format("hook \"{}\" {}", hook, problem), fix});
  };
  if (contract.ChangeSharedState("leak", 2) && !contract.SharedStateEquals("leak", 2))
    add_error("change-shared-state", "requires a hook that reads the shared state",
              "add the hook shared-state-equals");
  if (Trim(contract.SyntaxError()).empty()) {
    add_error("syntax-error", "is blank", "specify a condition that cannot be parsed");
  } else if (Trim(contract.ActionSyntaxError()).empty()) {
    add_error("action-syntax-error", "is blank", "specify an action that cannot be parsed");
  }
  if (const Contract::Hook name = contract.UnusableFactName();
      name && (Trim(*name).empty() || *name == "x")) {
    add_error("unusable-fact-name", std::format("cannot be \"{}\"", *name),
              "specify a name that the language cannot read, such as a keyword");
  }
}

std::vector<Case> MakeCases(const std::shared_ptr<const Contract>& contract, const std::string& suite,
                            const Location& where) {
  std::vector<Case> cases;
  for (const auto get_checks :
       {GetRuleChecks, GetNameChecks, GetIsolationChecks, GetLifecycleChecks, GetOutputChecks}) {
    for (const Check& check : get_checks()) {
      cases.push_back({.suite = suite,
                       .name = check.name,
                       .where = where,
                       .input = {.files = {where.file}},
                       .procedure =
                           [check, contract](Conversation& engine) {
                             return CheckContext::RunCheck(check, *contract, engine);
                           },
                       .expect = {.verdict = "PASS"},
                       .optional = true,
                       .timeout = check.timeout});
    }
  }
  return cases;
}

}  // namespace contracts

std::vector<Case> ContractCases(const std::shared_ptr<const Contract>& contract,
                                std::source_location caller) {
  const Location where{ResolvePath(fs::current_path(), caller.file_name()), static_cast<int>(caller.line())};
  Diagnostics diagnostics;
  contracts::ValidateHooks(
      *contract, [&](const std::string& /*hook*/) { return Location(where); }, diagnostics);
  diagnostics.ThrowIfAny();
  return contracts::MakeCases(contract, contract->Language(), where);
}

}  // namespace lockstep
