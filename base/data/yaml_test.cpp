#include "base/data/yaml.h"

#include <gmock/gmock.h>

#include "base/data/json.h"
#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// Returns the document as flow YAML, or the error message.
std::string ReformatYaml(const std::string& text) {
  try {
    return ToFlowYaml(ParseYaml(text, "f.yaml"));
  } catch (const Error& error) {
    return error.what();
  }
}

std::string EncodeUtf16(const std::string& ascii, bool little_endian) {
  std::string bytes = little_endian ? "\xFF\xFE" : "\xFE\xFF";
  for (const char c : ascii) bytes += little_endian ? std::string{c, '\0'} : std::string{'\0', c};
  return bytes;
}

TEST(YamlTest, ResolvesScalarTypesLikeGo) {
  EXPECT_EQ(
      ReformatYaml(
          "[no, on, True, ~, '10', 10, 1.10, 1e3, 010, 0x10, 0o10, 1_000, -5, 08, .inf, 1.2.3, tRue]"),
      R"(["no", "on", true, null, "10", 10, 1.10, 1e3, 8, 16, 8, 1000, -5, 8.0, .inf, "1.2.3", "tRue"])");
  EXPECT_EQ(ReformatYaml("[2024-01-02, '2024-01-02', 2024-13-02]"),
            R"([!!timestamp "2024-01-02", "2024-01-02", "2024-13-02"])");
  EXPECT_EQ(ReformatYaml("[!!str 1, !!float 1, !!binary aGk=, 100000000000000000001]"),
            R"(["1", 1.0, !!binary "aGk=", 100000000000000000001])");
  EXPECT_EQ(ReformatYaml("[10e+999, 123e4567]"), R"([10e+999, "123e4567"])");
  EXPECT_THAT(ReformatYaml("!!int x"), HasSubstr("not a valid !!int"));
}

TEST(YamlTest, PreservesNumberSpellingThatJsonAllows) {
  EXPECT_EQ(ReformatYaml("[2.50, 1e-400, -0, +.5, 1., 007.50, 1_0.0, 0b-101, 0o-7, !!float 1e999]"),
            "[2.50, 1e-400, -0, 0.5, 1.0, 7.50, 10.0, -5, -7, !!float 1e999]");
  EXPECT_EQ(ReformatYaml("[., -.e1, 1e, +-1, 1.2.3, 0x-1, -0b-1, 0-1, 1+1]"),
            R"([".", "-.e1", "1e", "+-1", "1.2.3", "0x-1", "-0b-1", "0-1", "1+1"])");
}

TEST(YamlTest, RejectsEmptyFlowEntries) {
  for (const char* text : {"[a,,b]", "[,a]", "é: [é, , b]", "{a: 1,, b: 2}"})
    EXPECT_THAT(ReformatYaml(text), HasSubstr("no value precedes a comma")) << text;
  EXPECT_EQ(ReformatYaml("[a, ~, {b: , c, d: 1}, &e , ]"),
            R"(["a", null, {"b": null, "c": null, "d": 1}, null])");
}

TEST(YamlTest, ExplicitKeysAndEarlierMergesTakePrecedence) {
  EXPECT_EQ(ReformatYaml("- &a {x: a, y: a}\n- &b {x: b, z: b}\n- {<<: [*a, *b], y: own}\n- {'<<': 1}"),
            R"([{"x": "a", "y": "a"}, {"x": "b", "z": "b"}, {"y": "own", "x": "a", "z": "b"}, {"<<": 1}])");
}

TEST(YamlTest, AcceptsByteOrderMarkUtf16AndAnyLineEnding) {
  const std::string expected = R"({"a": "x\n", "b": 2})";
  EXPECT_EQ(ReformatYaml("\xEF\xBB\xBF"
                         "a: |\r\n  x\r\n\r\nb: 2\r\n"),
            expected);
  EXPECT_EQ(ReformatYaml(R"("\_\N\xE0")"), "\"\u00a0\\u0085\u00e0\"");
  EXPECT_EQ(ReformatYaml("a: |\r  x\rb: 2\r"), expected);
  EXPECT_EQ(ReformatYaml("---\na: |\n  x\nb: 2\n---\n"), expected);
  EXPECT_EQ(ReformatYaml(EncodeUtf16("a: |\r\n  x\r\nb: 2\r\n", true)), expected);
  EXPECT_EQ(ReformatYaml(EncodeUtf16("a: |\n  x\nb: 2\n", false)), expected);
}

