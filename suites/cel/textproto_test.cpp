#include "suites/cel/textproto.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using testing::HasSubstr;

// Formats each field of `message` as name@line, followed by its value or its fields.
std::string FormatFields(const ProtoField& message) {
  std::string text;
  for (const ProtoField& field : message.fields) {
    text += field.name + "@" + std::to_string(field.where.line);
    text += field.is_message ? "{" + FormatFields(field) + "}" : "=" + field.scalar + ";";
  }
  return text;
}

std::string ParseAndFormat(std::string_view text) { return FormatFields(ParseTextproto(text, "f")); }

TEST(TextprotoTest, ParsesAllFieldSyntaxes) {
  EXPECT_EQ(ParseAndFormat("a: < b: WORD >  # note {\na { c: - 1.5e+3, d: {}; }\ne: [1,\n2] f [{}] g: []"),
            "a@1{b@1=WORD;}a@2{c@2=-1.5e+3;d@2{}}e@3=1;e@4=2;f@4{}");
  EXPECT_EQ(ParseAndFormat("[example.com/p.M] { x: -inf }"), "[example.com/p.M]@1{x@1=-inf;}");
}

TEST(TextprotoTest, ConcatenatesStringsAndDecodesEscapes) {
  EXPECT_EQ(ParseAndFormat(R"(s: "a\"#" '\'\n' "\377\xfe\1011\u00ff\U0001F431ÿ")"),
            "s@1=a\"#'\n\xff\xfe"
            "A1ÿ🐱ÿ;");
  EXPECT_EQ(ParseTextproto(R"(s: "\0")", "f").fields.at(0).scalar, std::string(1, '\0'));
}

TEST(TextprotoTest, DecodesSurrogatePairs) {
  EXPECT_EQ(ParseAndFormat(R"(s: "\ud83d\udc31\ud800\udc00\uDBFF\uDFFF")"), "s@1=🐱\U00010000\U0010FFFF;");
}

TEST(TextprotoTest, AcceptsByteOrderMarkAndCrLf) {
  EXPECT_EQ(ParseAndFormat("\xEF\xBB\xBFx: 1\r\ny: 'z'\r\n"), "x@1=1;y@2=z;");
}

TEST(TextprotoTest, ReportsLineAndCauseOfSyntaxError) {
  std::string deeply_nested;
  for (int i = 0; i < 100'000; ++i) deeply_nested += "a{";
  const std::vector<std::pair<std::string, std::string>> samples = {
      {"\na {\n b: 1\n", "f:2: unterminated message \"a\""},
      {"a <\n}", "f:2: expected a field name, but found }"},
      {"a 1", "f:1: expected a colon after \"a\""},
      {"a:", "f:1: expected a value for \"a\", but found the end of the file"},
      {"a: [1 2]", "f:1: expected , or ]"},
      {"\r\na: 'x\r\n'", "f:2: unterminated string"},
      {"a: '\\", "f:1: unterminated string"},
      {R"(a: '\q')", "invalid escape sequence \\q"},
      {R"(a: '\400')", "out of range"},
      {R"(a: '\u12')", "too few digits"},
      {R"(a: '\ud800')", "unpaired surrogate"},
      {R"(a: '\ud800\u0041')", "U+D800 is an unpaired surrogate"},
      {R"(a: '\udc31\ud83d')", "U+DC31 is an unpaired surrogate"},
      {"\xFF\xFEx", "UTF-16"},
      {deeply_nested, "nested more than 400 levels deep"}};
  for (const auto& sample : samples)
    EXPECT_THAT(test::GetThrownMessage([&] { ParseAndFormat(sample.first); }), HasSubstr(sample.second));
}

TEST(TextprotoTest, AccessorsThrowOnWrongTypeOrCardinality) {
  const ProtoField root = ParseTextproto("a: 1\na: 2\nName {}\ns: '\\xff'\nt: True", "f");
  EXPECT_TRUE(root.GetRequired("t", "").ReadBool());
  EXPECT_THAT(test::GetThrownMessage([&] { root.Find("a"); }),
              HasSubstr(R"(f:2: "a" conflicts with "a" on line 1)"));
  EXPECT_THAT(test::GetThrownMessage([&] { root.ValidateFields({"a", "name"}); }),
              HasSubstr("did you mean \"name\""));
  EXPECT_THAT(test::GetThrownMessage([&] { root.Find("Name")->ReadString(); }),
              HasSubstr("f:3: \"Name\" is a message"));
  EXPECT_THAT(test::GetThrownMessage([&] { root.Find("s")->ReadString(); }),
              HasSubstr("f:4: \"s\" is not valid UTF-8"));
}

}  // namespace
}  // namespace lockstep
