#include "harness/judge/judge.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "base/text/text.h"
#include "model/comparison.h"
#include "model/outcome_format.h"
#include "model/unknown_requirement.h"
#include "model/version_skip.h"

namespace lockstep {
namespace {

void SetStatus(Cell& cell, Status status, std::string note) {
  cell.status = status;
  cell.note = std::move(note);
}

bool IsUnknownRequirementSkip(const Cell& cell) {
  return IsUnsupported(cell) && cell.outcome()->phase == kUnknownRequirementPhase;
}

// Returns whether `cell` is an error because of a requirement that is probably misspelled: one that head and
// all other runners are missing, or one that no runner has and the profile does not list. An unmet version
// requirement is always a skip.
bool IsUnrunnable(const Cell& cell, const CaseResult& row, const RunResult& run) {
  if (row.test->optional || !std::ranges::all_of(row.cells, IsUnsupported)) return false;
  const auto is_head_error = [&](const Cell& other) {
    return run.runners[other.runner].is_head && !IsVersionSkip(*other.outcome());
  };
  if (is_head_error(cell)) return true;
  // If head has the error, the other cells remain skipped. If `run.partial`, the head cell may be in another
  // shard, so every cell has the error.
  return std::ranges::all_of(row.cells, IsUnknownRequirementSkip) &&
         (run.partial || std::ranges::none_of(row.cells, is_head_error));
}

// Returns the note of a cell whose attempts all had `outcome` and `status`.
std::string FormatNote(const Case& test_case, const Outcome& outcome, Status status) {
  const Expectation& expectation = test_case.expect;
  if (!outcome.unread_evidence.empty()) return outcome.unread_evidence;
  if (status == Status::kOk) return FormatVacuousNote(outcome);
  if (status == Status::kError && outcome.kind == Outcome::Kind::kRefusal) return test_case.hint;
  if (status != Status::kMismatch || !HasExpectedResult(expectation, outcome)) return "";
  if (!expectation.reason.empty())
    return std::format("the reason does not contain \"{}\"", expectation.reason);
  return std::format(
      "no policy code decided this verdict ({0}): add a case that this policy accepts, or add "
      "`reason: {0}` to expect this cause",
      outcome.vacuous_cause);
}

// Judges the attempts of `cell` against the expectation, without regard to other runners.
void JudgeAttempts(const Case& test_case, Cell& cell, bool allow_flaky) {
  const Outcome* outcome = cell.outcome();
  if (!outcome)
    return SetStatus(cell, Status::kBlocked,
                     cell.note.empty() ? "the run stopped before this cell" : cell.note);
  SetStatus(cell, ComputeStatus(test_case.expect, *outcome), "");
  const auto matches_last_attempt = [&](const Attempt& attempt) {
    return CompareOutcomes(attempt.outcome, *outcome, Strictness::kPhase) == Equality::kEqual &&
           ComputeStatus(test_case.expect, attempt.outcome) == cell.status;
  };
  if (!std::ranges::all_of(cell.attempts, matches_last_attempt)) {
    const auto format_attempt = [](const Attempt& attempt) {
      return TruncateMiddle(FormatResult(attempt.outcome), 60) + FormatVacuousSuffix(attempt.outcome) +
             FormatDetailsSuffix(attempt.outcome);
    };
    const auto results =
        cell.attempts | std::views::transform(format_attempt) | std::ranges::to<std::vector>();
    // --allow-flaky covers a cell that passes intermittently, not one whose attempts all fail differently.
    const auto is_ok = [&](const Attempt& attempt) {
      return ComputeStatus(test_case.expect, attempt.outcome) == Status::kOk;
    };
    SetStatus(cell,
              allow_flaky && std::ranges::none_of(cell.attempts, is_ok) ? Status::kError : Status::kFlaky,
              "the attempts returned " + TruncateMiddle(Join(results, ", then "), 600));
  } else {
    cell.note = FormatNote(test_case, *outcome, cell.status);
  }
}

// Returns `reference`, the majority outcome, with each field in which `outcome` can differ from it.
std::string FormatMajorityOutcome(const Outcome& reference, const Outcome& outcome) {
  std::string text = TruncateMiddle(FormatResult(reference), 200) + FormatVacuousSuffix(reference);
  if (!reference.phase.empty()) text += std::format(" ({})", reference.phase);
  if (!HaveSameDetails(reference, outcome))
    text += FormatDetailsSuffix(reference) + ", but this runner" + FormatDetailsSuffix(outcome);
  return text;
}

// Implements `expect: SAME`. The majority outcome is the reference, and the earlier runner breaks a tie.
void JudgeAgreement(CaseResult& row, const RunResult& run) {
  std::vector<Cell*> ok_cells;
  for (Cell& cell : row.cells) {
    if (cell.status == Status::kOk) ok_cells.push_back(&cell);
  }
  if (ok_cells.empty()) return;
  if (ok_cells.size() == 1)
    return SetStatus(*ok_cells.front(), Status::kSkipped, "no other runner has a result to compare with");
  const auto is_equal = [](const Cell* a, const Cell* b) {
    return CompareOutcomes(*a->outcome(), *b->outcome(), Strictness::kPhase) == Equality::kEqual;
  };
  const auto count_votes = [&](const Cell* cell) {
    return cell->known
               ? 0
               : std::ranges::count_if(ok_cells, [&](const Cell* other) { return is_equal(cell, other); });
  };
  const Cell* reference = *std::ranges::max_element(ok_cells, {}, count_votes);
  // Empty details equal any details, so a reference without details would hide a difference in them.
  std::vector<Cell*> detailed_cells = ok_cells;
  std::erase_if(detailed_cells, [&](const Cell* cell) {
    return cell->outcome()->details.empty() || !is_equal(cell, reference);
  });
  if (reference->outcome()->details.empty() && !detailed_cells.empty())
    reference = *std::ranges::max_element(detailed_cells, {}, count_votes);
  for (Cell* cell : ok_cells) {
    if (is_equal(cell, reference)) continue;
    SetStatus(*cell, Status::kMismatch,
              std::format("{} returned {}", run.runners[reference->runner].name,
                          FormatMajorityOutcome(*reference->outcome(), *cell->outcome())));
  }
}

void ApplyKnownDifference(Cell& cell) {
  const KnownDifference& known = *cell.known;
  const bool is_failure = cell.status == Status::kMismatch || cell.status == Status::kError;
  if (cell.status == Status::kOk) {
    SetStatus(cell, Status::kStale,
              std::format("the known difference at {} no longer occurs: remove it", Describe(known.where)));
  } else if (is_failure && cell.outcome()->unread_evidence.empty() &&
             CompareOutcomes(known.outcome, *cell.outcome(), Strictness::kResult) == Equality::kEqual) {
    SetStatus(cell, Status::kKnown,
              known.link.empty() ? known.reason : std::format("{} ({})", known.reason, known.link));
  } else if (is_failure && cell.outcome()->unread_evidence.empty()) {
    cell.note = std::format("the known difference at {} lists {}", Describe(known.where),
                            FormatResult(known.outcome));
  }
}

}  // namespace

bool IsUnsupported(const Cell& cell) {
  return cell.outcome() && cell.outcome()->kind == Outcome::Kind::kUnsupported;
}

bool IsEngineErrorOnAllRunners(const CaseResult& row) {
  const auto is_engine_error = [](const Cell& cell) {
    return cell.status == Status::kOk && !cell.outcome()->is_answer();
  };
  return row.test->expect.kind == Expectation::Kind::kSame && !row.cells.empty() &&
         std::ranges::all_of(row.cells, is_engine_error);
}

bool NeedsEveryRunner(const CaseResult& row, const RunResult& run) {
  return std::ranges::any_of(row.cells, [&](const Cell& cell) {
    return row.test->expect.kind == Expectation::Kind::kSame || IsUnrunnable(cell, row, run);
  });
}

void JudgeRow(CaseResult& row, const RunResult& run, const RunnerOrder& runner_order,
              const CaseResult* prerequisite) {
  const Case& test_case = *row.test;
  for (Cell& cell : row.cells) {
    const Cell* prerequisite_cell = prerequisite ? prerequisite->CellOn(cell.runner) : nullptr;
    if (row.unmatched) {
      SetStatus(cell, Status::kStale,
                test_case.hint.empty()
                    ? "this known difference matches no case or no runner: remove or correct it"
                    : test_case.hint);
    } else if (prerequisite_cell && prerequisite_cell->status != Status::kOk) {
      SetStatus(cell, Status::kBlocked,
                std::format("its prerequisite {} is {}", test_case.prerequisite,
                            ToString(prerequisite_cell->status)));
    } else {
      JudgeAttempts(test_case, cell, run.allow_flaky);
    }
  }
  if (test_case.expect.kind == Expectation::Kind::kSame) JudgeAgreement(row, run);
  for (Cell& cell : row.cells) {
    if (cell.status == Status::kSkipped && IsUnrunnable(cell, row, run))
      SetStatus(cell, Status::kError,
                std::format("no runner can run this case{}: check the spelling of its requirements",
                            run.runners[cell.runner].is_head ? ", including head" : ""));
    if (cell.known) ApplyKnownDifference(cell);
  }
  row.differences = FindDifferences(row, run, runner_order);
}

void JudgeRow(CaseResult& row, const RunResult& run, const CaseResult* prerequisite) {
  JudgeRow(row, run, ComputeRunnerOrder(run), prerequisite);
}

}  // namespace lockstep
