#include <gmock/gmock.h>

#include "suites/testing/suite_fixture.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;
using Kind = Expectation::Kind;
using Type = FieldSchema::Type;

// The settings are on line 2.
std::string MakeFormats(const std::string& settings = "{files: '*.src'}") { return "\nmarked: " + settings; }

class MarkedFormatTest : public test::SuiteTest {
 protected:
  MarkedFormatTest() {
    schema = {.fields = {{"query", Type::kText, false},
                         {"source", Type::kFile, false},
                         {"modules", Type::kFiles, false}},
              .verdicts = {"PASS", "FAIL"},
              .returns_values = true};
  }
};

TEST_F(MarkedFormatTest, OrdersBaseCaseFirstThenVariantsByTagAndLine) {
  sandbox.Write("s/a.src", "//a // @fail\n//b // @fail:parse\n//c // @pass\n//d // @fail\n");
  std::vector<std::tuple<std::string, int, std::string, std::string>> actual;
  for (const Case& test : LoadCases(MakeFormats()))
    actual.emplace_back(test.id(), test.where.line, test.expect.verdict + test.expect.phase,
                        test.prerequisite);
  EXPECT_THAT(actual, ElementsAre(std::tuple("s/a.src/base", 0, "PASS", ""),
                                  std::tuple("s/a.src/pass-1", 3, "PASS", ""),
                                  std::tuple("s/a.src/fail-parse-1", 2, "compile", "base"),
                                  std::tuple("s/a.src/fail-1", 1, "FAIL", "base"),
                                  std::tuple("s/a.src/fail-2", 4, "FAIL", "base")));
}

TEST_F(MarkedFormatTest, BaseUsesOriginalFileAndVariantUsesCopyWithSameName) {
  const std::string file = sandbox.Write("s/a.src", "x\r\n\r\n//y // @pass\r\n");
  const std::vector<Case> cases = LoadCases(MakeFormats());
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0].input.fields["source"], Value(file));
  EXPECT_THAT(cases[0].input.files, ElementsAre(file));

  const std::string copy = cases[1].input.fields["source"].text();
  EXPECT_THAT(copy, AllOf(StartsWith(cache.path()), EndsWith("/a.src")));
  EXPECT_EQ(ReadFile(copy), "x\r\n\r\n  y // @pass\r\n");
  EXPECT_THAT(cases[1].input.files, ElementsAre(copy, file));
  EXPECT_EQ(cases[1].input.folder, sandbox / "s");
  EXPECT_EQ(cases[1].listing, "  1  x\n  2\n> 3    y // @pass");
}

TEST_F(MarkedFormatTest, SetsHintForByteOrderMark) {
  sandbox.Write("a.src", "\xEF\xBB\xBFx");
  sandbox.Write("b.src", "x");
  const std::vector<Case> cases = LoadCases(MakeFormats());
  EXPECT_THAT(cases.at(0).hint, HasSubstr("byte order mark"));
  EXPECT_EQ(cases.at(1).hint, "");
}

TEST_F(MarkedFormatTest, TruncatesListingAroundEnabledLine) {
  sandbox.Write("a.src", std::string(499, '\n') + "//y // @pass" + std::string(501, '\n'));
  EXPECT_THAT(LoadCases(MakeFormats()).at(1).listing, AllOf(StartsWith("  400\n"), HasSubstr("> 500    y"),
                                                            EndsWith("599\n  (lines 400 to 599 of 1000)")));
}

TEST_F(MarkedFormatTest, PatternsAreCaseInsensitiveAndRelativeToSettingsFile) {
  for (const char* name : {"a.src", "tck/B.SRC", "tck/c.txt", "tck/lib/d.src"}) sandbox.Write(name, "");
  const std::string settings = "{files: tck/*.src, exclude: tck/lib/*}";
  EXPECT_THAT(LoadCaseIds(MakeFormats(settings)), ElementsAre("tck/B.SRC/base"));
  context.root = sandbox / "tck";
  EXPECT_THAT(LoadCaseIds(MakeFormats(settings)), ElementsAre("B.SRC/base"));
}

TEST_F(MarkedFormatTest, MergesSourceWithConfiguredFields) {
  const std::string file = sandbox.Write("s/a.src", "");
  const std::string library = sandbox.Write("library", "");
  const Value fields = Value::Map{{"query", "q"}, {"modules", Value::List{file, library}}};
  EXPECT_EQ(LoadCases(MakeFormats("{files: '*.src', into: modules, fields: {query: q, modules: library}}"))
                .at(0)
                .input.fields,
            fields);
  EXPECT_THAT(LoadCases(MakeFormats("{files: '*.src', into: modules}")).at(0).input.fields["modules"].texts(),
              ElementsAre(file));
}

TEST_F(MarkedFormatTest, PassesSourceTextToTextField) {
  const std::string file = sandbox.Write("a.src", "1\n#| error # @fail\n");
  const std::vector<Case> cases = LoadCases(
      MakeFormats("{files: '*.src', comment: '#', into: query, pass: {value: 1}, fail: {error: run}}"));
  ASSERT_EQ(cases.size(), 2);
  EXPECT_THAT(cases[0].expect.values, ElementsAre(Value(1)));
  EXPECT_EQ(cases[1].input.fields["query"].text(), "1\n | error # @fail\n");
  EXPECT_THAT(cases[1].input.files, ElementsAre(file));
  EXPECT_EQ(cases[1].expect.kind, Kind::kError);
  EXPECT_EQ(cases[1].expect.phase, "run");
}

TEST_F(MarkedFormatTest, ReportsInvalidSettingsWithLine) {
  sandbox.Write("a.src", "");
  const std::vector<std::pair<std::string, std::string>> samples = {
      {"{}", "\"files\" is missing"},
      {"{files: '*.src', coment: x}", "unknown key \"coment\""},
      {"{files: '*.src', comment: }", "\"comment\" is empty"},
      {"{files: '*.src', into: sorce}", R"("into" is "sorce", which is not)"},
      {"{files: '*.src', fields: {source: a.src}}", R"("fields" sets "source", which is the source field)"},
      {"{files: '*.src', fields: {modules: missing}}", "file \"missing\" does not exist"},
      {"{files: '*.src', fail: ERROR}", "\"fail\" is ERROR, which is not a verdict of the engine"},
      {"{files: '*.src', fail: {error: compile}}", "\"fail\" cannot be"},
      {"{files: '*.src', pass: {error: run}}", "\"pass\" cannot be"}};
  for (const auto& sample : samples) {
    EXPECT_THAT(GetLoadError(MakeFormats(sample.first)), HasSubstr("lockstep.yaml:2: " + sample.second))
        << sample.first;
  }
}

}  // namespace
}  // namespace lockstep
