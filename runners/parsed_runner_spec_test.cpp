#include "runners/parsed_runner_spec.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Kind = ParsedRunnerSpec::Kind;

ParsedRunnerSpec ParseSpec(RunnerSpec spec) {
  spec.where.file = "/base/repo/lockstep.yaml";
  return ParsedRunnerSpec::Parse(spec, "jq-");
}

std::vector<std::string> SelectVersions(const std::string& text) {
  return ParseSpec(text).SelectVersions({"2.0", "1.10.2", "1.10.1", "1.9.0", "1.2"});
}

TEST(ParsedRunnerSpecTest, SelectsFromStableReleases) {
  EXPECT_THAT(SelectVersions("stable"), ElementsAre("2.0"));
  EXPECT_THAT(SelectVersions("EOL"), ElementsAre("1.10.2"));
  EXPECT_THAT(SelectVersions("last:3"), ElementsAre("2.0", "1.10.2", "1.10.1"));
  EXPECT_THAT(SelectVersions("minors:3"), ElementsAre("2.0", "1.10.2", "1.9.0"));
  EXPECT_THAT(SelectVersions("old=>=1.9 <jq-1.10.2"), ElementsAre("1.10.1", "1.9.0"));
  EXPECT_THAT(test::GetThrownMessage([] { SelectVersions(">3"); }),
              HasSubstr("no stable release matches \">3\""));
}

TEST(ParsedRunnerSpecTest, StripsVersionPrefix) {
  for (const char* text : {"1.7.1", "v1.7.1", "jq-1.7.1"}) EXPECT_EQ(ParseSpec(text).target, "1.7.1");
}

TEST(ParsedRunnerSpecTest, DistinguishesPathsRefsAndNames) {
  EXPECT_EQ(ParseSpec("head@../engine").target, "/base/engine");
  EXPECT_EQ(ParseSpec("head@feature/x").kind, Kind::kHeadAtRef);
  EXPECT_EQ(ParseSpec("./out/a=b").GetRunnerName(), "a=b");
  EXPECT_EQ(ParseSpec("mine=/opt/jq").name, "mine");
}

TEST(ParsedRunnerSpecTest, ReportsMalformedSpec) {
  EXPECT_THAT(test::GetThrownMessage([] { ParseSpec("stabel"); }), HasSubstr("did you mean \"stable\"?"));
  EXPECT_THAT(test::GetThrownMessage([] { ParseSpec("last:0"); }), HasSubstr("has no positive count"));
}

TEST(ParsedRunnerSpecTest, SplitsListOutsideRangesAndPaths) {
  EXPECT_THAT(SplitRunnerSpecs("head, stable\neol v1.0"), ElementsAre("head", "stable", "eol", "v1.0"));
  EXPECT_THAT(SplitRunnerSpecs(">= 1.2, <1.4 old=>=1 <1.1 || =0.9,last:2"),
              ElementsAre(">= 1.2 <1.4", "old=>=1 <1.1 || =0.9", "last:2"));
  const test::Sandbox sandbox;
  const std::string spec = "mine=" + sandbox.Write("my tools/jq", "").string();
  EXPECT_THAT(SplitRunnerSpecs("head," + spec), ElementsAre("head", spec));
}

TEST(ParsedRunnerSpecTest, InheritsSettingsFromConfiguredRunnerOfSameName) {
  RunnerSpec entry = "last:2";
  entry.name = "old";
  entry.args = {"--flag"};
  EXPECT_TRUE(IsVersionSetSpec(entry));
  EXPECT_EQ(InheritRunnerSettings("old", {entry}).spec, "last:2");
  for (const char* requested : {"old=1.6", "old-1.6=1.6"}) {
    const RunnerSpec spec = InheritRunnerSettings(requested, {entry});
    EXPECT_EQ(spec.spec, requested);
    EXPECT_FALSE(IsVersionSetSpec(spec));
    EXPECT_THAT(spec.args, ElementsAre("--flag"));
  }
  EXPECT_THAT(InheritRunnerSettings("other=1.6", {entry}).args, testing::IsEmpty());
}

}  // namespace
}  // namespace lockstep
