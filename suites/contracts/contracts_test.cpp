#include <gmock/gmock.h>

#include "base/testing/sandbox.h"
#include "base/text/text.h"
#include "suites/contracts/yaml_contract.h"
#include "suites/testing/fake_rule_engine.h"
#include "suites/testing/suite_fixture.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kContractsFormat = "contracts: {}";

std::shared_ptr<const Contract> ParseContract(std::string_view hooks) {
  Diagnostics diagnostics;
  return contracts::ReadContract(YamlDocument(std::string(hooks), "fake", diagnostics).root());
}

class ContractFileTest : public test::SuiteTest {
 protected:
  // Returns the load error for the fake engine's hooks with `from` replaced by `to`.
  std::string GetErrorAfterEdit(std::string_view from, std::string_view to) {
    sandbox.Write("fake.contract.yaml", ReplaceAll(test::GetFakeHooks(), from, to));
    return GetLoadError(kContractsFormat);
  }
};

TEST_F(ContractFileTest, EachCheckIsCaseWithContractAsInputFile) {
  const fs::path file = sandbox.Write("rules/fake.contract.yaml", test::GetFakeHooks());
  const std::vector<Case> cases = LoadCases(kContractsFormat);
  ASSERT_EQ(cases.size(), 34);
  EXPECT_EQ(cases[0].id(), "rules/fake.contract.yaml/condition-reads-facts");
  EXPECT_THAT(cases[0].input.files, ElementsAre(file.string()));
}

TEST_F(ContractFileTest, ReportsInvalidHookWithLineAndFix) {
  EXPECT_THAT(GetErrorAfterEdit("fact-value: value {fact}\n", ""),
              HasSubstr("hook \"fact-value\" is missing"));
  EXPECT_THAT(GetErrorAfterEdit("reassign-output: replace\n", ""),
              HasSubstr("or null if the language has none"));
  EXPECT_THAT(GetErrorAfterEdit("endless-action", "endles-action"),
              AllOf(HasSubstr("fake.contract.yaml:21:"), HasSubstr("did you mean \"endless-action\"")));
  EXPECT_THAT(GetErrorAfterEdit("value {fact}", "value {name}"), HasSubstr(":4: unknown placeholder {name}"));
  EXPECT_THAT(GetErrorAfterEdit("value {fact}", "value x"),
              HasSubstr(":4: hook \"fact-value\" does not use {fact}"));
  EXPECT_THAT(GetErrorAfterEdit("'?'", "' '"), HasSubstr(":7: hook \"syntax-error\" is blank"));
  EXPECT_THAT(GetErrorAfterEdit("no-name", "x"),
              HasSubstr(R"(:11: hook "unusable-fact-name" cannot be "x")"));
  EXPECT_THAT(GetErrorAfterEdit("shared-state-equals:", "#"),
              AllOf(HasSubstr(":17:"), HasSubstr("add the hook shared-state-equals")));
  EXPECT_THAT(GetErrorAfterEdit(test::GetFakeHooks(), ""), HasSubstr("defines no hooks"));
}

TEST_F(ContractFileTest, ReportsMisnamedFileAndUnexpectedSettings) {
  sandbox.Write("fake.contract.yml", test::GetFakeHooks());
  EXPECT_THAT(GetLoadError(kContractsFormat), HasSubstr("rename it to fake.contract.yaml"));
  EXPECT_THAT(GetLoadError("contracts: {files: x}"), HasSubstr("has no settings"));
}

TEST_F(ContractFileTest, DerivedHooksHaveDefaultsAndCanBeOverridden) {
  const auto defaults = ParseContract(test::GetFakeHooks());
  EXPECT_EQ(defaults->PutVariable("k", "v"), "put k v");
  EXPECT_EQ(defaults->VariableEquals("v", 2), "equal v 2");
  EXPECT_EQ(defaults->ActionSyntaxError(), "?");
  const auto overridden = ParseContract(
      std::string(test::GetFakeHooks()) +
      "put-variable: put {key} ${name}\nvariable-equals: equal ${name} {value}\naction-syntax-error: (");
  EXPECT_EQ(overridden->PutVariable("k", "v"), "put k $v");
  EXPECT_EQ(overridden->VariableEquals("v", 2), "equal $v 2");
  EXPECT_EQ(overridden->ActionSyntaxError(), "(");
}

TEST_F(ContractFileTest, ContractCasesValidatesHooks) {
  EXPECT_EQ(ContractCases(ParseContract(test::GetFakeHooks())).front().id(), "fake/condition-reads-facts");
  const auto invalid = ParseContract(ReplaceAll(test::GetFakeHooks(), "no-name", "x"));
  EXPECT_THAT(test::GetThrownMessage([&] { ContractCases(invalid); }),
              AllOf(HasSubstr("contracts_test.cpp:"), HasSubstr("cannot be \"x\"")));
}

}  // namespace
}  // namespace lockstep
