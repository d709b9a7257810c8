#include "suites/discovery.h"

#include <format>

#include <gmock/gmock.h>

#include "suites/testing/fake_rule_engine.h"
#include "suites/testing/suite_fixture.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class FloorKeyExtension : public CaseExtension {
 public:
  std::vector<std::string> GetCaseKeys() const override { return {"floor"}; }
  void CompleteCase(const YamlField& item, Case& test) override {
    if (item["floor"]) test.requirements.push_back(">=" + item["floor"].ReadString());
  }
};

class DiscoveryTest : public test::SuiteTest {
 protected:
  DiscoveryTest() {
    schema = {.fields = {{"query"}}, .verdicts = {"PASS"}};
    context.engine_name = "fake";
  }

  // Writes a suite in `directory` with `count` cases, one per line from line 2, each with `extra_members`.
  void WriteSuite(const std::string& directory, int count, const std::string& extra_members) const {
    std::string text = "tests:\n";
    for (int i = 0; i < count; ++i)
      text += std::format("- {{name: case-{}, query: q, expect: PASS, {}}}\n", i, extra_members);
    sandbox.Write(directory + "/.ptests.yaml", text);
  }

  std::vector<Fault> CollectDiagnostics(const std::string& formats = "{}") {
    try {
      LoadCases(formats);
      return {};
    } catch (const Error& error) {
      return error.faults();
    }
  }
};

TEST_F(DiscoveryTest, ReportsUnknownKeyOnceWithCountAndFirstLocations) {
  WriteSuite("a", 2, "owner: x");
  WriteSuite("b", 300, "owner: x");
  WriteSuite("c", 15, "owner: x");
  const std::vector<Fault> diagnostics = CollectDiagnostics();
  ASSERT_EQ(diagnostics.size(), 1);
  EXPECT_EQ(diagnostics[0].message,
            std::format("unknown key \"owner\" (317 occurrences: {0}:2, {0}:3, {1}:2, ...) (engine: fake)",
                        FormatDisplayPath(sandbox / "a/.ptests.yaml"),
                        FormatDisplayPath(sandbox / "b/.ptests.yaml")));
  EXPECT_THAT(diagnostics[0].fix, HasSubstr("ignore-keys"));
}

TEST_F(DiscoveryTest, ReportsEachDistinctUnknownKeySeparately) {
  WriteSuite("a", 2, "owner: x, timeuot: 1s");
  const std::vector<Fault> diagnostics = CollectDiagnostics();
  ASSERT_EQ(diagnostics.size(), 2);
  EXPECT_THAT(diagnostics[1].message, HasSubstr("\"timeuot\" (2 occurrences"));
  EXPECT_THAT(diagnostics[1].fix, HasSubstr("did you mean \"timeout\"?"));
}

TEST_F(DiscoveryTest, ReportsUnknownTextprotoFieldOnce) {
  sandbox.Write("a.textproto", "section { name: 's'\ntest { owner: 'x' }\ntest { owner: 'y' } }");
  const std::vector<Fault> diagnostics = CollectDiagnostics("cel-simple: {}");
  ASSERT_EQ(diagnostics.size(), 1);
  EXPECT_THAT(diagnostics[0].message, HasSubstr("unknown field \"owner\" (2 occurrences"));
}

TEST_F(DiscoveryTest, IgnoresListedKeysInCasesAndAtTopLevel) {
  sandbox.Write(".ptests.yaml", "owner: x\ntests: [{name: a, query: q, expect: PASS, owner: y}]");
  sandbox.Write("a.contract.yaml", std::string(test::GetFakeHooks()) + "owner: x");
  const std::vector<Fault> diagnostics = CollectDiagnostics("contracts: {}");
  EXPECT_EQ(diagnostics.size(), 3);
  for (const Fault& diagnostic : diagnostics) EXPECT_THAT(diagnostic.fix, HasSubstr("ignore-keys"));

  context.ignored_keys = {"owner"};
  EXPECT_EQ(GetLoadError("contracts: {}"), "no error");
  WriteSuite("other", 1, "team: x");
  EXPECT_THAT(GetLoadError("contracts: {}"), HasSubstr("unknown key \"team\""));
}

TEST_F(DiscoveryTest, IgnoreKeysDoesNotDisableKnownKeys) {
  schema.make_case_extension = [](const fs::path&) -> std::unique_ptr<CaseExtension> {
    return std::make_unique<FloorKeyExtension>();
  };
  context.ignored_keys = {"tests", "query", "tags", "floor"};
  WriteSuite(".", 1, "tags: slow, floor: 1.2");
  const Case test = LoadCases().at(0);
  EXPECT_EQ(test.input.fields["query"].text(), "q");
  EXPECT_THAT(test.tags, ElementsAre("slow"));
  EXPECT_THAT(test.requirements, ElementsAre(">=1.2"));

  sandbox.Write(".ptests.yaml", "tests: [{name: a, query: q, expect: PASS, tests: []}]\nfloor: 1.2");
  EXPECT_THAT(GetLoadError(),
              AllOf(HasSubstr(":1: unknown key \"tests\""), HasSubstr("indent it under its case")));
}

TEST_F(DiscoveryTest, AppendsEngineNameToEveryDiagnostic) {
  WriteSuite("a", 1, "timeout: soon");
  sandbox.Write("b/.ptests.yaml", "tests: [");
  sandbox.Write("c/.ptests.yml", "");
  sandbox.Write("d.textproto", "section {");
  const std::vector<Fault> diagnostics = CollectDiagnostics("cel-simple: {}");
  EXPECT_EQ(diagnostics.size(), 4);
  for (const Fault& diagnostic : diagnostics) EXPECT_THAT(diagnostic.message, EndsWith(" (engine: fake)"));
}

TEST_F(DiscoveryTest, AppendsEngineNameToFormatSettingsError) {
  EXPECT_THAT(GetLoadError("marked: {files: '*.src', fail: PASS}"),
              HasSubstr("has no file field (engine: fake)"));
  context.engine_name.clear();
  EXPECT_THAT(GetLoadError(), AllOf(HasSubstr("has no file field"), Not(HasSubstr("(engine:"))));
}

}  // namespace
}  // namespace lockstep
