#include "base/data/hjson.h"

#include <iostream>

#include <gmock/gmock.h>

#include "base/process/environment.h"
#include "base/testing/sandbox.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(HjsonTest, ParsesCommentsAndOptionalPunctuation) {
  EXPECT_EQ(ParseHjson("# note\na: 1 // one\n/* two */ b: [true, 2,]\n'c d': {\n}\n"),
            ParseJson(R"({"a": 1, "b": [true, 2], "c d": {}})"));
}

TEST(HjsonTest, QuotelessStringExtendsToEndOfLine) {
  EXPECT_EQ(ParseHjson("{\r\n a: 3 apples, # ripe \r\n b: true enough\r\n c: 01\r\n}"),
            ParseJson(R"({"a": "3 apples, # ripe", "b": "true enough", "c": "01"})"));
}

TEST(HjsonTest, RemovesIndentationFromMultilineString) {
  EXPECT_EQ(ParseHjson("a:\n  '''\n  one\n    runtime: two\n  '''\n")["a"], Value("one\n  runtime: two"));
}

TEST(HjsonTest, DecodesEscapesInQuotedString) {
  EXPECT_EQ(ParseHjson(R"(['it\'s "\u00e9"', "\\"])"), ParseJson(R"(["it's \"é\"", "\\"])"));
}

TEST(HjsonTest, ReportsLineOfSyntaxError) {
  const auto get_error = [](const std::string& text) {
    return test::GetThrownMessage([&] { ParseHjson(text, "p.hjson"); });
  };
  EXPECT_THAT(get_error("{\n a b: 1\n}"), StartsWith("p.hjson:2: not valid Hjson: a colon is missing"));
  EXPECT_THAT(get_error("{\n a: text }"), HasSubstr("a } is missing"));
  EXPECT_THAT(get_error("[\"a\\"), HasSubstr("not closed"));
  EXPECT_THAT(get_error(std::string(100000, '[')), HasSubstr("levels deep"));
}

// Runs the upstream conformance suite (testCases/ of hjson/hjson), which are not part of this repository.
TEST(HjsonTest, PassesConformanceSuite) {
  const auto directory = GetEnv("HJSON_TEST_CASES");
  if (!directory) GTEST_SKIP() << "set HJSON_TEST_CASES to the testCases directory of hjson/hjson";
  int count = 0;
  for (const auto& entry : fs::directory_iterator(*directory)) {
    const std::string name = entry.path().stem();
    if (!name.ends_with("_test")) continue;
    ++count;
    const std::string text = ReadFile(entry.path());
    if (name.starts_with("fail")) {
      EXPECT_NE(test::GetThrownMessage([&] { ParseHjson(text); }), "no error") << name;
    } else {
      const fs::path result = fs::path(*directory) / ReplaceAll(name, "_test", "_result.json");
      EXPECT_EQ(ParseHjson(text), ParseJson(ReadFile(result))) << name;
    }
  }
  EXPECT_GT(count, 0);
  std::cout << count << " conformance cases\n";
}

}  // namespace
}  // namespace lockstep
