#include <gmock/gmock.h>

#include "base/testing/paths.h"
#include "tests/testing/test_project.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class MarkedSourcesTest : public test::ProjectTest {
 protected:
  MarkedSourcesTest() { environment_variables["LOCKSTEP_JOBS"] = "1"; }

  void UseGroovy(const std::string& runners) const {
    sandbox.Write("lockstep.yaml", "engine: groovy\nrunners: " + runners);
  }
};

TEST_F(MarkedSourcesTest, ExampleReportsDifferencesBetweenGroovyReleases) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/marked-sources");
  const CommandResult run = Run({"--report", "html=report.html"});
  ASSERT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("now errors: 2.4.21 -> 4.0.32"), HasSubstr("now accepts: 4.0.32 -> 5.0.8"),
                    HasSubstr("14 cases on 3 runners: 38 ok, 4 known")));
  EXPECT_THAT(ReadFile(sandbox / "report.html"), AllOf(HasSubstr("Groovy 2.4 lets an int literal overflow"),
                                                       HasSubstr("3    limit = 3000000000i")));
}

TEST_F(MarkedSourcesTest, RunsMarkedRegoPolicyAndListsVariantsWhenVerbose) {
  sandbox.CopyFrom(test::GetSourceDirectory() / "examples/marked-policy");
  const CommandResult run = Run();
  ASSERT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("now accepts: v0.70.0 -> v1.17.0"), HasSubstr("9 ok, 1 known"),
                             Not(HasSubstr("package deploy"))));
  EXPECT_THAT(Run({"-v"}).out, AllOf(HasSubstr("> 11"), HasSubstr("> 12"), HasSubstr("> 13"),
                                     HasSubstr("> 14"), HasSubstr("var reviewer is unsafe")));
}

TEST_F(MarkedSourcesTest, MarkerRequiresFailureInExpectedPhase) {
  UseGroovy("[2.4.21, 5.0.8]");
  sandbox.Write("Empty.groovy", "import groovy.test.*\nclass Empty extends GroovyTestCase {}");
  sandbox.Write("Four.groovy", "class Four { @org.junit.Test void sum() {\n//assert 1 == 2 // @fail\n} }");
  sandbox.Write("broken.groovy", "1 +* 2\n//3 +* 4 // @fail:parse\n//assert false // @fail\n");
  sandbox.Write("phases.groovy", R"(println 'so far'
//Eval.me('1 +')    // @fail:parse
//1 +* 2            // @fail
//Eval.me('1 +')    // @fail
//assert true       // @fail
//throw new OutOfMemoryError() // @fail
)");
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 1) << run;
  const test::Statuses expected = {{"Empty.groovy/base", "mismatch"},
                                   {"Four.groovy/base", "ok"},
                                   {"Four.groovy/fail-1", "ok"},
                                   {"broken.groovy/base", "error"},
                                   {"broken.groovy/fail-parse-1", "blocked"},
                                   {"broken.groovy/fail-1", "blocked"},
                                   {"phases.groovy/base", "ok"},
                                   {"phases.groovy/fail-parse-1", "mismatch"},
                                   {"phases.groovy/fail-1", "error"},
                                   {"phases.groovy/fail-2", "ok"},
                                   {"phases.groovy/fail-3", "mismatch"},
                                   {"phases.groovy/fail-4", "error"}};
  test::Statuses expected_cells;
  for (const auto& [name, status] : expected)
    expected_cells[name + " 2.4.21"] = expected_cells[name + " 5.0.8"] = status;
  EXPECT_EQ(ReadReportStatuses(), expected_cells);
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("phases.groovy:5"), HasSubstr("> 5    assert true"), HasSubstr("| so far")));
}

TEST_F(MarkedSourcesTest, ExitOrTimeoutDoesNotSatisfyFailMarker) {
  UseGroovy("[2.4.21]");
  sandbox.Write("a.groovy", "//System.exit(1) // @fail\n//while (true) sleep(50) // @fail\n");
  const CommandResult run = Run({"--timeout", "3s"});
  EXPECT_EQ(ReadReportStatuses(), (test::Statuses{{"a.groovy/base 2.4.21", "ok"},
                                                  {"a.groovy/fail-1 2.4.21", "error"},
                                                  {"a.groovy/fail-2 2.4.21", "error"}}))
      << run;
}

TEST_F(MarkedSourcesTest, VariantsShareJvmWithIsolatedState) {
  UseGroovy("[2.4.21, 5.0.8]");
  sandbox.Write("Helper.groovy", "class Helper { static int uses = 0\n static void main(String[] args) {} }");
  sandbox.Write("state.groovy", R"(assert Helper.uses++ == 0
assert System.getProperty('seen') == null && !''.respondsTo('seen') && System.in.read() == -1
System.setProperty('seen', 'yes')
String.metaClass.seen = { -> true }
println java.lang.management.ManagementFactory.runtimeMXBean.name
//assert ''.seen() // @pass
//assert ''.seen() // @pass
)");
  const CommandResult run = Run();
  ASSERT_EQ(run.exit_code, 0) << run;
  const auto get_process_name = [&](const std::string& cell) {
    return test::ReadCell(sandbox / "report.json", "state.groovy/" + cell)["output"].text();
  };
  EXPECT_THAT(get_process_name("base 5.0.8"), HasSubstr("@"));
  EXPECT_EQ(get_process_name("base 5.0.8"), get_process_name("pass-2 5.0.8"));
}

TEST_F(MarkedSourcesTest, InvalidMarkerIsSuiteError) {
  UseGroovy("[5.0.8]");
  sandbox.Write("a.groovy", "int n = 1\nn = 2 // @fail\n");
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("a.groovy:2: @fail is on an uncommented line"));
}

}  // namespace
}  // namespace lockstep
