#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <thread>

#include "base/log/log.h"
#include "base/process/environment.h"
#include "base/process/interrupt.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/config/settings.h"
#include "harness/gtest/names.h"
#include "harness/gtest/test_output.h"
#include "harness/report/summary.h"
#include "harness/run/session.h"
#include "lockstep/gtest.h"
#include "model/redaction.h"

namespace lockstep {
namespace {

// Planning can download and start tools, so signals are handled during it and raised again after cleanup.
PlannedRun PlanOrRaiseSignal(const std::string& directory, const Options& options) {
  std::optional<InterruptScope> interrupts(std::in_place);
  try {
    return {directory, options};
  } catch (const Error&) {
    const int signal = GetInterruptSignal();
    interrupts.reset();
    if (signal != 0) std::raise(signal);
    throw;
  }
}

// Registers one test for each cell of a plan. The plan runs on a background thread from the start of each
// iteration, and each test waits for the result of its cell.
class CellTestRunner : public testing::EmptyTestEventListener, private Listener {
 public:
  CellTestRunner(const std::string& directory, const Options& options)
      : planned_(PlanOrRaiseSignal(directory, options)) {
    TestNameGenerator names;
    for (size_t cell_index = 0; cell_index < plan_.selected_cells.size(); ++cell_index) {
      if (!plan_.selected_cells[cell_index]) continue;
      const Case& test_case = GetCase(cell_index);
      const std::string& suite_name = names.GetSuiteName(test_case.suite);
      const std::string test_name = names.MakeTestName(suite_name, test_case.name, GetRunnerName(cell_index));
      const auto make_test = [this, cell_index]() -> testing::Test* {
        return new CellTest(*this, cell_index);
      };
      tests_.emplace_back(
          cell_index, testing::RegisterTest(suite_name.c_str(), test_name.c_str(), nullptr, nullptr,
                                            test_case.where.file.c_str(), test_case.where.line, make_test));
    }
  }

  int exit_code() const { return exit_code_; }

  // Called after filtering and sharding, once for each --gtest_repeat, and not for --gtest_list_tests.
  void OnTestIterationStart(const testing::UnitTest& unit_test, int /*iteration*/) override {
    for (const auto& [cell_index, test] : tests_) plan_.selected_cells[cell_index] = test->should_run();
    const auto selected_count = static_cast<size_t>(std::ranges::count(plan_.selected_cells, true));
    // GoogleTest takes its shard from variables or from flags. If the filter matches nothing, it assigns
    // every test to shard 0.
    const bool has_other_shards =
        std::ranges::any_of(tests_ | std::views::values, &testing::TestInfo::is_in_another_shard);
    const bool filter_may_match = selected_count > 0 || unit_test.test_to_run_count() > 0 || has_other_shards;
    // Cells that GoogleTest's filter or shard excludes either run elsewhere or are deliberately omitted.
    plan_.initial_result.partial |= filter_may_match && selected_count < tests_.size();
    runs_only_other_tests_ =
        selected_count == 0 && !tests_.empty() && unit_test.test_to_run_count() > 0 && !has_other_shards;
    results_.assign(plan_.selected_cells.size(), {});
    judged_row_count_ = 0;
    session_error_.reset();
    if (!runs_only_other_tests_)
      thread_ = std::jthread([this](const std::stop_token& stop) { RunInBackground(stop); });
  }

  void OnTestIterationEnd(const testing::UnitTest& /*unit_test*/, int /*iteration*/) override {
    if (runs_only_other_tests_) return;
    thread_ = {};  // cancels the cells that remain after --gtest_fail_fast, and joins the thread
    if (session_error_) {
      AddTestFailures(*session_error_);
      exit_code_ = kExitUsage;
      return;
    }
    AddRunLevelTestFailure(run_);
    if (exit_code_ == kExitOk) exit_code_ = run_.exit_code();
    PrintResultAndRaiseSignal(run_);
  }

 private:
  struct CellResult {
    // Empty until the cell is judged.
    std::string status;
    bool is_failure = false;
    bool is_skip = false;
    std::string message;
    std::string vacuous_cause;
  };

