#include <unistd.h>

#include <gmock/gmock.h>

#include "base/testing/paths.h"
#include "base/text/regex.h"
#include "harness/report/reports.h"
#include "harness/testing/programs.h"
#include "harness/testing/results.h"

namespace lockstep {
namespace {

using test::AddRow;
using test::MakeExpectation;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// Opens the HTML report of `run` in headless Chromium, and returns the observations of drive_page.js.
Value DrivePageInBrowser(const RunResult& run) {
  const test::Sandbox sandbox;
  std::string page;
  WriteHtml(run, [&](std::string_view chunk) { page += chunk; });
  page += "<script>" + ReadFile(test::GetSourceDirectory() / "tests/testdata/drive_page.js") + "</script>";
  std::vector<std::string> argv = {GetEnv("CHROMIUM").value_or("chromium"),
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--host-resolver-rules=MAP * ~NOTFOUND",
                                   "--user-data-dir=profile",
                                   "--dump-dom"};
  if (geteuid() == 0) argv.emplace_back("--no-sandbox");
  argv.push_back("file://" + sandbox.Write("report.html", page).string());
  const test::CommandResult browser = test::RunInDirectory(sandbox.path(), argv);
  std::string json = Regex("<body>BEGIN(.*)END").Find(browser.out).value_or("");
  for (size_t offset = json.find('%'); offset != std::string::npos; offset = json.find('%', offset + 1)) {
    json.replace(offset, 3, 1, static_cast<char>(std::stoi(json.substr(offset + 1, 2), nullptr, 16)));
  }
  EXPECT_FALSE(json.empty()) << browser.err;
  return ParseJson(json);
}

TEST(HtmlReportTest, FiltersAndShowsDetailsWith100000Cells) {
  const Outcome pass = Outcome::OfVerdict("PASS");
  const std::string markup = "</script><img src=x><!--<script>";
  Outcome fail = Outcome::OfVerdict("FAIL", "a keyword " + markup);
  fail.output = "printed \x1b[1mthis";
  fail.command = "engine --check";
  RunResult run = test::MakeRunResult({"v4.0", "v3.0", "v2.0", "v1.0"});
  AddRow(run, "skipped-once", MakeExpectation("PASS"), {pass, pass, pass, Outcome::Unsupported("needs x")});
  for (int i = 0; i < 24998; ++i)
    AddRow(run, std::to_string(i), MakeExpectation("PASS"), {pass, pass, pass, pass});
  AddRow(run, markup, MakeExpectation("PASS"), {pass, pass, pass, fail});

  const Value observed = DrivePageInBrowser(run);
  EXPECT_EQ(observed["heading"], Value("FAILED"));
  EXPECT_EQ(observed["matchCount"], Value("25000 of 25000 cases"));
  EXPECT_LT(observed["renderedRowCount"].number(), 200);
  EXPECT_EQ(observed["firstCaseId"], Value("s/" + markup));
  EXPECT_EQ(observed["lastCaseId"], Value("s/24997"));
  EXPECT_THAT(observed["filteredByText"].texts(), ElementsAre("s/" + markup));
  EXPECT_THAT(observed["filteredByDifference"].texts(), ElementsAre("s/" + markup));
  EXPECT_THAT(observed["filteredByStatus"].texts(), ElementsAre("s/skipped-once"));
  EXPECT_EQ(observed["cellText"], Value("✗ mismatch: FAIL"));
  EXPECT_THAT(observed["detailText"].text(),
              AllOf(HasSubstr("a keyword " + markup), HasSubstr("printed this"), HasSubstr("250 ms"),
                    HasSubstr("engine --check"), HasSubstr("now accepts: v1.0 -> v2.0")));
  EXPECT_EQ(observed["injectedImageCount"], Value(0));
}

}  // namespace
}  // namespace lockstep
