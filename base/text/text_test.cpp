#include "base/text/text.h"

#include <gmock/gmock.h>

#include "base/io/digest.h"
#include "base/process/process.h"
#include "base/testing/sandbox.h"
#include "base/text/duration.h"
#include "base/text/regex.h"
#include "base/text/template.h"
#include "base/text/unicode.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(TextTest, SuggestsOnlySimilarNames) {
  EXPECT_EQ(FormatSuggestion("attestation", {"policy", "attestations"}), "did you mean \"attestations\"?");
  EXPECT_EQ(FormatSuggestion("POLICY", {"policy", "name"}), "did you mean \"policy\"?");
  EXPECT_EQ(FormatSuggestion("zebra", {"policy", "name"}), "use one of: policy, name");
}

TEST(TextTest, QuotedArgumentRoundTripsThroughShell) {
  const std::string argument = "it's $(a) \"b\" \\ *\n";
  EXPECT_EQ(RunProcess({.argv = {"/bin/sh", "-c", "printf %s " + QuoteArgument(argument)}}, 20s).out,
            argument);
}

TEST(TextTest, SplitPreservesEmptyElements) {
  EXPECT_THAT(Split(",a,,b,", ','), ElementsAre("", "a", "", "b", ""));
  EXPECT_THAT(Split("", ','), ElementsAre());
  EXPECT_EQ(Join({"", "a", ""}, ", "), ", a, ");
}

TEST(TextTest, GlobMatchesBracketsLiterally) {
  EXPECT_TRUE(MatchesGlob("osv/*[1]", "osv/a/case[1]"));
  EXPECT_FALSE(MatchesGlob("[ab]", "a"));
}

TEST(TextTest, TruncatesAtCodePointBoundaries) {
  EXPECT_EQ(TruncateMiddle("ééééé", 6), "é [... 4 bytes omitted ...] éé");
}

TEST(UnicodeTest, EscapesTerminalControlSequences) {
  EXPECT_EQ(EscapeControlCharacters("\x1b[31mred\x1b[0m é\r\n\x1b]0;t\a\xff\r"),
            "red é\n\\x1b]0;t\\x07\\xff\\x0d");
}

TEST(UnicodeTest, MeasuresWidthInTerminalColumns) {
  EXPECT_EQ(GetDisplayWidth("a日本e\u0301\xff"), 7U);
  EXPECT_EQ(TruncateToWidth("日本語の名前", 8), "日本...");
  EXPECT_EQ(TruncateToWidth("abcdefghi", 8), "abcde...");
}

TEST(UnicodeTest, CollapsesNoBreakSpaces) { EXPECT_EQ(CollapseWhitespace(" a\u00a0 \n b "), "a b"); }

TEST(DurationTest, ParsesUnits) {
  EXPECT_EQ(ParseDuration("30"), 30s);
  EXPECT_EQ(ParseDuration("1.5 S"), 1500ms);
  EXPECT_EQ(ParseDuration("1m30s"), 90s);
  EXPECT_EQ(ParseDuration("250ms"), 250ms);
  for (const char* text : {"", "0", "-1s", "soon", "5 parsecs", "inf", "nan"}) {
    EXPECT_THAT(test::GetThrownMessage([&] { ParseDuration(text); }), HasSubstr("not a valid duration"))
        << text;
  }
}

TEST(TemplateTest, DoesNotExpandSubstitutedValues) {
  const Template text("{{{a}}} {b:json}", {"a", "b"}, {"json"});
  EXPECT_EQ(text.Expand([](const auto& placeholder) { return "{b}" + placeholder.format; }), "{{b}} {b}json");
  EXPECT_THAT(test::GetThrownMessage([] { Template("{verison}", {"version"}); }),
              HasSubstr("did you mean \"version\"?"));
  EXPECT_THAT(test::GetThrownMessage([] { Template("{a", {"a"}); }), HasSubstr("unmatched brace"));
}

TEST(RegexTest, ReturnsFirstGroupOfEachMatch) {
  EXPECT_THAT(Regex(R"(^v(\d+).*$)").FindAll("v1 a\nx\nv22 b"), ElementsAre("1", "22"));
  EXPECT_EQ(Regex("a+").Find(std::string(1000000, 'a')).value_or("").size(), 1000000U);
  EXPECT_THAT(test::GetThrownMessage([] { Regex("("); }), HasSubstr("not a regular expression"));
}

TEST(DigestTest, MatchesTestVectors) {
  EXPECT_EQ(ComputeSha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(EncodeBase64("hi?>"), "aGk/Pg==");
  EXPECT_EQ(DecodeBase64("aGk_Pg"), "hi?>");
  EXPECT_EQ(DecodeBase64("a*b="), std::nullopt);
}

}  // namespace
}  // namespace lockstep
