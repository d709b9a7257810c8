#include "harness/analysis/bisect/bisection.h"

#include <format>

#include <gtest/gtest.h>

#include "base/text/text.h"

namespace lockstep {
namespace {

// A history has one symbol for each version. P, F and S are verdicts, and f is F with a different reason;
// r and x are two engine errors; ! is a crash; - is an unavailable version.
BisectSample MakeSample(char symbol) {
  const std::string text(1, symbol);
  if (symbol == '-') return {.outcome = std::unexpected("unavailable")};
  if (symbol == '!') return {.outcome = Outcome::Crash("abort")};
  if (symbol == 'r' || symbol == 'x') return {.outcome = Outcome::Refusal("compile", text)};
  return {.outcome = Outcome::OfVerdict(ToUpper(text), text)};
}

Bisection BisectHistory(const std::string& history) {
  return {history.size(), [history](size_t index) { return MakeSample(history[index]); }};
}

std::string FindChangeRanges(const std::string& history) {
  const Bisection bisection = BisectHistory(history);
  std::vector<std::string> ranges;
  for (const BisectRange& change : bisection.changes())
    ranges.push_back(std::format("{}-{}", change.first, change.last));
  return bisection.endpoints() ? Join(ranges, " ") : "no endpoints";
}

TEST(BisectionTest, FindsChangeAtAnyIndexWithLogarithmicSampleCount) {
  for (size_t index = 1; index < 100; ++index) {
    const Bisection bisection = BisectHistory(std::string(index, 'F') + std::string(100 - index, 'P'));
    ASSERT_EQ(bisection.changes().size(), 1U);
    EXPECT_EQ(bisection.changes()[0].first, index - 1);
    EXPECT_EQ(bisection.changes()[0].last, index);
    EXPECT_LE(bisection.samples().size(), 9U);
  }
}

TEST(BisectionTest, SkippedVersionsAtTheChangeWidenItsRange) {
  EXPECT_EQ(FindChangeRanges("FF-PP"), "1-3");
  EXPECT_EQ(FindChangeRanges("FF!-rPP"), "1-5");
  EXPECT_EQ(FindChangeRanges("rrxPP"), "1-3");
  EXPECT_EQ(FindChangeRanges("F-----P"), "0-6");
}

TEST(BisectionTest, SkippedVersionsElsewhereDoNotWidenTheRange) {
  EXPECT_EQ(FindChangeRanges("F!!!!FP"), "5-6");
  EXPECT_EQ(FindChangeRanges("FP-r!-P"), "0-1");
  EXPECT_EQ(FindChangeRanges("PPxPrrr"), "3-4");
  EXPECT_EQ(FindChangeRanges("--FFP--"), "3-4");
  EXPECT_EQ(FindChangeRanges("!!rrrPP"), "4-5");
}

TEST(BisectionTest, ReportsCrashAtAnEndpointAsTheChange) {
  EXPECT_EQ(FindChangeRanges("PPP!!"), "2-3");
  EXPECT_EQ(FindChangeRanges("!!!PP"), "2-3");
}

TEST(BisectionTest, FindsEachChangeUpToTheNewestOutcome) {
  EXPECT_EQ(FindChangeRanges("FFSSSPP"), "1-2 4-5");
}

TEST(BisectionTest, ComparesReasonsOnlyIfEndpointsHaveEqualResults) {
  EXPECT_EQ(FindChangeRanges("FffffPP"), "4-5");
  EXPECT_EQ(FindChangeRanges("FFfffff"), "1-2");
}

TEST(BisectionTest, StopsIfEndpointsAreEqualOrMissing) {
  EXPECT_EQ(FindChangeRanges("PFFFP"), "");
  EXPECT_EQ(BisectHistory("PFFFP").samples().size(), 2U);
  EXPECT_EQ(FindChangeRanges("--P-"), "no endpoints");
  EXPECT_EQ(FindChangeRanges(""), "no endpoints");
}

}  // namespace
}  // namespace lockstep