  class CellTest : public testing::Test {
   public:
    CellTest(CellTestRunner& owner, size_t cell_index) : owner_(owner), cell_index_(cell_index) {}

    void TestBody() override {
      const Case& test_case = owner_.GetCase(cell_index_);
      const CellResult result = owner_.WaitForResult(cell_index_);
      RecordProperty("case", EscapeControlCharacters(test_case.id()));
      RecordProperty("runner", EscapeControlCharacters(owner_.GetRunnerName(cell_index_)));
      RecordProperty("cell", result.status);
      if (!result.vacuous_cause.empty())
        RecordProperty("vacuous", EscapeControlCharacters(result.vacuous_cause));
      if (result.is_failure) AddTestFailure(test_case.where, result.message);
      if (result.is_skip) GTEST_SKIP() << EscapeTestOutput(result.message);
    }

   private:
    CellTestRunner& owner_;
    size_t cell_index_;
  };

  const Case& GetCase(size_t cell_index) const { return *plan_.rows[cell_index / plan_.runners.size()].test; }
  const std::string& GetRunnerName(size_t cell_index) const {
    return plan_.runners[cell_index % plan_.runners.size()].runner->name();
  }

  void RunInBackground(const std::stop_token& stop) {
    try {
      // With --gtest_repeat, the reports of the first failing iteration are not overwritten.
      run_ =
          RunSession(planned_.config, plan_, {this}, {.stop = stop, .writes_reports = exit_code_ == kExitOk});
      if (run_.signal != 0) PrintResultAndRaiseSignal(run_);
    } catch (const Error& error) {
      session_error_ = error;
    }
    const std::scoped_lock lock(mutex_);
    judged_row_count_ = SIZE_MAX;
    row_judged_.notify_all();
  }

  void OnCase(const CaseResult& judged_row, const RunResult& run) override {
    // A passing cell has no message, so a passing row is not copied.
    const auto has_message = [&](const Cell& cell) {
      return cell.status == Status::kSkipped || cell.status == Status::kBlocked || run.Fails(cell);
    };
    std::optional<CaseResult> redacted_row;
    if (std::ranges::any_of(judged_row.cells, has_message)) RedactRow(redacted_row.emplace(judged_row));
    const CaseResult& row = redacted_row ? *redacted_row : judged_row;
    const std::scoped_lock lock(mutex_);
    for (size_t runner_index = 0; runner_index < run.runners.size(); ++runner_index) {
      CellResult& result = results_[row.index * run.runners.size() + runner_index];
      if (const Cell* cell = row.CellOn(runner_index)) {
        const bool is_skip = cell->status == Status::kSkipped || cell->status == Status::kBlocked;
        result = {std::string(ToString(cell->status)), run.Fails(*cell), is_skip,
                  has_message(*cell) ? FormatTestMessage(row, *cell, run) : "",
                  cell->outcome() ? RedactSecrets(cell->outcome()->vacuous_cause) : ""};
      } else if (const RunnerResult& runner = run.runners[runner_index]; !runner.missing.empty()) {
        result = {std::string(GetUnavailableLabel(runner)), runner.required, !runner.required,
                  TruncateMiddle(RedactSecrets(FormatUnavailableRunner(runner)), 1000)};
      }
    }
    judged_row_count_ = row.index + 1;
    row_judged_.notify_all();
  }

  CellResult WaitForResult(size_t cell_index) {
    std::unique_lock lock(mutex_);
    row_judged_.wait(lock, [&] { return judged_row_count_ > cell_index / plan_.runners.size(); });
    if (results_[cell_index].status.empty())
      return {.status = "error",
              .is_failure = true,
              .message = session_error_ ? RedactSecrets(session_error_->what()) : "this cell did not run"};
    return std::move(results_[cell_index]);
  }

  PlannedRun planned_;
  Plan& plan_ = planned_.plan;
  // Each registered test, with the index of its cell in Plan::selected_cells.
  std::vector<std::pair<size_t, const testing::TestInfo*>> tests_;
  // Whether the filter selects only the program's own tests.
  bool runs_only_other_tests_ = false;
  int exit_code_ = kExitOk;
  RunResult run_;
  std::optional<Error> session_error_;

