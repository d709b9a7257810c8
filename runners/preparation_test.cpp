#include "runners/preparation.h"

#include "runners/testing/runner_fixture.h"

namespace lockstep {
namespace {

using testing::HasSubstr;

class PreparationTest : public test::RunnerTest {
 protected:
  // Expects the preparation of `spec` to fail with `cause` and a message that contains `message`.
  void ExpectFailure(const RunnerSpec& spec, PrepareError::Cause cause, const std::string& message) {
    MakeRunner(R"(
name: echo
fields: {argument: text}
head: {build: ["false"], path: built}
call: ["{argument}"]
outcome: [{exit: 0, value: stdout}]
self-test: [{name: echoes, argument: "1", expect: {value: 1}}])",
               spec);
    const auto result = PrepareRunner(*runner);
    ASSERT_FALSE(result.has_value());
    EXPECT_EQ(result.error().cause, cause);
    EXPECT_THAT(result.error().message, HasSubstr(message));
  }
};

TEST_F(PreparationTest, ReportsCauseOfFailure) {
  using enum PrepareError::Cause;
  ExpectFailure("./absent", kUnavailable, "there is no file");
  ExpectFailure("head", kCheckoutBuildFailure, "false");
  ExpectFailure("/bin/true", kIncompatible, "self-test case \"echoes\" expects 1, got no value");
}

}  // namespace
}  // namespace lockstep
