#include "suites/marked/markers.h"

#include <format>

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep::marked {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Returns each variant of `text` as "LINE TAG: TEXT".
std::vector<std::string> ListVariants(const std::string& text, const CommentSyntax& syntax = {}) {
  Diagnostics diagnostics;
  std::vector<std::string> variants;
  for (const Marker& marker : FindMarkers(text, syntax, "a.src", diagnostics))
    variants.push_back(
        std::format("{} {}: {}", marker.line, GetTagName(marker.tag), EnableMarker(text, marker, syntax)));
  diagnostics.ThrowIfAny();
  return variants;
}

std::string GetMarkerErrors(const std::string& text) {
  return test::GetThrownMessage([&] { ListVariants(text); });
}

TEST(MarkersTest, EnablesOneLinePerVariantAndPreservesColumns) {
  EXPECT_THAT(ListVariants("a\n\t//b // @fail why\n// c //@pass\n"),
              ElementsAre("2 @fail: a\n\t  b // @fail why\n// c //@pass\n",
                          "3 @pass: a\n\t//b // @fail why\n   c //@pass\n"));
}

TEST(MarkersTest, StatementMayContainCommentPrefix) {
  EXPECT_THAT(ListVariants("//get('http://@host') // @pass"),
              ElementsAre("1 @pass:   get('http://@host') // @pass"));
}

TEST(MarkersTest, SupportsCustomCommentPrefix) {
  EXPECT_THAT(ListVariants("--b -- @fail:parse\n//c // @pass", {.comment = "--"}),
              ElementsAre("1 @fail:parse:   b -- @fail:parse\n//c // @pass"));
}

TEST(MarkersTest, IndentedSyntaxMovesStatementToCommentColumn) {
  EXPECT_THAT(ListVariants("if a:\n  # b # @pass\n", {.comment = "#", .indented = true}),
              ElementsAre("2 @pass: if a:\n  b # @pass\n"));
}

TEST(MarkersTest, PreservesByteOrderMarkLineEndingsAndRawBytes) {
  EXPECT_THAT(ListVariants("\xEF\xBB\xBF//x // @pass\r\n"),
              ElementsAre("1 @pass: \xEF\xBB\xBF  x // @pass\r\n"));
  EXPECT_THAT(ListVariants("a\r\n//x // @FAIL:Parse"), ElementsAre("2 @fail:parse: a\r\n  x // @FAIL:Parse"));
  EXPECT_THAT(ListVariants("//\xE9\x01 // @fail\n"), ElementsAre("1 @fail:   \xE9\x01 // @fail\n"));
}

TEST(MarkersTest, IgnoresAnnotationsAndProse) {
  EXPECT_THAT(
      ListVariants("//@FailsWith(X)\nx // @password\n//y // @param y\n// Lines marked @fail must fail.\n"),
      IsEmpty());
}

TEST(MarkersTest, ReportsMalformedMarker) {
  const std::vector<std::pair<std::string, std::string>> samples = {
      {"x = 1 // @fail", "@fail is on an uncommented line"},
      {"get('http://host') // @pass", "@pass is on an uncommented line"},
      {"// @fail", "@fail has no statement"},
      {"//  // @pass", "@pass has no statement"},
      {"// //x // @pass", "@pass has no statement"},
      {"//x // @fail:check", "unknown marker @fail:check"},
      {"//x // @fail: parse", "unknown marker @fail:"},
      {"//x // @passes", "unknown marker @passes"},
      {"//x // @failparse", "unknown marker @failparse"},
      {"//x // @pas", "unknown marker @pas"},
      {"//x // @pass // @fail", "the line has more than one marker"},
      {"//x @fail", "@fail is not at the start of a separate comment"},
      {"//x  @fail for it is true", "@fail is not at the start of a separate comment"},
      {"//x // should @fail here", "@fail is not at the start of a separate comment"},
      {"//x // (@pass)", "@pass is not at the start of a separate comment"},
      {"//x // @ fail", "@ fail is not at the start of a separate comment"}};
  for (const auto& [line, message] : samples)
    EXPECT_THAT(GetMarkerErrors("a\n" + line + "\n"),
                AllOf(HasSubstr("a.src:2: " + message), HasSubstr("fix: ")))
        << line;
}

TEST(MarkersTest, ReportsAllErrorsInFile) {
  EXPECT_THAT(GetMarkerErrors("x // @fail\n//y // @pass\n// @pass"),
              AllOf(HasSubstr("a.src:1:"), HasSubstr("a.src:3:")));
}

}  // namespace
}  // namespace lockstep::marked
