#include "base/log/log.h"

#include <gtest/gtest.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

TEST(LogTest, FiltersByLevelAndPrefixesSeverity) {
  testing::internal::CaptureStderr();
  log::Debug("hidden");
  log::Info("{}", "literal {} and %v");
  log::SetLevel(log::Level::kWarning);
  log::Info("hidden");
  log::Warning("w");
  log::Write(log::Level::kError, "e");
  log::SetLevel(log::Level::kInfo);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "lockstep: literal {} and %v\nlockstep: warning: w\nlockstep: error: e\n");
}

TEST(LogTest, EscapesControlCharactersAndWorkflowCommands) {
  const test::ScopedEnv github_actions("GITHUB_ACTIONS", "true");
  testing::internal::CaptureStderr();
  log::Info("a\a\n::error::b ##[c]");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "lockstep: a\\x07\n| ::error::b ## [c]\n");
}

}  // namespace
}  // namespace lockstep
