#include <algorithm>
#include <format>
#include <map>

#include "base/data/version.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "harness/cli/commands.h"
#include "harness/config/config_editing.h"
#include "harness/config/glob_index.h"
#include "harness/report/console.h"
#include "harness/report/terminal.h"
#include "harness/run/session.h"
#include "model/comparison.h"
#include "model/outcome_format.h"
#include "model/redaction.h"

namespace lockstep::commands {
namespace {

bool IsVacuousOutcome(const Outcome& outcome) {
  return !outcome.vacuous_cause.empty() || !outcome.unread_evidence.empty();
}

// Returns why a failure of `cell` must not become a known difference, or an empty string if it may.
std::string_view GetExclusionReason(const Cell& cell, const CaseResult& row) {
  if (cell.known || cell.status == Status::kStale) return "correct or remove the existing known difference";
  // A crash or timeout may be unrelated to the case.
  const bool is_engine_error =
      cell.status == Status::kError && cell.outcome()->kind == Outcome::Kind::kRefusal;
  if (!is_engine_error && cell.status != Status::kMismatch)
    return "crashes, timeouts, flaky cells and cases that no runner can run need a manual fix";
  const Outcome& outcome = *cell.outcome();
  if (DiffersAtMostInReason(row.test->expect, outcome)) {
    if (IsVacuousOutcome(outcome))
      return "no policy code decided the expected verdict; correct the case or the policy";
    const auto meets_expectation = [](const Cell& other) {
      return other.status == Status::kOk || other.status == Status::kStale;
    };
    if (std::ranges::none_of(row.cells, meets_expectation))
      return "the result is as expected, but no runner reports the expected reason or phase; correct it in "
             "the case";
  }
  // Without such a cell, the cause can be a typo in the policy rather than a difference between versions.
  const auto is_ok_and_not_vacuous = [](const Cell& other) {
    return other.status == Status::kOk && other.outcome() && !IsVacuousOutcome(*other.outcome());
  };
  if (IsVacuousOutcome(outcome) && std::ranges::none_of(row.cells, is_ok_and_not_vacuous))
    return "the verdict is vacuous, and no runner has an expected result that is not; correct the case or "
           "the policy";
  if (std::ranges::any_of(outcome.values, HasSecretValue) || HasSecret(row.test->id()))
    return "the result or the case name contains a secret";
  return "";
}

bool IsRecordable(const Cell& cell, const CaseResult& row) { return GetExclusionReason(cell, row).empty(); }

// Returns the value of the `outcome` key of a known difference.
Value MakeOutcomeValue(const Outcome& outcome) {
  if (outcome.kind != Outcome::Kind::kValues) return FormatResult(outcome);
  return outcome.values.size() == 1 ? Value::Map{{"value", outcome.values.front()}}
                                    : Value::Map{{"values", outcome.values}};
}

// A version identifies a release permanently, unlike a runner name such as `stable`. It cannot identify
// `cell` if another runner of the same version has a different outcome.
bool CanIdentifyByVersion(const Cell& cell, const CaseResult& row, const RunResult& run) {
  const auto version = Version::Parse(run.runners[cell.runner].info.version);
  const auto is_consistent = [&](const Cell& other) {
    return run.IsGuest(other.runner) || Version::Parse(run.runners[other.runner].info.version) != version ||
           (IsRecordable(other, row) &&
            CompareOutcomes(*other.outcome(), *cell.outcome(), Strictness::kResult) == Equality::kEqual);
  };
  return version && !run.IsGuest(cell.runner) && std::ranges::all_of(row.cells, is_consistent);
}

// Appends to `entries` one entry for each outcome of `row` that versions identify, and one for each other
// recordable cell.
void AppendKnownDifferences(const std::string& case_pattern, const CaseResult& row, const RunResult& run,
                            std::vector<Value>& entries) {
  std::vector<std::pair<Value, std::vector<std::string>>> versions_by_outcome;
  for (const Cell& cell : row.cells) {
    if (!IsRecordable(cell, row)) continue;
    const RunnerResult& runner = run.runners[cell.runner];
    const Value outcome = MakeOutcomeValue(*cell.outcome());
    if (!CanIdentifyByVersion(cell, row, run)) {
      entries.emplace_back(Value::Map{{"case", case_pattern}, {"runner", runner.name}, {"outcome", outcome}});
      continue;
    }
    auto group =
        std::ranges::find_if(versions_by_outcome, [&](const auto& entry) { return entry.first == outcome; });
    if (group == versions_by_outcome.end()) group = versions_by_outcome.insert(group, {outcome, {}});
    AppendUnique(group->second, runner.info.version);
  }
  for (const auto& [outcome, versions] : versions_by_outcome) {
    entries.emplace_back(
        Value::Map{{"case", case_pattern}, {"versions", Join(versions, " || ")}, {"outcome", outcome}});
  }
}

// Converts the rows of a run to entries. It must be a listener, because the returned run is redacted.
class DifferenceRecorder : public Listener {
 public:
  explicit DifferenceRecorder(const KnownDifferences& existing) : existing_(existing) {}

