#include "lockstep/result.h"

#include <algorithm>
#include <array>
#include <utility>

namespace lockstep {

std::string_view ToString(Status status) {
  constexpr std::array kNames = {"ok", "mismatch", "error", "skipped", "known", "stale", "flaky", "blocked"};
  return kNames.at(std::to_underlying(status));
}

std::string_view ToString(Difference::Kind kind) {
  constexpr std::array kNames = {"now accepts", "now rejects", "now errors", "other answer",
                                 "same verdict, other reason"};
  return kNames.at(std::to_underlying(kind));
}

std::string_view ToString(Attempt::Origin origin) {
  constexpr std::array kNames = {"fresh", "warm", "reused", "reused-warm"};
  return kNames.at(std::to_underlying(origin));
}

const Cell* CaseResult::CellOn(size_t runner) const {
  const auto cell = std::ranges::find(cells, runner, &Cell::runner);
  return cell == cells.end() ? nullptr : &*cell;
}

bool RunResult::IsGuest(size_t runner) const {
  return !runners[runner].info.engine.empty() && runners[runner].info.engine != engine;
}

bool RunResult::Fails(const Cell& cell) const {
  if (cell.status == Status::kFlaky) return !allow_flaky;
  return cell.status == Status::kMismatch || cell.status == Status::kError || cell.status == Status::kStale;
}

bool RunResult::Fails(const CaseResult& row) const {
  return std::ranges::any_of(row.cells, [this](const Cell& cell) { return Fails(cell); });
}

size_t RunResult::Count(Status status) const {
  size_t count = 0;
  for (const CaseResult& row : cases) count += std::ranges::count(row.cells, status, &Cell::status);
  return count;
}

bool RunResult::ran() const { return Count(Status::kOk) + Count(Status::kKnown) + Count(Status::kFlaky) > 0; }

int RunResult::exit_code() const {
  if (signal != 0) return 128 + signal;
  if (!faults.empty()) return kExitUsage;
  const auto is_required_and_missing = [](const RunnerResult& runner) {
    return runner.required && !runner.missing.empty();
  };
  if (std::ranges::any_of(runners, is_required_and_missing)) return kExitMissingRunner;
  if (!complete || std::ranges::any_of(cases, [this](const CaseResult& row) { return Fails(row); }))
    return kExitFailed;
  return ran() || others_can_run || no_case_affected ? kExitOk : kExitNothingRan;
}

}  // namespace lockstep
