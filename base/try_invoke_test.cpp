#include "base/try_invoke.h"

#include <stdexcept>

#include <gtest/gtest.h>

namespace lockstep {
namespace {

TEST(TryInvokeTest, ReturnsResultOrNonEmptyMessage) {
  EXPECT_EQ(TryInvoke([] { return std::string("result"); }).value(), "result");
  EXPECT_TRUE(TryInvoke([] {}).has_value());
  EXPECT_EQ(TryInvoke([] { throw std::runtime_error("message"); }).error(), "message");
  EXPECT_EQ(TryInvoke([] { throw std::runtime_error(""); }).error(), "an exception with no message");
  EXPECT_EQ(TryInvoke([] { throw 1; }).error(), "an exception of unknown type");
}

}  // namespace
}  // namespace lockstep
