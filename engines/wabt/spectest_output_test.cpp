#include "engines/wabt/spectest_output.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"
#include "lockstep/error.h"

namespace lockstep::wasm {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST(SpectestOutputTest, JoinsFailureLinesAndIgnoresPassMessages) {
  EXPECT_THAT(
      ParseSpectestOutput("step:2: assert_invalid passed:\n  error: x\nf() =>\n"
                          "step:4: mismatch in result 0\nstep:4: mismatch in result 1\n3/4 tests passed.\n",
                          {4, 1}),
      ElementsAre(Pair(4, "mismatch in result 0\nmismatch in result 1")));
}

TEST(SpectestOutputTest, ReportsCallOfMissingExportThatSummaryCountsAsPassed) {
  EXPECT_THAT(ParseSpectestOutput("step:2: unknown invoke \".z\"\n2/2 tests passed.", {2, 1}),
              ElementsAre(Pair(2, "unknown invoke \".z\"")));
}

TEST(SpectestOutputTest, AcceptsSummaryThatDoesNotCountModules) {
  EXPECT_THAT(
      ParseSpectestOutput(
          "step:2: error instantiating module: \"x\"\nstep:3: expected trap\n1/2 tests passed.", {5, 3}),
      ElementsAre(Pair(2, "error instantiating module: \"x\""), Pair(3, "expected trap")));
  EXPECT_THROW(ParseSpectestOutput("step:2: error reading module: \"x\"\n1/2 tests passed.", {5, 3}), Error);
  EXPECT_THROW(ParseSpectestOutput("3/3 tests passed.", {5, 3}), Error);
}

TEST(SpectestOutputTest, ThrowsIfSummaryIsMissingOrInconsistent) {
  const auto get_error = [](std::string_view output) {
    return test::GetThrownMessage([&] { ParseSpectestOutput(output, {3, 0}); });
  };
  EXPECT_EQ(get_error(""), "the engine's output has no summary line");
  EXPECT_EQ(get_error("2/2 tests passed."), "the engine ran 2 of 3 commands");
  EXPECT_EQ(get_error("2/3 tests passed."), "the engine's summary has 1 failed, but its output lists 0");
  EXPECT_EQ(get_error("step:1: expected trap\n3/3 tests passed."),
            "the engine's summary has 0 failed, but its output lists 1");
}

}  // namespace
}  // namespace lockstep::wasm
