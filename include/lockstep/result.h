#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/case.h"
#include "lockstep/outcome.h"
#include "lockstep/runner.h"

namespace lockstep {

/// The result of judging one cell.
enum class Status {
  /// The outcome satisfies the expectation.
  kOk,
  /// The engine returned a result that does not satisfy the expectation.
  kMismatch,
  /// There is no result: an unexpected engine error, a crash or a timeout; or, on head, a case whose
  /// capabilities no runner has.
  kError,
  /// The runner does not meet a requirement of the case.
  kSkipped,
  /// The outcome matches an entry of `known-differences`.
  kKnown,
  /// An entry of `known-differences` applies, but the difference does not occur.
  kStale,
  /// Attempts had different outcomes.
  kFlaky,
  /// Not judged, because its prerequisite is not ok or the run stopped early.
  kBlocked,
};

/// Returns the name used in reports, such as "ok" or "mismatch". The string has static storage duration.
std::string_view ToString(Status status);

/// Exit codes. If several apply, the order of precedence is: a signal (128 + its number), 2, 3, 1, 4.
inline constexpr int kExitOk = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitMissingRunner = 3;
inline constexpr int kExitNothingRan = 4;

/// One execution of a case on a runner.
struct Attempt {
  enum class Origin {
    /// Executed by the runner in this run.
    kFresh,
    /// Executed in this run by the warm runner: a library worker that replaces the runner's binary.
    kWarm,
    /// Loaded from the outcome cache.
    kReused,
    /// Loaded from the outcome cache, and originally executed by the warm runner.
    kReusedWarm,
  };

  Outcome outcome;
  double seconds = 0;
  Origin origin = Origin::kFresh;
};

/// Returns "fresh", "warm", "reused" or "reused-warm".
std::string_view ToString(Attempt::Origin origin);

/// An entry of `known-differences:` in lockstep.yaml that applies to one cell.
struct KnownDifference {
  Location where;
  Outcome outcome;
  std::string reason;
  std::string link;
};

/// One case on one runner.
struct Cell {
  /// The index of its runner in RunResult::runners.
  size_t runner = 0;
  Status status = Status::kBlocked;
  /// The reason for `status`, if the outcome does not explain it.
  std::string note;
  /// In execution order. May be empty for a blocked cell.
  std::vector<Attempt> attempts;
  /// The known difference that applies to this cell, or null.
  std::shared_ptr<const KnownDifference> known;

  /// Returns the outcome of the last attempt, or nullptr if there is none. The pointer refers into
  /// `attempts`.
  const Outcome* outcome() const { return attempts.empty() ? nullptr : &attempts.back().outcome; }
};

/// A change in a case's outcome between two consecutive versions. Kinds are in order of decreasing severity.
struct Difference {
  enum class Kind { kNowAccepts, kNowRejects, kNowErrors, kOtherAnswer, kOtherReason };

  Kind kind = Kind::kOtherAnswer;
  /// Indexes into RunResult::runners.
  size_t older = 0;
  size_t newer = 0;
  /// The rules (tenets) that cause the difference.
  std::vector<std::string> rules;
};

/// Returns the name used in reports, such as "now accepts" or "now rejects".
std::string_view ToString(Difference::Kind kind);

/// One row of the matrix: a case and its cells.
struct CaseResult {
  std::shared_ptr<const Case> test;
  /// The index of the case in the complete plan, before sharding.
  size_t index = 0;
  /// Whether this row represents, instead of a case, a known difference whose pattern matches no case.
  bool unmatched = false;
  /// In runner order. There is no cell for a runner that is missing or is assigned to another shard.
  std::vector<Cell> cells;
  std::vector<Difference> differences;
  /// Whether secrets were redacted from the expectation or an outcome after judging. Such a row cannot be
  /// judged again.
  bool is_redacted = false;

  /// Returns the cell of the runner at `runner_index`, or nullptr. The pointer refers into `cells`.
  const Cell* CellOn(size_t runner_index) const;
};

/// One column of the matrix: a runner and its availability.
struct RunnerResult {
  std::string name;
  bool is_head = false;
  /// Whether the run fails if this runner is missing.
  bool required = false;
  /// Empty if no selected cell needed the runner.
  RunnerInfo info;
  /// The reason that the runner is unavailable or incompatible. Empty otherwise.
  std::string missing;
  /// Whether the runner was available but failed its profile's self-test. `missing` then has the details.
  bool incompatible = false;
};

/// The result of a run. Every report and the exit code are computed from it.
struct RunResult {
  std::string engine;
  /// The verdicts that reject an input, such as FAIL.
  std::vector<std::string> rejecting;
  std::vector<RunnerResult> runners;
  /// In suite order, regardless of execution order.
  std::vector<CaseResult> cases;

  /// The number of cases in the complete plan, and their digest. Merging uses both to verify that shards
  /// belong together.
  size_t planned_cases = 0;
  std::string plan_digest;
  /// "i/n", or empty if the run is not sharded.
  std::string shard;
  /// Whether some cells of the plan are assigned to other runs.
  bool partial = false;
  /// For a partial run in which nothing ran: whether a cell assigned to another run is runnable.
  bool others_can_run = false;

  /// The errors that prevented the run from starting, in which case `runners` is empty, or a report from
  /// being written.
  std::vector<Fault> faults;

  bool allow_flaky = false;
  /// False if the run stopped early.
  bool complete = true;
  /// The signal that interrupted the run, or 0.
  int signal = 0;
  /// The start time in UTC, in ISO 8601 format.
  std::string started;
  double seconds = 0;

  /// Whether Options::changed deselected every case, in which case the run passes although nothing ran.
  bool no_case_affected = false;
  /// Digests of the local sources that `plan_digest` does not cover, such as a runner's files, by their
  /// description. Merging requires equal digests for each description that two reports share.
  std::map<std::string, std::string> source_digests;

  /// Returns whether the runner at `runner_index` belongs to a different engine than the suite, in which case
  /// its version is not comparable with those of the other runners.
  bool IsGuest(size_t runner_index) const;
  /// Returns whether `cell`, or any cell of `row`, fails the run.
  bool Fails(const Cell& cell) const;
  bool Fails(const CaseResult& row) const;
  /// Returns the number of cells with `status`.
  size_t Count(Status status) const;
  /// Whether any cell is ok, known or flaky.
  bool ran() const;
  /// One of the kExit constants, or 128 + `signal`.
  int exit_code() const;
};

/// Receives the events of a run. Calls are serialized, but may come from a thread other than the caller of
/// Run. The arguments are valid only during the call.
class Listener {
 public:
  virtual ~Listener() = default;

  /// Called for each `row` after it is judged, in suite order. `run` contains the preceding rows.
  virtual void OnCase(const CaseResult& /*row*/, const RunResult& /*run*/) {}
  /// Called once, after the last row.
  virtual void OnFinish(const RunResult& /*run*/) {}
};

}  // namespace lockstep