  std::mutex mutex_;
  std::condition_variable row_judged_;
  std::vector<CellResult> results_;
  size_t judged_row_count_ = 0;
  std::jthread thread_;
};

// Replaces the cell tests if planning fails, so that the diagnostics appear in GoogleTest's own reports.
class PlanningErrorTest : public testing::Test {
 public:
  explicit PlanningErrorTest(Error error) : error_(std::move(error)) {}
  void TestBody() override { AddTestFailures(error_); }

 private:
  Error error_;
};

int RunFromMain(const std::string& directory, const Options& options) {
  CellTestRunner* listener = nullptr;
  try {
    listener = new CellTestRunner(directory, options);  // GoogleTest owns its listeners
  } catch (const Error& error) {
    log::Write(log::Level::kError, error.what());
    testing::RegisterTest("lockstep", "suites_can_be_read", nullptr, nullptr, __FILE__, __LINE__,
                          [error]() -> testing::Test* { return new PlanningErrorTest(error); });
    GTEST_FLAG_SET(filter, "lockstep.suites_can_be_read");
    std::ignore = RUN_ALL_TESTS();
    return kExitUsage;
  }
  testing::UnitTest::GetInstance()->listeners().Append(listener);
  log::HideStatusLine();
  const int gtest_exit_code = RUN_ALL_TESTS();
  return listener->exit_code() == kExitOk ? gtest_exit_code : listener->exit_code();
}

int RunInsideTest(const std::string& directory, const Options& options, bool writes_reports) {
  try {
    const PlannedRun planned = PlanOrRaiseSignal(directory, options);
    const RunResult run = RunSession(planned.config, planned.plan, {}, {.writes_reports = writes_reports});
    for (const CaseResult& row : run.cases) {
      for (const Cell& cell : row.cells) {
        if (run.Fails(cell)) AddTestFailure(row.test->where, FormatTestMessage(row, cell, run));
      }
    }
    AddRunLevelTestFailure(run);
    PrintResultAndRaiseSignal(run);
    return run.exit_code();
  } catch (const Error& error) {
    AddTestFailures(error);
    return kExitUsage;
  }
}

// GoogleTest shards the tests by its own variables or flags, but does not read Bazel's variables.
bool HasOnlyBazelShardVariables() {
  const auto is_shard_flag = [](const std::string& argument) {
    return argument.starts_with("--gtest_total_shards=");
  };
  return std::ranges::none_of(testing::internal::GetArgvs(), is_shard_flag) && !GetEnv("LOCKSTEP_SHARD") &&
         !GetEnv("GTEST_TOTAL_SHARDS") && !GetEnv("GTEST_SHARD_INDEX") && GetEnv("TEST_TOTAL_SHARDS") &&
         ParseInteger(GetEnv("TEST_SHARD_INDEX").value_or(""));
}

}  // namespace

int RunAllTests(const std::string& directory, const Options& options) {
  if (IsEnvFlagSet("LOCKSTEP_VERBOSE")) log::SetLevel(log::Level::kDebug);
  Options sharded_options = options;
  if (options.shard.empty() && HasOnlyBazelShardVariables()) sharded_options.shard = GetTestRunnerShard();
  if (testing::UnitTest::GetInstance()->start_timestamp() == 0)
    return RunFromMain(directory, sharded_options);
  // If several calls request the same reports, those of the first failing call are not overwritten.
  static std::set<ReportRequests> reports_with_failure;
  const ReportRequests reports = GetReportRequests(options);
  const int exit_code = RunInsideTest(directory, sharded_options, !reports_with_failure.contains(reports));
  if (exit_code != kExitOk && !reports.empty()) reports_with_failure.insert(reports);
  return exit_code;
}

int RunAllTestsWithRunners(const std::string& directory, std::vector<RunnerSpec> runners) {
  // An empty list would select the default runners. An empty spec is reported as an error instead.
  if (runners.empty()) runners.emplace_back("");
  return RunAllTests(directory, {.runners = std::move(runners)});
}

}  // namespace lockstep
