#include "lockstep/value.h"

#include <cmath>

#include <gmock/gmock.h>

#include "base/data/json.h"
#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(ValueTest, ComparesStructurally) {
  EXPECT_EQ(ParseJson(R"({"a": 1, "b": [2.0]})"), ParseJson(R"({"b": [2], "a": 1e0})"));
  EXPECT_NE(ParseJson("[1, 2]"), ParseJson("[2, 1]"));
  EXPECT_NE(ParseJson("1"), ParseJson("\"1\""));
  EXPECT_NE(ParseJson("null"), ParseJson("false"));
  EXPECT_NE(ParseJson("{}"), ParseJson("[]"));
  EXPECT_NE(ParseJson("1.5"), ParseJson("1"));
}

TEST(ValueTest, PreservesDigitsOfLargeIntegers) {
  EXPECT_NE(ParseJson("9007199254740993"), ParseJson("9007199254740992.0"));
  EXPECT_NE(ParseJson("-1"), ParseJson("18446744073709551615"));
  EXPECT_NE(ParseJson("100000000000000000001"), ParseJson("1e20"));
  EXPECT_EQ(ParseJson("100000000000000000000"), ParseJson("1e20"));
  EXPECT_EQ(ToJson(ParseJson("[100000000000000000001, 1.0]")), "[100000000000000000001,1.0]");
}

TEST(ValueTest, PreservesNumbersThatOverflowDouble) {
  const std::string decimal_digits = "1" + std::string(1000, '0');
  EXPECT_EQ(ToJson(ParseJson(R"([1, 1e1000, "\"1e999", -0.0150E+1002, 2.5])")),
            R"([1,1e1000,"\"1e999",-0.0150E+1002,2.5])");
  EXPECT_EQ(ToJson(ParseJson(decimal_digits)), decimal_digits);
  EXPECT_EQ(ParseJson("1E+1000"), ParseJson(decimal_digits));
  EXPECT_NE(ParseJson("1E+1000"), ParseJson("1E+1001"));
  EXPECT_NE(ParseJson("1E+1000"), ParseJson("1.7976931348623157e+308"));
  EXPECT_EQ(ToJson(TryParseJsonStream("1\n1E+999999999\n[2]").value_or(Value::List{})),
            "[1,1E+999999999,[2]]");
  for (const char* malformed : {"[1e999,]", "[1e999e1]", "[1e999, 01e999]", "[1e999, --1e999]"})
    EXPECT_FALSE(TryParseJson(malformed)) << malformed;
}

TEST(ValueTest, ComparesNumbersByExactDecimalValue) {
  for (const auto& [a, b] :
       {std::pair{"2.50", "25e-1"}, {"-0", "0.0"}, {"1e-400", "0.1E-399"}, {"100", "1E+2"}})
    EXPECT_EQ(ParseJson(a), ParseJson(b));
  for (const auto& [a, b] : {std::pair{"9007199254740993.0", "9007199254740992"},
                             {"0.1", "0.10000000000000001"},
                             {"1e-400", "0"},
                             {"1e99999999999999999999", "1e99999999999999999998"}})
    EXPECT_NE(ParseJson(a), ParseJson(b));
  EXPECT_EQ(Value(0.1), ParseJson("0.10"));
  EXPECT_EQ(Value(1e23), ParseJson("1e23"));
  EXPECT_NE(Value(HUGE_VAL), ParseJson("1e999"));
  EXPECT_NE(Value(std::nan("")), Value());
}

TEST(ValueTest, PreservesNumberSpellingUntilNumberIsModified) {
  const std::string json = "[2.50,1E3,-0,1e-400,0.10000000000000000001]";
  EXPECT_EQ(ToJson(ParseJson(json)), json);
  EXPECT_EQ(*ParseJson("-0").As<int64_t>(), 0);
  Value number = ParseJson("2.50");
  EXPECT_EQ(number.number(), 2.5);
  EXPECT_EQ(*number.As<double>(), 2.5);
  EXPECT_EQ(ToJson(number), "2.50");
  *number.As<double>() = 3.5;
  EXPECT_EQ(ToJson(number), "3.5");
}

