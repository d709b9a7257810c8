#include "harness/testing/results.h"

#include <ranges>

#include "harness/judge/judge.h"

namespace lockstep {

void PrintTo(Status status, std::ostream* out) { *out << ToString(status); }

namespace test {

RunResult MakeRunResult(const std::vector<std::string>& runners) {
  RunResult run{.engine = "fake", .rejecting = {"FAIL"}, .started = "2027-01-02T03:04:05Z"};
  for (const std::string& name : runners) run.runners.push_back({name, name == "head", true, {name}});
  return run;
}

Expectation MakeExpectation(const std::string& verdict, const std::string& reason) {
  if (verdict == "ERROR") return {.kind = Expectation::Kind::kError, .reason = reason};
  if (verdict == "SAME") return {.kind = Expectation::Kind::kSame, .reason = reason};
  return {.verdict = verdict, .reason = reason};
}

CaseResult& AddRow(RunResult& run, const std::string& name, const Expectation& expectation,
                   const std::vector<Outcome>& outcomes) {
  const Case test_case{.suite = "s", .name = name, .where = {"s/.ptests.yaml", 3}, .expect = expectation};
  CaseResult row{std::make_shared<const Case>(test_case), run.planned_cases++};
  for (const Outcome& outcome : outcomes)
    row.cells.push_back({.runner = row.cells.size(), .attempts = {{outcome, 0.25}}});
  JudgeRow(row, run, nullptr);
  return run.cases.emplace_back(std::move(row));
}

std::vector<Status> GetStatuses(const CaseResult& row) {
  return row.cells | std::views::transform(&Cell::status) | std::ranges::to<std::vector>();
}

}  // namespace test
}  // namespace lockstep
