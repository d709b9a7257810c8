#include "harness/run/execution.h"

#include <algorithm>
#include <format>
#include <optional>
#include <ranges>

#include "base/log/log.h"
#include "base/process/interrupt.h"
#include "base/process/spawn.h"
#include "base/text/text.h"
#include "harness/judge/differences.h"
#include "harness/judge/judge.h"
#include "harness/run/dispatch_queue.h"
#include "harness/run/job_graph.h"
#include "harness/run/job_phase.h"
#include "harness/run/job_runner.h"
#include "harness/run/scheduler.h"
#include "model/comparison.h"
#include "model/outcome_format.h"

namespace lockstep {
namespace {

// One execution of a plan. The scheduler's slots run jobs and post their cells to a DispatchQueue. Its
// handler, the dispatcher, is the only code that stores cells, plans rounds, judges rows and calls listeners.
class Execution {
 public:
  Execution(const Plan& plan, const ExecutionResources& resources, const std::vector<Listener*>& listeners)
      : plan_(plan),
        pools_(resources.pools),
        listeners_(listeners),
        graph_(plan, resources.durations),
        job_runner_(plan, resources, requirements_) {}

  void RequestStop() { job_runner_.RequestStop(); }

  RunResult Run() && {
    const auto start_time = std::chrono::steady_clock::now();
    run_.started =
        std::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
    run_.cases.reserve(rows_.size());
    RunJobs();
    AppendUnmatchedRows();
    if (listener_exception_) std::rethrow_exception(listener_exception_);
    if (run_.partial && !run_.ran() && failed_cell_count_ == 0) run_.others_can_run = CanRunUnselectedCell();
    run_.signal = GetInterruptSignal();
    run_.complete &= run_.signal == 0;
    run_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count();
    return std::move(run_);
  }

 private:
  struct JobProgress {
    // Slots read this. The dispatcher writes it only between rounds.
    JobState state;
    // The number of runners that have not finished the current round.
    size_t pending_count = 0;
  };

  struct RoundResult {
    size_t job;
    size_t runner;
    std::vector<Cell> cells;
  };

  size_t runner_count() const { return plan_.runners.size(); }

  void RunJobs() {
    const size_t cell_count = graph_.CountSelectedCaseCells();
    if (cell_count == 0) return;
    if (!plan_.quiet) progress_.emplace(std::format("running {}", FormatCount(cell_count, "cell")));
    for (size_t job = 0; job < jobs_.size(); ++job) {
      for (size_t runner = 0; runner < runner_count(); ++runner) {
        const auto is_selected = [&](size_t row) { return graph_.IsSelected(row, runner); };
        if (std::ranges::any_of(graph_.jobs()[job], is_selected)) ScheduleJob(job, runner);
      }
    }
    // Each slot can leave one idle worker of each runner open.
    const size_t max_slots = std::max<size_t>(RaiseOpenFileLimit() / runner_count(), 1);
    if (std::cmp_less(max_slots, plan_.thread_count))
      log::Debug("`ulimit -n` limits concurrency to {}", FormatCount(max_slots, "cell"));
    scheduler_.RunJobs(
        std::min({static_cast<size_t>(plan_.thread_count), jobs_.size() * runner_count(), max_slots}));
    progress_.reset();
  }

  void ScheduleJob(size_t job, size_t runner) {
    ++jobs_[job].pending_count;
    scheduler_.AddJob(job, runner);
  }

  // Runs in a slot.
  void RunJob(size_t job, size_t runner) {
    results_.Post({job, runner, job_runner_.RunRound(graph_.jobs()[job], runner, jobs_[job].state)});
  }

