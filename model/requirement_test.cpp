#include "model/requirement.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

bool IsMetByVersion(const std::string& requirement, const std::string& version) {
  return Requirement::Parse(requirement).Match(version, {}) == CapabilityMatch::kYes;
}

TEST(RequirementTest, HigherCapabilityLevelSatisfiesLowerOne) {
  EXPECT_EQ(MatchCapability({"plugin:osv@v2"}, "plugin:osv@v1"), CapabilityMatch::kYes);
  EXPECT_EQ(MatchCapability({"plugin:osv@v2"}, "plugin:osv"), CapabilityMatch::kYes);
  EXPECT_EQ(MatchCapability({"plugin:osv@v2"}, "plugin:osv@v10"), CapabilityMatch::kNo);
  EXPECT_EQ(MatchCapability({"plugin:osv@v2"}, "plugin:os"), CapabilityMatch::kNo);
}

TEST(RequirementTest, WildcardMatchesByPrefix) {
  EXPECT_EQ(MatchCapability({"plugin:*"}, "plugin:osv@v1"), CapabilityMatch::kByWildcard);
  EXPECT_EQ(MatchCapability({"plugin:*"}, "transformer:vex"), CapabilityMatch::kNo);
}

TEST(RequirementTest, VersionRangeOrdersPseudoVersionsAsSemver) {
  EXPECT_FALSE(IsMetByVersion(">=v1.5.1-0", "v1.5.0"));
  EXPECT_TRUE(IsMetByVersion(">=v1.5.1-0", "v1.5.1-0.20261203101500-0123456789ab"));
  EXPECT_FALSE(IsMetByVersion(">=v1.6", "v1.5.1-0.20261203101500-0123456789ab"));
  EXPECT_TRUE(IsMetByVersion(">=v1.5.1-0", "v1.5.0-3-gabcdef1"));
  EXPECT_FALSE(IsMetByVersion(">=v1.5.1", "v1.5.0-3-gabcdef1"));
  EXPECT_TRUE(IsMetByVersion(">=v1.6", "devel"));
}

TEST(RequirementTest, ReleaseFloorAppliesOnlyToTaggedVersions) {
  for (const char* version : {"v1.6.0", "1.7", "v1.6.0-rc.1", "v1.5.1-0.20261203101500-0123456789ab+dirty",
                              "v0.0.0-20261203101500-0123456789ab", "v1.5.0-3-gabcdef1",
                              "v1.5.0-rc.1-10-gabcdef1-dirty", "devel", ""})
    EXPECT_TRUE(IsMetByVersion("release>=v1.6", version)) << version;
  for (const char* version : {"v1.5.0", "1.5.9+dirty", "v1.5.0-0-gabcdef1", "v1.5.0-rc.1"})
    EXPECT_FALSE(IsMetByVersion("release>=v1.6", version)) << version;
}

TEST(RequirementTest, DistinguishesVersionRequirementsFromCapabilities) {
  EXPECT_TRUE(IsVersionRequirement("<1.2"));
  EXPECT_TRUE(IsVersionRequirement("release>=v1.6"));
  EXPECT_FALSE(IsVersionRequirement("release"));
  EXPECT_FALSE(IsVersionRequirement("plugin:osv@v1"));
}

TEST(RequirementTest, ParseRequirementNormalizesValidTextAndThrowsOtherwise) {
  EXPECT_EQ(ParseRequirement("plugin:osv=v1", {"plugin:*"}), "plugin:osv@v1");
  EXPECT_EQ(ParseRequirement("release>=v1.6", {}), "release>=v1.6");
  const auto get_error = [](const std::string& text) {
    return test::GetThrownMessage([&] { ParseRequirement(text, {"regex"}); });
  };
  EXPECT_THAT(get_error("release>=next"), testing::HasSubstr("does not end in a version number"));
  EXPECT_THAT(get_error("1.2"), testing::HasSubstr("without a comparison operator"));
  EXPECT_THAT(get_error("regex@2"), testing::HasSubstr("malformed level"));
  EXPECT_THAT(get_error("regexp"), testing::HasSubstr("declares no capability \"regexp\""));
}

}  // namespace
}  // namespace lockstep
