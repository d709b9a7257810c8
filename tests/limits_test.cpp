#include <algorithm>
#include <format>

#include <gmock/gmock.h>

#include "base/data/hjson.h"
#include "base/data/json.h"
#include "base/data/yaml.h"
#include "harness/testing/programs.h"
#include "suites/cel/textproto.h"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

std::string Repeat(std::string_view text_unit, size_t count) {
  std::string text;
  while (count-- > 0) text += text_unit;
  return text;
}

TEST(LimitsTest, EveryParserAcceptsAtMost400Levels) {
  Diagnostics diagnostics;
  const auto make_nested_lists = [](size_t levels) {
    return Repeat("[", levels) + "1" + Repeat("]", levels);
  };
  const std::map<std::string, std::function<void(size_t)>> parsers = {
      {"json", [&](size_t levels) { ParseJson(make_nested_lists(levels)); }},
      {"hjson", [&](size_t levels) { ParseHjson("#\n" + make_nested_lists(levels)); }},
      {"empty hjson", [&](size_t levels) { ParseHjson(Repeat("[", levels) + Repeat("]", levels)); }},
      {"flow yaml",
       [&](size_t levels) { YamlDocument(make_nested_lists(levels), "f", diagnostics).root().ToValue(); }},
      {"block yaml",
       [&](size_t levels) { YamlDocument(Repeat("- ", levels) + "1", "f", diagnostics).root().ToValue(); }},
      {"yaml alias",
       [&](size_t levels) {
         YamlDocument("[&a " + make_nested_lists(levels - 2) + ", [*a]]", "f", diagnostics).root().ToValue();
       }},
      {"textproto", [&](size_t levels) { ParseTextproto(Repeat("a{", levels) + Repeat("}", levels), "f"); }}};
  for (const auto& parser : parsers) {
    EXPECT_EQ(GetThrownMessage([&] { parser.second(400); }), "no error") << parser.first;
    for (const size_t levels : {401, 100'000})
      EXPECT_THAT(GetThrownMessage([&] { parser.second(levels); }), HasSubstr("more than 400"))
          << parser.first;
  }
}

// `lockstep list` reads every file and starts no engine. These tests limit it to 400 MB of address space.
class MemoryLimitNoSanitizerTest : public testing::Test {
 protected:
  MemoryLimitNoSanitizerTest() {
    for (const auto& [name, text] : files) sandbox.Write(name, text);
  }

  CommandResult RunListCommand() const {
    const std::string program = MakeCommandInDirectory(sandbox.path(), {"lockstep"}).argv.front();
    return RunInDirectory(sandbox.path(), {"sh", "-c", "ulimit -v 400000 && exec \"$0\" list", program});
  }

  // Temporarily replaces the file `name` with `text`, padded to `size` unless that is 0, and expects an error
  // that contains `cause`.
  void ExpectLoadError(const std::string& name, const std::string& text, const std::string& cause,
                       size_t size = 0) {
    const fs::path file = sandbox.Write(name, text);
    if (size > 0) fs::resize_file(file, size);
    const CommandResult list = RunListCommand();
    EXPECT_EQ(list.exit_code, 2) << name << ": " << cause;
    EXPECT_THAT(list.err, testing::AllOf(HasSubstr(name), HasSubstr(cause)));
    sandbox.Write(name, files.at(name));
  }

  const std::map<std::string, std::string> files = {
      {"lockstep.yaml",
       "engine: mine.yaml\nformats: {marked: {files: '*.src', fields: {attestations: evidence.json}}}"},
      {"lockstep.lock", "format: 1"},
      {"mine.yaml",
       "{name: mine, extension: ampel, verdicts: [PASS, FAIL], head: {path: x}, sources: [{conda: x}],\n"
       " fields: {policy: file, attestations: files, context-files: 'value?'}}"},
      {".ptests.yaml",
       "tests: [{name: a, policy: a.src, attestations: evidence.json, context-files: [c.yaml, c.json], "
       "expect: PASS}]"},
      {"a.src", "{}"},
      {"evidence.json", R"({"subject": [{"digest": {"sha1": "aa"}}]})"},
      {"c.yaml", "a: 1"},
      {"c.json", "{}"}};
  const std::vector<std::string> yaml_files = {"lockstep.yaml", "lockstep.lock", "mine.yaml", ".ptests.yaml",
                                               "c.yaml"};
  Sandbox sandbox;
};

TEST_F(MemoryLimitNoSanitizerTest, LoadsLargeSuite) {
  std::string suite =
      "x-shared: &shared {policy: a.src, attestations: evidence.json, expect: PASS}\ntests:\n";
  for (int i = 0; i < 20'000; ++i) suite += std::format("  - {{name: c{}, <<: *shared}}\n", i);
  sandbox.Write(".ptests.yaml", suite);
  const CommandResult list = RunListCommand();
  EXPECT_EQ(list.exit_code, 0) << list.err;
  EXPECT_EQ(std::ranges::count(list.out, '\n'), 20'001);
}

TEST_F(MemoryLimitNoSanitizerTest, RejectsEveryFileAboveSizeLimit) {
  for (const auto& [name, text] : files)
    ExpectLoadError(name, text, "limit of 64 MiB", kMaxDocumentBytes + 1);
}

TEST_F(MemoryLimitNoSanitizerTest, RejectsYamlBombsBeforeExpansion) {
  const std::vector<std::pair<std::string, std::string>> bombs = {
      {"- &a [1, 1]\n" + Repeat("- &b [*a, *a]\n- &a [*b, *b]\n", 40), "more than 5000000 values"},
      {"- &a {x: 1}\n" + Repeat("- &b {<<: [*a, *a]}\n- &a {<<: [*b, *b]}\n", 40),
       "more than 5000000 values"},
      {std::format("- &a {}\n- &b [{}]\n- [{}]", Repeat("x", 100'000), Repeat("*a,", 1000),
                   Repeat("*b,", 1000)),
       "more than 256 MiB of text"},
      {"[" + Repeat("1,", 5'000'000), "more than 5000000 commas and opening brackets"},
      {Repeat("[", 200'000), "more than 400 levels"},
      {Repeat("- ", 200'000), "more than 400 levels"}};
  for (const std::string& name : yaml_files) {
    for (const auto& [text, cause] : bombs) ExpectLoadError(name, text, cause);
  }
  for (const char* name : {"c.json", "evidence.json"})
    ExpectLoadError(name, Repeat("[", 200'000), "more than 400 levels");
}

TEST_F(MemoryLimitNoSanitizerTest, ReportsFileThatExhaustsMemory) {
  ExpectLoadError("lockstep.yaml", Repeat("[", 4'000'000), "not enough memory");
  ExpectLoadError("c.json", "[" + Repeat("1,", 10'000'000), "not enough memory");
  sandbox.Write("lockstep.yaml", "engine: cel-js");
  sandbox.Write("big.textproto", Repeat("a{}", 3'000'000));
  EXPECT_THAT(RunListCommand().err, HasSubstr("big.textproto: there is not enough memory"));
}

}  // namespace
}  // namespace lockstep::test
