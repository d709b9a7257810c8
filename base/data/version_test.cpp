#include "base/data/version.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using testing::HasSubstr;

bool RangeContains(const std::string& range, const std::string& version) {
  const auto parsed = Version::Parse(version);
  return parsed && VersionRange::Parse(range).Contains(*parsed);
}

TEST(VersionTest, OrdersBySemverPrecedence) {
  const std::vector<std::string> ascending = {"v0.0.1-pre10", "v0.0.1-pre2", "1.0.0-2", "1.0.0-10",
                                              "1.0.0-rc",     "1.0.0-rc.1",  "1.0.0",   "1.5rc2",
                                              "1.5",          "v1.9.0",      "v1.10.0"};
  for (size_t i = 1; i < ascending.size(); ++i) {
    ASSERT_TRUE(Version::Parse(ascending[i - 1])) << ascending[i - 1];
    EXPECT_TRUE(Version::Parse(ascending[i - 1]) < Version::Parse(ascending[i])) << ascending[i];
  }
  EXPECT_TRUE(Version::Parse("1.6") == Version::Parse("v1.6.0+build"));
}

TEST(VersionTest, OrdersGoPseudoVersionsBetweenReleases) {
  const std::vector<std::string> ascending = {"v0.0.0-20261222003944-2af223e9ce2d",
                                              "v1.5.0",
                                              "v1.5.1-0",
                                              "v1.5.1-0.20261222003944-2af223e9ce2d",
                                              "v1.5.1-0.20261223000000-000000000000+dirty",
                                              "v1.5.1-rc.1",
                                              "v1.5.1-rc.1.0.20261224000000-123456789012",
                                              "v1.5.1"};
  for (size_t i = 0; i < ascending.size(); ++i) {
    ASSERT_TRUE(Version::Parse(ascending[i])) << ascending[i];
    for (size_t j = 0; j < ascending.size(); ++j) {
      SCOPED_TRACE(ascending[i] + " and " + ascending[j]);
      EXPECT_EQ(Version::Parse(ascending[i]) < Version::Parse(ascending[j]), i < j);
      EXPECT_EQ(RangeContains(">=" + ascending[i], ascending[j]), i <= j);
      EXPECT_EQ(RangeContains("<" + ascending[i], ascending[j]), j < i);
    }
  }
  EXPECT_TRUE(RangeContains(">=v1.5.1-0 <v1.5.1", "v1.5.1-0.20261222003944-2af223e9ce2d"));
}

TEST(VersionTest, OrdersGitDescribeOutputAfterItsTag) {
  const std::vector<std::string> ascending = {"1.7rc1",
                                              "1.7rc1-3-gabc1234",
                                              "1.7rc2",
                                              "1.7",
                                              "1.7.1-0",
                                              "1.7-5-gabc1234",
                                              "1.7.1-rc.1",
                                              "1.7.1-rc.1-40-g0000000",
                                              "1.7.1",
                                              "1.7.2-0",
                                              "v1.7.1-2-gfff1234",
                                              "1.7.1-12-gabc1234-dirty",
                                              "1.7.2-0.20261222003944-2af223e9ce2d",
                                              "1.7.2-1-gamma",
                                              "1.7.2"};
  for (size_t i = 0; i < ascending.size(); ++i) {
    for (size_t j = 0; j < ascending.size(); ++j)
      EXPECT_EQ(RangeContains(">=" + ascending[i], ascending[j]), i <= j)
          << ascending[i] << " " << ascending[j];
  }
  for (const char* text : {"1.7.1-dirty", "1.7.1-0-gabc1234"})
    EXPECT_TRUE(Version::Parse(text) == Version::Parse("1.7.1")) << text;
}

TEST(VersionTest, RejectsInvalidSyntax) {
  for (const char* text : {"", "dev", "v", "1.", "1..2", "1.2-", "2c4c463", "1.2/../x", "jq-1.6"}) {
    EXPECT_FALSE(Version::Parse(text)) << text;
  }
}

TEST(VersionRangeTest, ContainsVersionThatSatisfiesEveryBoundOfOneAlternative) {
  EXPECT_TRUE(RangeContains(">=1.2 <1.4", "1.2.0"));
  EXPECT_FALSE(RangeContains(">=1.2 <1.4", "1.4.0"));
  EXPECT_TRUE(RangeContains(">= 1.2, != 1.3.1", "1.3.2"));
  EXPECT_FALSE(RangeContains(">= 1.2, != 1.3.1", "1.3.1"));
  EXPECT_TRUE(RangeContains("<1 || v1.3.1", "1.3.1"));
  EXPECT_FALSE(RangeContains("<1 || v1.3.1", "1.3.2"));
}

TEST(VersionRangeTest, CoversOnlySubsets) {
  const auto covers = [](const char* a, const char* b) {
    return VersionRange::Parse(a).Covers(VersionRange::Parse(b));
  };
  for (const auto& [superset, subset] : {std::pair{"<2", "1.0 || 1.5"},
                                         {"<=2", "<2"},
                                         {">=1", ">1 <3"},
                                         {"!=2", ">2"},
                                         {"<1 || >2", ">3"},
                                         {"!=2", "1"}}) {
    EXPECT_TRUE(covers(superset, superset)) << superset;
    EXPECT_TRUE(covers(superset, subset)) << superset;
    EXPECT_FALSE(covers(subset, superset)) << superset;
  }
}

TEST(VersionRangeTest, ReportsEmptyAndMalformedRanges) {
  EXPECT_THAT(test::GetThrownMessage([] { VersionRange::Parse(">=3.2 <3.1"); }),
              HasSubstr("matches no version"));
  EXPECT_THAT(test::GetThrownMessage([] { VersionRange::Parse("=>1"); }), HasSubstr("not a version range"));
}

}  // namespace
}  // namespace lockstep
