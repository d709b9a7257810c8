#include "harness/config/known_differences.h"

#include <csignal>
#include <format>

#include <gmock/gmock.h>

#include "base/process/interrupt.h"
#include "base/testing/sandbox.h"
#include "base/text/text.h"
#include "harness/testing/results.h"

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

KnownDifferences ParseKnownDifferences(const std::string& yaml, const std::string& root_prefix = ".") {
  Diagnostics diagnostics;
  const YamlDocument document("known-differences:\n" + yaml, "lockstep.yaml", diagnostics);
  KnownDifferences differences(document.root()["known-differences"], root_prefix);
  diagnostics.ThrowIfAny();
  return differences;
}

TEST(KnownDifferencesTest, FindsFirstEntryThatMatchesCaseAndRunner) {
  const KnownDifferences differences = ParseKnownDifferences(
      "- {case: 's/*', versions: '<2', outcome: FAIL, reason: by version}\n"
      "- {case: s/a, runner: '2.0', outcome: CRASH, reason: by name}");
  RunResult run = test::MakeRunResult({"3.0", "2.0", "1.0"});
  const auto find_reason = [&](const std::string& name, size_t runner) {
    const auto difference = differences.Find({.suite = "s", .name = name}, run, runner);
    return difference ? difference->reason : "none";
  };
  EXPECT_EQ(find_reason("a", 0), "none");
  EXPECT_EQ(find_reason("a", 1), "by name");
  EXPECT_EQ(find_reason("b", 1), "none");
  EXPECT_EQ(find_reason("b", 2), "by version");
  run.runners[2].info.engine = "another-engine";
  EXPECT_EQ(find_reason("b", 2), "none");
}

TEST(KnownDifferencesTest, ReportsEntriesWithUnknownCaseOrRunnerAndShadowedEntries) {
  const KnownDifferences differences = ParseKnownDifferences(
      "- {case: a, versions: '<3', outcome: FAIL, reason: x}\n"
      "- {case: a, versions: '<2', outcome: FAIL, reason: x}\n"
      "- {case: gone, versions: '<2', outcome: FAIL, reason: x}\n"
      "- {case: a, runner: gone, outcome: FAIL, reason: x}");
  EXPECT_THAT(differences.FindUnmatched({{.name = "a"}}, {"r"}),
              ElementsAre(Field(&Case::hint, HasSubstr("shadowed by the entry on line 2")),
                          Field(&Case::name, "known difference gone (line 4)"),
                          Field(&Case::name, "known difference a (line 5)")));
  EXPECT_EQ(differences.FindUnmatched({{.name = "a"}}, {}).size(), 2U);
}

TEST(KnownDifferencesTest, RunInSubdirectoryChecksOnlyEntriesWithItsPrefix) {
  const KnownDifferences differences = ParseKnownDifferences(
      "- {case: sub/a, runner: r, outcome: FAIL, reason: x}\n"
      "- {case: other/b, runner: r, outcome: FAIL, reason: x}",
      "sub");
  EXPECT_THAT(differences.FindUnmatched({{.name = "a"}}, {"r"}), IsEmpty());
  EXPECT_EQ(differences.FindUnmatched({}, {"r"}).size(), 1U);
}

TEST(KnownDifferencesTest, WildcardDoesNotMatchCaseThatExpectsListedOutcome) {
  const KnownDifferences differences = ParseKnownDifferences(
      "- {case: '*', runner: '1.0', outcome: fail, reason: wildcard}\n"
      "- {case: exact, runner: '1.0', outcome: FAIL, reason: exact}");
  const RunResult run = test::MakeRunResult({"1.0"});
  const Case passing{.name = "passing", .expect = {.verdict = "PASS"}};
  const Case failing{.name = "failing", .expect = {.verdict = "FAIL", .reason = "mistyped"}};
  const Case exact{.name = "exact", .expect = failing.expect};
  EXPECT_EQ(differences.Find(passing, run, 0)->reason, "wildcard");
  EXPECT_EQ(differences.Find(failing, run, 0), nullptr);
  EXPECT_EQ(differences.Find(exact, run, 0)->reason, "exact");
  EXPECT_THAT(differences.FindUnmatched({failing, exact, passing}, {}), IsEmpty());
  EXPECT_THAT(differences.FindUnmatched({exact, failing}, {}),
              ElementsAre(Field(&Case::hint, HasSubstr("a wildcard does not apply to failing"))));
}

TEST(KnownDifferencesTest, ParsingAndMatchingStopOnInterrupt) {
  const std::string yaml = "- {case: a, runner: r, outcome: FAIL, reason: x}";
  const KnownDifferences differences = ParseKnownDifferences(yaml);
  const InterruptScope interrupts;
  ASSERT_EQ(std::raise(SIGINT), 0);
  EXPECT_THROW(differences.FindUnmatched({{.name = "a"}}, {}), Error);
  EXPECT_THROW(ParseKnownDifferences(yaml), Error);
}

TEST(KnownDifferencesTest, RejectsMalformedOutcomeAndEntryWithoutScope) {
  const auto get_error = [](const std::string& yaml) {
    return test::GetThrownMessage([&] { ParseKnownDifferences(yaml); });
  };
  for (const std::string outcome : {"{value: 1, values: [2]}", "{values: 1}"}) {
    EXPECT_THAT(get_error("- {case: a, runner: r, reason: x, outcome: " + outcome + "}"),
                HasSubstr("\"outcome\" cannot be"));
  }
  EXPECT_THAT(get_error("- {case: a, outcome: FAIL, reason: x}"),
              HasSubstr(R"(neither "versions" nor "runner")"));
}

}  // namespace
}  // namespace lockstep