  void DispatchResult(RoundResult& result) {
    JobProgress& job = jobs_[result.job];
    const std::vector<size_t>& steps = graph_.jobs()[result.job];
    RecordRunner(result.runner);
    for (auto&& [row, cell] : std::views::zip(steps, result.cells))
      StoreCell(rows_[row], std::move(cell), job.state);
    if (job.state.phase == JobPhase::kInitial) UpdateProgress(steps, result.runner);
    if (--job.pending_count > 0) return;

    job_rows_.clear();
    for (const size_t row : steps) job_rows_.push_back(&rows_[row]);
    const bool is_stopping = job_runner_.stop_requested() || GetInterruptSignal() != 0;
    const Round round =
        PlanNextRound(job.state, job_rows_, run_, runner_order_, is_stopping ? 0 : plan_.retries);
    job.state = round.state;
    for (const size_t runner : round.runners) ScheduleJob(result.job, runner);
    PublishFinishedRows();
  }

  // Copies the runner's version, or the reason that it is missing, into the result.
  void RecordRunner(size_t runner) {
    if (recorded_runners_[runner]) return;
    recorded_runners_[runner] = true;
    run_.runners[runner] = pools_[runner]->Prepare();
    runner_order_ = ComputeRunnerOrder(run_);
  }

  void UpdateProgress(const std::vector<size_t>& steps, size_t runner) {
    done_cell_count_ +=
        std::ranges::count_if(steps, [&](size_t row) { return graph_.IsSelected(row, runner); });
    if (!progress_) return;
    progress_->Update(failed_cell_count_ == 0
                          ? std::format("({} done)", done_cell_count_)
                          : std::format("({} done, {} failed)", done_cell_count_, failed_cell_count_));
  }

  void StoreCell(CaseResult& row, Cell cell, JobState state) {
    cell.known = plan_.known_differences.Find(*row.test, run_, cell.runner);
    row.cells.reserve(runner_count());
    auto stored = std::ranges::lower_bound(row.cells, cell.runner, {}, &Cell::runner);
    if (stored == row.cells.end() || stored->runner != cell.runner) {
      stored = row.cells.insert(stored, std::move(cell));
    } else if (state.phase == JobPhase::kConfirming) {
      WarnIfWarmOutcomeDiffers(*row.test, *stored, cell);
      *stored = std::move(cell);
    } else if (!IsUnsupported(*stored) || !IsUnsupported(cell)) {
      std::ranges::move(cell.attempts, std::back_inserter(stored->attempts));
    }
    if (job_runner_.stop_requested() && stored->attempts.empty()) run_.complete = false;
    // A row may have to wait for a slow runner, but --fail-fast need not if no later round changes this cell.
    if (plan_.fail_fast && !plan_.warm && state.retry_count == plan_.retries &&
        FailsIndependently(row, *stored))
      RequestStop();
  }

  void WarnIfWarmOutcomeDiffers(const Case& test, const Cell& warm, const Cell& confirmed) const {
    if (!warm.outcome() || !confirmed.outcome() ||
        CompareOutcomes(*warm.outcome(), *confirmed.outcome(), Strictness::kResult) == Equality::kEqual)
      return;
    log::Warning("{}: the library of {} returned {}, but its binary returned {}", test.id(),
                 run_.runners[warm.runner].name, FormatResult(*warm.outcome()),
                 FormatResult(*confirmed.outcome()));
  }

  // Returns whether `cell` fails regardless of the other cells of `row` and of other rows.
  bool FailsIndependently(const CaseResult& row, const Cell& cell) const {
    if (!cell.outcome() || IsUnsupported(cell) || !row.test->prerequisite.empty()) return false;
    CaseResult single_cell_row{.test = row.test, .cells = {cell}};
    JudgeRow(single_cell_row, run_, runner_order_, nullptr);
    return run_.Fails(single_cell_row);
  }

  void PublishFinishedRows() {
    for (; next_row_ < graph_.case_count() && jobs_[graph_.GetJobIndex(next_row_)].pending_count == 0;
         ++next_row_)
      PublishRow(next_row_);
  }