TEST(YamlTest, RejectsInputThatWouldSilentlyLoseData) {
  EXPECT_THAT(ReformatYaml("a: 1\nb: 2\na: 3\n"), StartsWith("f.yaml:3: key \"a\" is already set on line 1"));
  EXPECT_THAT(ReformatYaml("a: 1\n---\nb: 2\n"), StartsWith("f.yaml:3: a second YAML document"));
  EXPECT_THAT(ReformatYaml("  a: 1\nb: 2\n"), StartsWith("f.yaml:2: a second YAML document"));
  EXPECT_THAT(ReformatYaml("a: \"open\nb: 2\n  "), HasSubstr("close the quote"));
  EXPECT_THAT(ReformatYaml(EncodeUtf16("a: \"open\nb: 2\n", true)), HasSubstr("close the quote"));
  EXPECT_THAT(ReformatYaml("a: 1\nb: caf\xE9\n"), StartsWith("f.yaml:2: the string is not valid UTF-8"));
  EXPECT_THAT(ReformatYaml("a: {{x}}\n"), HasSubstr("cannot be a key"));
  EXPECT_THAT(ReformatYaml("a: 1\n\x04z: 2\n"),
              StartsWith("f.yaml:2: the line contains the control character"));
  EXPECT_THAT(ReformatYaml("a: 1\n" + EncodeUtf16("b: 2\n", true)),
              StartsWith("f.yaml:2: the line contains a NUL"));
}

TEST(YamlTest, ReportsPasteArtifactsAndMergeConflicts) {
  EXPECT_THAT(ReformatYaml("```yaml\na: 1\n```\n"), HasSubstr("remove the Markdown fence on line 1"));
  EXPECT_THAT(ReformatYaml("a: 1\nb:\u00a02\nc: 3\n"), HasSubstr("no-break space on line 2"));
  EXPECT_THAT(ReformatYaml("a:\n\tb: 2\n"), HasSubstr("not tabs, on line 2"));
  EXPECT_THAT(ReformatYaml("a: 1\n<<<<<<< HEAD\nb: 2\n=======\nb: 3\n>>>>>>> x\n"),
              HasSubstr(":2: a merge conflict starts here"));
  EXPECT_THAT(ReformatYaml("a: 'one\n<<<<<<< HEAD\ntwo\n=======\nthree\n>>>>>>> x\n'\n"),
              HasSubstr(":2: a merge conflict starts here"));
}

TEST(YamlTest, RejectsCyclesAndUnboundedExpansion) {
  EXPECT_THAT(ReformatYaml(",\n"), HasSubstr("comma"));
  EXPECT_THAT(ReformatYaml("&a [*a]"), HasSubstr("inside its own anchor"));
  EXPECT_THAT(ReformatYaml(std::string(600, '[') + std::string(600, ']')), HasSubstr("levels deep"));
  std::string bomb = "- &a [1, 1, 1, 1]\n";
  for (int i = 0; i < 30; ++i) bomb += "- &b [*a, *a]\n- &a [*b, *b]\n";
  EXPECT_THAT(ReformatYaml(bomb), HasSubstr("aliases expanded"));
}

TEST(YamlFieldTest, AccumulatesErrorsWithLineNumbers) {
  Diagnostics diagnostics;
  const YamlDocument document("nmae: x\nsize: big\nlabel: [1]\nversion: 1.10\n", "f.yaml", diagnostics);
  const YamlField root = document.root();
  root.ValidateKeys({"name", "size", "label", "version"});
  EXPECT_EQ(root["size"].ReadInteger(), std::nullopt);
  EXPECT_EQ(root["label"].ReadString(), "");
  EXPECT_EQ(root["version"].ReadString(), "1.10");
  EXPECT_EQ(test::GetThrownMessage([&] { diagnostics.ThrowIfAny(); }),
            "f.yaml:1: unknown key \"nmae\"\n  fix: did you mean \"name\"?\n"
            "f.yaml:2: \"size\" cannot be \"big\"\n  fix: write an integer\n"
            "f.yaml:3: expected a string under \"label\", but found a list\n"
            "  fix: write one value, in quotes if it starts with [ or { or contains \": \"");
}

TEST(YamlFieldTest, ReportsUnknownKeyOnceAcrossFiles) {
  Diagnostics diagnostics;
  for (const char* file : {"b.yaml", "a.yaml"}) {
    const YamlDocument document("- &x {nmae: 1}\n- *x\n- {nmae: 2}\n", file, diagnostics);
    for (const YamlField& item : document.root().GetItems()) item.ValidateKeys({"name"});
  }
  EXPECT_EQ(test::GetThrownMessage([&] { diagnostics.ThrowIfAny(); }),
            "a.yaml:1: unknown key \"nmae\" (4 occurrences: a.yaml:1, a.yaml:3, b.yaml:1, ...)\n"
            "  fix: did you mean \"name\"?");
}

TEST(YamlFieldTest, AcceptsIgnoredKeysWithoutSuggestingThem) {
  Diagnostics diagnostics;
  YamlDocument document("owner: a\nowners: b\n", "f.yaml", diagnostics);
  document.IgnoreKeys({"owner"}, "; or ignore it");
  document.root().ValidateKeys({"name"});
  EXPECT_EQ(test::GetThrownMessage([&] { diagnostics.ThrowIfAny(); }),
            "f.yaml:2: unknown key \"owners\"\n  fix: use one of: name; or ignore it");
}

}  // namespace
}  // namespace lockstep
