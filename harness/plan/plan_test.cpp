#include "harness/plan/plan.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PlanTest : public testing::Test {
 protected:
  Case& AddCase(const std::string& name) {
    return options.cases.emplace_back(Case{.suite = "s", .name = name});
  }

  Plan MakeTestPlan() const {
    const Config config = LoadConfig(sandbox.path(), options, LockMode::kEnforce, {});
    return MakePlan(RunnerProvider(config));
  }

  // Returns the names of the rows that are selected on the first runner.
  std::vector<std::string> ListSelectedNames() const {
    const Plan plan = MakeTestPlan();
    std::vector<std::string> names;
    for (const CaseResult& row : plan.rows) {
      if (plan.selected_cells.at(row.index * plan.runners.size())) names.push_back(row.test->name);
    }
    return names;
  }

  test::Sandbox sandbox;
  Options options{.runners = {"stable", "eol"}};
};

TEST_F(PlanTest, FilterIsSubstringOfIdOrGlobForIdOrName) {
  for (const char* name : {"one", "alone", "two"}) AddCase(name);
  options.filters = {"one"};
  EXPECT_THAT(ListSelectedNames(), ElementsAre("one", "alone"));
  options.filters = {"o*", "s/t?o"};
  EXPECT_THAT(ListSelectedNames(), ElementsAre("one", "two"));
}

TEST_F(PlanTest, NegatedTagOverridesPositiveTag) {
  AddCase("a").tags = {"fast"};
  AddCase("b").tags = {"fast", "network"};
  AddCase("c");
  options.tags = {"fast", "!network"};
  EXPECT_THAT(ListSelectedNames(), ElementsAre("a"));
  options.tags = {"!network"};
  EXPECT_THAT(ListSelectedNames(), ElementsAre("a", "c"));
}

TEST_F(PlanTest, SelectionIncludesPrerequisitesAndEarlierJobSteps) {
  AddCase("setup");
  AddCase("unrelated");
  AddCase("step1").prerequisite = "setup";
  options.cases.back().job = "j";
  AddCase("step2").job = "j";
  AddCase("step3").job = "j";
  options.filters = {"step2"};
  EXPECT_THAT(ListSelectedNames(), ElementsAre("setup", "step1", "step2"));
}

TEST_F(PlanTest, OnlySelectsCellsOfNamedRunners) {
  AddCase("a");
  EXPECT_FALSE(MakeTestPlan().initial_result.partial);
  options.only = {"eol"};
  EXPECT_THAT(MakeTestPlan().selected_cells, ElementsAre(false, true));
  EXPECT_TRUE(MakeTestPlan().initial_result.partial);
  options.only = {"stabel"};
  EXPECT_THAT(test::GetThrownMessage([&] { MakeTestPlan(); }), HasSubstr("no runner is named \"stabel\""));
}

TEST_F(PlanTest, ShardsPartitionRowsIncludingUnmatchedKnownDifferences) {
  sandbox.Write("lockstep.yaml",
                "known-differences: [{case: gone, versions: '<2', outcome: FAIL, reason: x}]");
  for (int i = 0; i < 20; ++i) AddCase("case" + std::to_string(i));
  const Plan full_plan = MakeTestPlan();
  EXPECT_TRUE(full_plan.rows.at(20).unmatched);
  const std::vector<std::string> all_names = ListSelectedNames();
  std::vector<std::string> sharded_names;
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    options.shard = shard;
    const std::vector<std::string> names = ListSelectedNames();
    EXPECT_FALSE(names.empty()) << shard;
    sharded_names.insert(sharded_names.end(), names.begin(), names.end());
    EXPECT_EQ(MakeTestPlan().initial_result.plan_digest, full_plan.initial_result.plan_digest);
  }
  EXPECT_THAT(sharded_names, testing::UnorderedElementsAreArray(all_names));
}

TEST_F(PlanTest, ShardContainsCasesThatAreConnectedByJobsOrPrerequisites) {
  const std::vector<Case> cases = {{.name = "a"},
                                   {.name = "b", .prerequisite = "a"},
                                   {.name = "c", .job = "j"},
                                   {.name = "d", .job = "j", .prerequisite = "b"},
                                   {.name = "e", .prerequisite = "c"}};
  for (size_t index = 1; index <= 7; ++index) {
    const std::vector<bool> membership = Shard{index, 7}.ComputeMembership(cases);
    EXPECT_EQ(membership, std::vector<bool>(cases.size(), membership.front()));
  }
}

TEST_F(PlanTest, DigestCoversInputFilesIfJsonReportIsRequested) {
  AddCase("a").input.files = {sandbox.Write("input", "1")};
  options.reports = {"json=-"};
  const std::string original_digest = MakeTestPlan().initial_result.plan_digest;
  sandbox.Write("input", "2");
  EXPECT_NE(MakeTestPlan().initial_result.plan_digest, original_digest);
}

}  // namespace
}  // namespace lockstep