  // If the row at `index` is selected, judges it, notifies the listeners and moves it into the result.
  void PublishRow(size_t index) {
    if (!graph_.IsSelectedOnAnyRunner(index)) return;
    CaseResult& row = rows_[index];
    const auto prerequisite = graph_.FindPrerequisite(index);
    JudgeRow(row, run_, runner_order_,
             prerequisite ? &run_.cases[result_index_by_row_[*prerequisite]] : nullptr);
    std::erase_if(row.cells, [&](const Cell& cell) { return !graph_.IsSelected(index, cell.runner); });
    failed_cell_count_ +=
        std::ranges::count_if(row.cells, [&](const Cell& cell) { return run_.Fails(cell); });
    if (plan_.fail_fast && failed_cell_count_ > 0) RequestStop();
    try {
      for (Listener* listener : listeners_) listener->OnCase(row, run_);
    } catch (...) {
      listener_exception_ = std::current_exception();
      RequestStop();
    }
    result_index_by_row_[index] = run_.cases.size();
    run_.cases.push_back(std::move(row));
  }

  // An unmatched known difference has a cell without attempts on each selected runner that is available.
  void AppendUnmatchedRows() {
    for (size_t row = graph_.case_count(); row < rows_.size(); ++row) {
      for (size_t runner = 0; runner < runner_count(); ++runner) {
        if (!graph_.IsSelected(row, runner)) continue;
        RecordRunner(runner);
        if (run_.runners[runner].missing.empty()) rows_[row].cells.push_back({.runner = runner});
      }
      PublishRow(row);
    }
  }

  // A shard may contain only skipped cells and still pass, but not if no shard can run anything.
  bool CanRunUnselectedCell() {
    for (size_t runner = 0; runner < runner_count(); ++runner) {
      RecordRunner(runner);
      for (size_t row = 0; row < graph_.case_count() && run_.runners[runner].missing.empty(); ++row) {
        if (!graph_.IsSelected(row, runner) &&
            requirements_.FindUnmetRequirements(*plan_.rows[row].test, runner).empty())
          return true;
      }
    }
    return false;
  }

  const Plan& plan_;
  const RunnerPools& pools_;
  const std::vector<Listener*>& listeners_;
  const JobGraph graph_;
  RequirementChecker requirements_{plan_, pools_};
  JobRunner job_runner_;

  // While the scheduler runs, only the dispatcher accesses these.
  RunResult run_ = plan_.initial_result;
  RunnerOrder runner_order_ = ComputeRunnerOrder(run_);
  std::vector<CaseResult> rows_ = plan_.rows;
  std::vector<JobProgress> jobs_ = std::vector<JobProgress>(graph_.jobs().size());
  std::vector<size_t> result_index_by_row_ = std::vector<size_t>(rows_.size());
  std::vector<bool> recorded_runners_ = std::vector<bool>(runner_count());
  // The argument of PlanNextRound. It is a member to avoid an allocation for each job.
  std::vector<const CaseResult*> job_rows_;
  size_t next_row_ = 0;
  size_t done_cell_count_ = 0;
  size_t failed_cell_count_ = 0;
  std::exception_ptr listener_exception_;
  std::optional<log::ProgressScope> progress_;

  DispatchQueue<RoundResult> results_{[this](RoundResult& result) { DispatchResult(result); }};
  Scheduler scheduler_{runner_count(), [this](size_t runner) { pools_[runner]->Prepare(); },
                       [this](size_t job, size_t runner) { RunJob(job, runner); }};
};

}  // namespace

RunResult ExecutePlan(const Plan& plan, const ExecutionResources& resources,
                      const std::vector<Listener*>& listeners, const std::stop_token& stop) {
  const InterruptScope interrupts;
  Execution execution(plan, resources, listeners);
  const std::stop_callback on_stop(stop, [&] { execution.RequestStop(); });
  return std::move(execution).Run();
}

}  // namespace lockstep
