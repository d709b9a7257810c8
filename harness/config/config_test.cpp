#include "harness/config/config.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"
#include "harness/config/runner_provider.h"
#include "harness/config/settings.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class ConfigTest : public testing::Test {
 protected:
  Config Load(const Options& options = {}, const Environment& environment = {}) const {
    return LoadConfig(sandbox.path(), options, LockMode::kEnforce, environment);
  }

  std::string GetLoadError(const Options& options = {}, const Environment& environment = {}) const {
    return test::GetThrownMessage([&] { Load(options, environment); });
  }

  // Returns the names of the runners whose absence fails the run.
  std::vector<std::string> ListRequiredRunners(const Options& options,
                                               const Environment& environment = {}) const {
    const Config config = Load(options, environment);
    std::vector<std::string> names;
    for (const PlannedRunner& planned : RunnerProvider(config).MakeConfiguredRunners()) {
      if (planned.required) names.push_back(planned.runner->name());
    }
    return names;
  }

  test::Sandbox sandbox;
};

TEST_F(ConfigTest, OptionOverridesVariableWhichOverridesConfigFile) {
  sandbox.Write("lockstep.yaml", "{jobs: 3, timeout: 3s, retries: 3}");
  const Config config = Load({.jobs = 1}, {{"LOCKSTEP_JOBS", "2"}, {"LOCKSTEP_TIMEOUT", "2s"}});
  EXPECT_EQ(config.thread_count, 1);
  EXPECT_EQ(config.options.timeout, 2s);
  EXPECT_EQ(config.options.retries, 3);
}

TEST_F(ConfigTest, VariableCanDisableAllowFlakyOfConfigFile) {
  sandbox.Write("lockstep.yaml", "allow-flaky: true");
  EXPECT_TRUE(Load().options.allow_flaky);
  EXPECT_FALSE(Load({}, {{"LOCKSTEP_ALLOW_FLAKY", "0"}}).options.allow_flaky);
}

TEST_F(ConfigTest, RecordsOriginOfRunnerSpecs) {
  EXPECT_EQ(Load().runner_origin, RunnerOrigin::kDefault);
  sandbox.Write("lockstep.yaml", "runners: [old=eol, stable]");
  const Config from_file = Load();
  EXPECT_EQ(from_file.runner_origin, RunnerOrigin::kConfigFile);
  EXPECT_EQ(from_file.runner_specs.size(), 2U);
  const Config from_variable = Load({}, {{"LOCKSTEP_RUNNERS", "old"}});
  EXPECT_EQ(from_variable.runner_origin, RunnerOrigin::kFlagOrVariable);
  ASSERT_EQ(from_variable.runner_specs.size(), 1U);
  EXPECT_EQ(from_variable.runner_specs[0].kind, ParsedRunnerSpec::Kind::kEol);
}

TEST_F(ConfigTest, RequiresDefaultHeadEverywhereAndDefaultReleasesInCi) {
  EXPECT_THAT(ListRequiredRunners({}), ElementsAre("head"));
  EXPECT_THAT(ListRequiredRunners({}, {{"CI", "true"}}), ElementsAre("head", "stable", "eol"));
  EXPECT_THAT(ListRequiredRunners({.allow_missing_runners = true}, {{"CI", "true"}}), ElementsAre());
  EXPECT_THAT(ListRequiredRunners({.runners = {"eol"}, .allow_missing_runners = true}), ElementsAre("eol"));
}

TEST_F(ConfigTest, ProviderCreatesRunnersForSpecsOutsideConfig) {
  const Config config = Load();
  const RunnerProvider provider(config);
  const std::vector<PlannedRunner> runners = provider.MakeRunners({"old=v1.3.1"});
  ASSERT_EQ(runners.size(), 1U);
  EXPECT_EQ(runners[0].runner->name(), "old");
  EXPECT_EQ(runners[0].engine_runner, runners[0].runner);
  EXPECT_THAT(test::GetThrownMessage([&] { provider.MakeRunners({"a=eol", "a=stable"}); }),
              HasSubstr("two runners are named \"a\""));
}

