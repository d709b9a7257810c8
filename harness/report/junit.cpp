#include <format>
#include <ranges>
#include <span>
#include <utility>

#include "base/text/text.h"
#include "harness/report/markup.h"
#include "harness/report/reports.h"
#include "harness/report/summary.h"

namespace lockstep {
namespace {

// The child of a <testcase> element that specifies its result. kNone means that it passed.
enum class JUnitElement { kNone, kFailure, kError, kSkipped };

struct JUnitTotals {
  size_t tests = 0;
  size_t failures = 0;
  size_t errors = 0;
  size_t skipped = 0;
  double seconds = 0;

  void AddTestCase(JUnitElement element, double test_seconds) {
    ++tests;
    failures += element == JUnitElement::kFailure ? 1 : 0;
    errors += element == JUnitElement::kError ? 1 : 0;
    skipped += element == JUnitElement::kSkipped ? 1 : 0;
    seconds += test_seconds;
  }

  std::string FormatAttributes(const std::string& name, const RunResult& run) const {
    return std::format(
        R"(name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}" timestamp="{}")",
        EscapeMarkup(name), tests, failures, errors, skipped, seconds,
        EscapeMarkup(SplitOnce(run.started, 'Z').first));
  }
};

// A <testcase> that represents an unavailable runner or a run-level failure instead of a cell.
struct RunLevelTestCase {
  std::string name;
  JUnitElement element;
  std::string text;
};

JUnitElement GetJUnitElement(const Cell& cell, const RunResult& run) {
  if (run.Fails(cell)) return cell.status == Status::kError ? JUnitElement::kError : JUnitElement::kFailure;
  return cell.status == Status::kSkipped || cell.status == Status::kBlocked ? JUnitElement::kSkipped
                                                                            : JUnitElement::kNone;
}

double GetCellSeconds(const Cell& cell) { return cell.attempts.empty() ? 0 : cell.attempts.back().seconds; }

std::string FormatResultElement(JUnitElement element, std::string_view type, const std::string& message,
                                const std::string& details) {
  if (element == JUnitElement::kSkipped)
    return std::format(R"(<skipped message="{}"/>)", EscapeMarkup(message));
  return std::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                     element == JUnitElement::kError ? "error" : "failure", type, EscapeMarkup(message),
                     EscapeMarkup(details));
}

std::vector<RunLevelTestCase> CollectRunLevelTestCases(const RunResult& run) {
  std::vector<RunLevelTestCase> run_level_cases;
  for (const RunnerResult& runner : run.runners) {
    if (runner.missing.empty()) continue;
    run_level_cases.push_back({"runner " + runner.name,
                               runner.required ? JUnitElement::kError : JUnitElement::kSkipped,
                               std::format("{}: {}", GetUnavailableLabel(runner), runner.missing)});
  }
  if (const std::string failure = FormatRunLevelFailure(run); !failure.empty())
    run_level_cases.push_back({"run", JUnitElement::kError, failure});
  return run_level_cases;
}

JUnitTotals ComputeJUnitTotals(std::span<const CaseResult> rows, const RunResult& run) {
  JUnitTotals totals;
  for (const CaseResult& row : rows) {
    for (const Cell& cell : row.cells) totals.AddTestCase(GetJUnitElement(cell, run), GetCellSeconds(cell));
  }
  return totals;
}

// Jenkins splits a class name into a package and a class at its last dot.
std::string FormatClassName(const std::string& suite) {
  return suite == "." || suite.empty() ? "root" : ReplaceAll(suite, ".", "_");
}

// A test name contains the runner's name but not its version, so that the test's history continues when
// `stable` resolves to a new release.
void WriteTestSuite(std::span<const CaseResult> rows, const RunResult& run, const Sink& sink) {
  const std::string class_name = EscapeMarkup(FormatClassName(rows.front().test->suite));
  sink(std::format("  <testsuite {}>\n    <properties>\n",
                   ComputeJUnitTotals(rows, run).FormatAttributes(rows.front().test->suite, run)));
  for (const RunnerResult& runner : run.runners) {
    sink(std::format("      <property name=\"{}\" value=\"{}\"/>\n", EscapeMarkup(runner.name),
                     EscapeMarkup(runner.info.version)));
  }
  sink("    </properties>\n");
  std::string_view source_file;
  std::string file;
  for (const CaseResult& row : rows) {
    if (std::exchange(source_file, row.test->where.file) != row.test->where.file)
      file = EscapeMarkup(FormatRepositoryPath(row.test->where.file));
    for (const Cell& cell : row.cells) {
      sink(std::format(R"(    <testcase classname="{}" name="{} [{}]" file="{}" line="{}" time="{:.3f}")",
                       class_name, EscapeMarkup(row.test->name), EscapeMarkup(run.runners[cell.runner].name),
                       file, row.test->where.line, GetCellSeconds(cell)));
      const JUnitElement element = GetJUnitElement(cell, run);
      if (element != JUnitElement::kNone) {
        sink(">" +
             FormatResultElement(element, ToString(cell.status), FormatCellSummary(row, cell),
                                 FormatCellDetails(row, cell)) +
             "</testcase>\n");
      } else if (cell.status != Status::kOk || !FormatVacuousCause(cell).empty()) {
        sink(std::format("><system-out>{}: {}</system-out></testcase>\n", ToString(cell.status),
                         EscapeMarkup(FormatCellDetails(row, cell))));
      } else {
        sink("/>\n");
      }
    }
  }
  sink("  </testsuite>\n");
}

}  // namespace

void WriteJUnit(const RunResult& run, const Sink& sink) {
  const std::vector<RunLevelTestCase> run_level_cases = CollectRunLevelTestCases(run);
  JUnitTotals totals = ComputeJUnitTotals(run.cases, run);
  JUnitTotals run_level_totals;
  for (const RunLevelTestCase& test_case : run_level_cases) {
    totals.AddTestCase(test_case.element, 0);
    run_level_totals.AddTestCase(test_case.element, 0);
  }
  totals.seconds = run.seconds;
  sink(std::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n",
                   totals.FormatAttributes("lockstep", run)));
  const auto is_same_suite = [](const CaseResult& a, const CaseResult& b) {
    return a.test->suite == b.test->suite;
  };
  for (const auto rows : run.cases | std::views::chunk_by(is_same_suite)) WriteTestSuite(rows, run, sink);
  if (!run_level_cases.empty()) {
    sink(std::format("  <testsuite {}>\n", run_level_totals.FormatAttributes("lockstep", run)));
    for (const RunLevelTestCase& test_case : run_level_cases) {
      sink(std::format(
          "    <testcase classname=\"lockstep\" name=\"{}\" time=\"0\">{}</testcase>\n",
          EscapeMarkup(test_case.name),
          FormatResultElement(test_case.element, "error", std::string(SplitOnce(test_case.text, '\n').first),
                              test_case.text)));
    }
    sink("  </testsuite>\n");
  }
  sink("</testsuites>\n");
}

}  // namespace lockstep