TEST(ValueTest, PackedListBehavesLikeUnpackedList) {
  Value::List items;
  for (int i = 0; i < 5000; ++i) items.emplace_back(Value::Map{{"index", Value::List{i, "],"}}});
  const Value packed = ParseEngineJson(ToIndentedJson(items), "", 0);
  EXPECT_EQ(packed, Value(items));
  EXPECT_EQ(packed, ParseEngineJson(ToJson(items), "", 0));
  EXPECT_EQ(ToJson(packed), ToJson(items));
  EXPECT_EQ(*packed.At("/4999/index/0"), Value(4999));
  Value copy = packed;
  copy.As<Value::List>()->pop_back();
  EXPECT_NE(copy, packed);
  EXPECT_NE(packed, copy);
  EXPECT_EQ(packed.list().size(), items.size());
}

TEST(ValueTest, ResolvesJsonPointers) {
  const Value value = ParseJson(R"({"a/b": [10, {"c": null}]})");
  EXPECT_EQ(*value.At("/a~1b/0"), Value(10));
  EXPECT_TRUE(value.At("/a~1b/1/c")->is_null());
  EXPECT_EQ(value.At("/a~1b/2"), nullptr);
}

TEST(JsonTest, UsesLastValueOfDuplicateKey) {
  EXPECT_EQ(ToJson(ParseJson(R"({"a":1,"b":2,"a":3})")), R"({"a":3,"b":2})");
}

TEST(JsonTest, RetainsDuplicateKeysAndInvalidUtf8InEngineOutput) {
  const Value duplicates = ParseEngineJson(R"({"a":1,"a":3})", "", 0);
  EXPECT_EQ(duplicates["a"], Value(3));
  EXPECT_NE(duplicates, ParseJson(R"({"a":3})"));
  EXPECT_NE(duplicates, ParseEngineJson(R"({"a":3,"a":1})", "", 0));
  EXPECT_EQ(TryParseJsonStream("\"\xE9\" \"\\ud800\""), (Value::List{"\xE9", "\xED\xA0\x80"}));
}

TEST(JsonTest, DecodesEscapesAndRejectsMalformedDocuments) {
  EXPECT_EQ(ParseJson(R"("\u0041\u00e9\u20AC\ud83d\ude00\/\b\f\n\r\t")"), Value("Aé€😀/\b\f\n\r\t"));
  for (const char* malformed :
       {"",         "01",         "1.",          "-",           "+1",          "[1 2]", "[,]",
        "{a:1}",    R"({"a" 1})", R"({"a":1,})", "tru",         "nullx",       "NaN",   "\"\t\"",
        "\"\xE9\"", R"("\x")",    R"("\u12")",   R"("\u-123")", R"("\ud800")", "\"a"})
    EXPECT_FALSE(TryParseJson(malformed)) << malformed;
}

TEST(JsonTest, ReportsLineOfSyntaxError) {
  EXPECT_THAT(test::GetThrownMessage([] { ParseJson("{\n\"a\": ,\n}", "f.json"); }),
              StartsWith("f.json:2: not valid JSON"));
  EXPECT_THAT(test::GetThrownMessage([] { ParseJson(std::string(100000, '[')); }), HasSubstr("levels deep"));
  EXPECT_FALSE(TryParseJson(std::string("1\0 junk", 7)));
}

TEST(JsonTest, EscapesControlCharactersAndInvalidUtf8) {
  EXPECT_EQ(ToJson(std::string("é\"\\\n\x1b\xff\0", 8)), R"("é\"\\\n\u001b\ufffd\u0000")");
}

TEST(JsonTest, ParsesConcatenatedValues) {
  EXPECT_EQ(TryParseJsonStream("1\n{\n\"a\": 2}\"x\" 3[4]"),
            ParseJson(R"([1, {"a": 2}, "x", 3, [4]])").list());
  EXPECT_EQ(TryParseJsonStream(" \n"), Value::List{});
  EXPECT_EQ(TryParseJsonStream("1\n{"), std::nullopt);
}

TEST(JsonTest, IndentsToSpecifiedDepth) {
  EXPECT_EQ(ToIndentedJson(ParseJson(R"({"a": [1, 2], "b": {}})"), 1), "{\n  \"a\": [1, 2],\n  \"b\": {}\n}");
}

}  // namespace
}  // namespace lockstep