TEST_F(ConfigTest, ReadsIgnoredKeysAndPassedVariables) {
  sandbox.Write("lockstep.yaml", "{ignore-keys: [owner], pass-env: [A, UNSET]}");
  const Config config = Load({}, {{"A", "1"}, {"B", "2"}});
  EXPECT_THAT(config.ignored_keys, ElementsAre("owner"));
  EXPECT_THAT(config.passed_variables, ElementsAre(Pair("A", "1")));
}

TEST_F(ConfigTest, SearchesAncestorsOnlyWithinGitCheckout) {
  sandbox.Write("lockstep.yaml", "retries: 7");
  sandbox.Write("sub/file", "");
  const auto load_retries = [&] {
    return LoadConfig(sandbox / "sub", {}, LockMode::kEnforce, {}).options.retries;
  };
  EXPECT_EQ(load_retries(), std::nullopt);
  sandbox.Write(".git/HEAD", "");
  EXPECT_EQ(load_retries(), 7);
}

TEST_F(ConfigTest, ExcludeMatchesComponentsRelativeToConfigFile) {
  sandbox.Write("lockstep.yaml", "exclude: ['preview/**', '**/old', ./tmp/, '*.wast']");
  const Config config = Load();
  for (const char* path : {"preview", "preview/a/b", "old/a", "a/b/old", "tmp/a", "a.wast"})
    EXPECT_TRUE(config.IsExcluded(sandbox / path)) << path;
  for (const char* path : {"preview2", "a/preview/b", "older", "a/b.wast", "../old"})
    EXPECT_FALSE(config.IsExcluded(sandbox / path)) << path;
  sandbox.Write("lockstep.yaml", "exclude: [/preview, ../x]");
  EXPECT_THAT(GetLoadError(), AllOf(HasSubstr("/preview\" is not a path below"), HasSubstr("../x")));
}

TEST_F(ConfigTest, ReportsAllErrorsOfConfigFileTogether) {
  sandbox.Write("lockstep.yaml", "jobs: many\nrunner: []\nrunners: ['last:x']");
  EXPECT_THAT(GetLoadError(), AllOf(HasSubstr("lockstep.yaml:1: "), HasSubstr("lockstep.yaml:2: unknown key"),
                                    HasSubstr("lockstep.yaml:3: ")));
}

TEST_F(ConfigTest, RejectsOutOfRangeOptions) {
  EXPECT_THAT(GetLoadError({.jobs = 0}), HasSubstr("jobs: 0 is out of range"));
  EXPECT_THAT(GetLoadError({}, {{"LOCKSTEP_REPEAT", "0"}}), HasSubstr("repeat: 0 is out of range"));
  EXPECT_THAT(GetLoadError({.shard = "3/2"}), HasSubstr("invalid shard \"3/2\""));
}

TEST_F(ConfigTest, ReportPartSuffixAppliesOnlyToReportFilesFromEnvironment) {
  const Environment environment = {{"LOCKSTEP_REPORT", "JSON=out.json, github"},
                                   {"LOCKSTEP_REPORT_PART", "2"}};
  EXPECT_EQ(Load({}, environment).reports, (ReportRequests{{"json", "out.2.json"}, {"github", ""}}));
  EXPECT_EQ(Load({.reports = {"html=a=b.html"}}, environment).reports,
            (ReportRequests{{"html", "a=b.html"}}));
}

TEST_F(ConfigTest, ConvertsZeroBasedTestRunnerShard) {
  EXPECT_EQ(GetTestRunnerShard({{"TEST_TOTAL_SHARDS", "4"}, {"TEST_SHARD_INDEX", "0"}}), "1/4");
  EXPECT_EQ(GetTestRunnerShard(Environment{}), "");
}

}  // namespace
}  // namespace lockstep