  void OnCase(const CaseResult& row, const RunResult& run) override {
    AppendKnownDifferences(EscapeGlob(existing_.GetCaseName(*row.test)), row, run, entries_);
    for (const Cell& cell : row.cells) {
      const std::string_view exclusion_reason = GetExclusionReason(cell, row);
      if (exclusion_reason.empty()) {
        ++recorded_cell_count_;
      } else if (run.Fails(cell)) {
        unrecorded_cells_[exclusion_reason].push_back(
            std::format("{} on {}", row.test->id(), run.runners[cell.runner].name));
      }
    }
  }

  std::vector<Value> TakeEntries() { return std::move(entries_); }
  size_t recorded_cell_count() const { return recorded_cell_count_; }
  bool has_unrecorded_cells() const { return !unrecorded_cells_.empty(); }

  void WarnAboutUnrecordedCells() const {
    for (const auto& [reason, cells] : unrecorded_cells_) {
      log::Warning("{} not recorded ({}): {}", FormatCount(cells.size(), "failing cell"),
                   TruncateMiddle(Join(cells, ", "), 200), reason);
    }
  }

 private:
  const KnownDifferences& existing_;
  std::vector<Value> entries_;
  size_t recorded_cell_count_ = 0;
  // "CASE on RUNNER" for each failing cell without an entry, by the result of GetExclusionReason.
  std::map<std::string_view, std::vector<std::string>> unrecorded_cells_;
};

}  // namespace

int RunRecordCommand(const std::string& directory, const Options& options, const std::string& reason,
                     const std::string& link) {
  if (Trim(reason).empty()) throw Error("--reason is empty", "state why the differences are accepted");
  const Config config = LoadConfig(directory, options);
  const RunnerProvider provider(config);
  const Plan plan = MakePlan(provider);
  if (HasSecret(reason) || HasSecret(link)) throw Error("--reason or --link contains a secret", "remove it");
  DifferenceRecorder recorder(config.known_differences);
  const RunResult run = RunSession(config, plan, {&recorder});
  if (run.signal != 0) return run.exit_code();

  std::vector<Value> entries = recorder.TakeEntries();
  for (Value& entry : entries) {
    entry.Set("reason", reason);
    if (!link.empty()) entry.Set("link", link);
  }
  if (!entries.empty()) AddKnownDifferences(config.config_file(), entries);
  WriteToStdout(FormatIncompatibleRunners(run) +
                ColorizeText(std::format("{}recorded {} in {}\n", FormatKnownDifferences(entries, ""),
                                         FormatCount(recorder.recorded_cell_count(), "cell"),
                                         FormatDisplayPath(config.config_file()))));
  recorder.WarnAboutUnrecordedCells();
  return run.exit_code() == kExitFailed && !recorder.has_unrecorded_cells() && run.complete ? kExitOk
                                                                                            : run.exit_code();
}

}  // namespace lockstep::commands
