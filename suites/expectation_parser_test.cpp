#include "suites/expectation_parser.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Kind = Expectation::Kind;

// Applies `parse` to the field "expect: YAML". Throws Error if that adds a diagnostic.
auto ParseExpectField(const std::string& yaml, const auto& parse) {
  Diagnostics diagnostics;
  auto result = parse(YamlDocument("expect: " + yaml, "file", diagnostics).root()["expect"]);
  diagnostics.ThrowIfAny();
  return result;
}

Expectation ParseForms(const std::string& yaml, const ExpectationForms& forms = {}) {
  return ParseExpectField(yaml, [&](const YamlField& field) { return ParseExpectation(field, forms); })
      .value_or(Expectation{.verdict = "absent"});
}

Outcome ParseOutcomeField(const std::string& yaml) {
  return ParseExpectField(yaml, ParseExpectedOutcome).value_or(Outcome::OfVerdict("absent"));
}

TEST(ExpectationParserTest, NormalizesVerdictOnlyIfVerdictsAreListed) {
  const ExpectationForms forms{.verdicts = std::vector<std::string>{"Allow"}};
  EXPECT_EQ(ParseForms("ALLOW", forms).verdict, "Allow");
  EXPECT_EQ(ParseForms("aLLow").verdict, "aLLow");
  EXPECT_EQ(ParseForms("null", forms).verdict, "absent");
  EXPECT_THAT(test::GetThrownMessage([&] { ParseForms("deny", forms); }),
              HasSubstr("\"expect\" cannot be deny\n  fix: use one of: Allow, {value: X}, {values: [X, Y]}"));
}

TEST(ExpectationParserTest, RecognizesKeywordsOnlyIfAllowed) {
  EXPECT_EQ(ParseForms("error", {.allow_error = true}).kind, Kind::kError);
  EXPECT_EQ(ParseForms("Same", {.allow_same = true}).kind, Kind::kSame);
  EXPECT_EQ(ParseForms("{error: run}", {.allow_error_phase = true}).phase, "run");
  EXPECT_EQ(ParseForms("SAME").verdict, "SAME");
  EXPECT_EQ(ParseForms("ERROR").verdict, "ERROR");
}

TEST(ExpectationParserTest, ReportsMalformedOrDisallowedForm) {
  for (const char* yaml : {"{}", "[PASS]", "{values: 1}", "{value: 1, values: [1]}", "{error: run}"})
    EXPECT_THAT(test::GetThrownMessage([&] { ParseForms(yaml); }), HasSubstr("\"expect\" cannot be")) << yaml;
  EXPECT_THAT(test::GetThrownMessage([] { ParseForms("{value: 1}", {.allow_values = false}); }),
              HasSubstr("\"expect\" cannot be"));
}

TEST(ExpectationParserTest, ParsesEveryOutcomeKind) {
  EXPECT_EQ(ParseOutcomeField("FAIL").verdict, "FAIL");
  EXPECT_THAT(ParseOutcomeField("{values: [1, 2]}").values, ElementsAre(Value(1), Value(2)));
  EXPECT_EQ(ParseOutcomeField("error").kind, Outcome::Kind::kRefusal);
  EXPECT_EQ(ParseOutcomeField("crash").kind, Outcome::Kind::kCrash);
  EXPECT_EQ(ParseOutcomeField("Timeout").kind, Outcome::Kind::kTimeout);
  EXPECT_EQ(ParseOutcomeField("UNSUPPORTED").kind, Outcome::Kind::kUnsupported);
}

}  // namespace
}  // namespace lockstep
