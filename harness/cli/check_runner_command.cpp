#include <algorithm>
#include <format>
#include <ranges>

#include "base/process/deadline.h"
#include "base/process/interrupt.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "harness/cli/commands.h"
#include "harness/report/summary.h"
#include "harness/report/terminal.h"
#include "harness/run/run_case.h"
#include "model/comparison.h"
#include "model/outcome_format.h"
#include "runners/engine_runner.h"

namespace lockstep::commands {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxSamples = 20;

// Runs a sample of the plan's cases on one runner, and checks for the defects by which a profile or worker
// can cause a false pass.
class RunnerChecker {
 public:
  // The runners of the CLI are never user-defined, so `engine_runner` is set.
  RunnerChecker(const Plan& plan, size_t runner_index)
      : plan_(plan),
        runner_(*plan.runners[runner_index].engine_runner),
        pool_(plan.runners[runner_index].runner, plan.initial_result.runners[runner_index]) {}

  // Prints one line for each check and returns the exit code.
  int RunChecks() {
    const RunnerResult& prepared = pool_.Prepare();
    WriteToStdout(ColorizeText(RedactSecrets(FormatRunnerLabel(prepared)), Color::kBold) + "\n");
    if (prepared.incompatible) {
      ReportCheck("passes the profile's self-test", prepared.missing);
      return kExitMissingRunner;
    }
    ReportCheck("is available and starts", prepared.missing);
    if (!prepared.missing.empty()) return runner_.is_worker() ? kExitFailed : kExitMissingRunner;
    if (!runner_.is_worker() && runner_.profile().version_pattern) {
      ReportCheck("reports its version",
                  prepared.info.version.empty()
                      ? "version.pattern in the profile does not match the program's output"
                      : "");
    }
    ReportCheck(prepared.info.capabilities.empty() ? "advertises no capabilities"
                                                   : "advertises " + Join(prepared.info.capabilities, " "),
                "");
    CheckSampleCases(prepared);
    if (samples_.empty()) return kExitFailed;
    CheckReverseOrder();
    if (const Binary* binary = runner_.binary()) {
      CheckInvalidInvocations(*binary);
    } else {
      CheckShutdown();
    }
    return has_failed_check_ ? kExitFailed : kExitOk;
  }

 private:
  struct Sample {
    const Case* test_case;
    Outcome outcome;
  };

  // The check passed if `failure` is empty.
  void ReportCheck(const std::string& description, const std::string& failure) {
    ThrowIfInterrupted();
    if (failure.empty())
      return WriteToStdout(
          std::format("  {}      {}\n", ColorizeText("ok", Color::kGreen), ColorizeText(description)));
    has_failed_check_ = true;
    WriteToStdout(std::format("  {}  {}\n{}\n", ColorizeText("FAILED", Color::kRed),
                              ColorizeText(description),
                              ColorizeText(Indent(RedactSecrets(failure), "          | "))));
  }

  Outcome RunOnPool(const Case& test_case) {
    RunnerPool::Lease lease(pool_);
    return RunCase(test_case, pool_, lease, plan_.timeout).outcome;
  }

  bool CanRunAlone(size_t row_index) {
    const CaseResult& row = plan_.rows[row_index];
    // A later step of a job depends on the state that the earlier steps leave.
    const bool is_later_step =
        row_index > 0 && !row.test->job.empty() && row.test->job == plan_.rows[row_index - 1].test->job;
    return !row.unmatched && !is_later_step && pool_.FindUnmetRequirements(row.test->requirements).empty();
  }

  void CheckSampleCases(const RunnerResult& prepared) {
    const RunResult run{.engine = plan_.initial_result.engine, .runners = {prepared}};
    std::string invalid_outcome;
    std::string first_mismatch;
    const size_t stride = plan_.rows.size() / kMaxSamples + 1;
    for (size_t i = 0; i < plan_.rows.size() && invalid_outcome.empty(); i += stride) {
      if (!CanRunAlone(i)) continue;
      const CaseResult& row = plan_.rows[i];
      const Cell cell{.status = Status::kError, .attempts = {{RunOnPool(*row.test)}}};
      const Outcome& outcome = *cell.outcome();
      const Status status = ComputeStatus(row.test->expect, outcome);
      if (status == Status::kSkipped) continue;
      const std::string details = row.test->id() + ": " + FormatCellDetails(row, cell);
      if (outcome.is_breakage()) {
        invalid_outcome = details;
        if (outcome.kind == Outcome::Kind::kTimeout && runner_.is_worker())
          invalid_outcome += "\nfix: end each reply with a line feed, and flush stdout";
        continue;
      }
      samples_.push_back({row.test.get(), outcome});
      if (status != Status::kOk && first_mismatch.empty() && !plan_.known_differences.Find(*row.test, run, 0))
        first_mismatch = details;
    }
    if (samples_.empty() && invalid_outcome.empty())
      invalid_outcome =
          "the directory has no case that this runner can run\nfix: add one to a .ptests.yaml file";
    ReportCheck("returns valid outcomes", invalid_outcome);
    if (!samples_.empty())
      ReportCheck(std::format("returns the expected outcome for {}", FormatCount(samples_.size(), "case")),
                  first_mismatch);
  }

  void CheckReverseOrder() {
    std::string failure;
    for (const Sample& sample : samples_ | std::views::reverse) {
      const Outcome outcome = RunOnPool(*sample.test_case);
      if (CompareOutcomes(outcome, sample.outcome, Strictness::kResult) == Equality::kEqual) continue;
      failure = std::format("{} returned {}, and then {} {}\nfix: do not retain state between cases",
                            sample.test_case->id(), FormatResult(sample.outcome), FormatResult(outcome),
                            outcome.reason);
      break;
    }
    ReportCheck("returns the same outcomes in reverse order", failure);
  }

  void CheckShutdown() {
    const ProcessResult result = runner_.StartWorker()->Stop(MakeDeadline(3s));
    std::string failure;
    if (!result.out.empty())
      failure = "the worker wrote to stdout without a request: " + TruncateMiddle(Trim(result.out), 200);
    if (!result.succeeded())
      failure = std::format("the worker {}\nfix: exit with status 0 at the end of stdin",
                            result.FormatTermination());
    ReportCheck("exits cleanly when stdin is closed", failure);
  }

  // An invalid invocation must not be classified as the engine's result. An engine may ignore the invalid
  // argument and return the same outcome as without it.
  void CheckInvalidInvocations(const Binary& binary) {
    const Sample& sample = *std::ranges::max_element(samples_, {}, [](const Sample& candidate) {
      return std::pair(candidate.outcome.is_answer(), candidate.test_case->input.files.size());
    });
    if (sample.test_case->procedure) return;
    const auto find_misclassification = [&](const Binary& program, const Input& input,
                                            bool allows_engine_error) -> std::string {
      const Outcome outcome =
          runner_.WrapInstance(StartBinary(program))->Run(input, MakeDeadline(plan_.timeout));
      if (outcome.is_breakage() ||
          CompareOutcomes(outcome, sample.outcome, Strictness::kResult) == Equality::kEqual ||
          (allows_engine_error && !outcome.is_answer()))
        return "";
      return std::format(
          "the profile classifies it as {}\n{}\n$ {}\nfix: add `match:` to that outcome rule, so that it "
          "matches only the engine's real output",
          FormatResult(outcome), TruncateMiddle(outcome.output, 400), outcome.command);
    };
    Binary with_unknown_flag = binary;
    with_unknown_flag.overrides.args.emplace_back("--lockstep-no-such-flag");
    ReportCheck(
        "an unknown flag is not classified as a result or an engine error",
        find_misclassification(with_unknown_flag, sample.test_case->input, /*allows_engine_error=*/false));

    Input with_missing_files = sample.test_case->input;
    if (with_missing_files.files.empty()) return;
    std::string fields = ToJson(with_missing_files.fields);
    for (std::string& file : with_missing_files.files) {
      const std::string original_path = ToJson(file);
      file += ".missing";
      fields = ReplaceAll(fields, original_path, ToJson(file));
    }
    with_missing_files.fields = ParseJson(fields);
    ReportCheck("a missing file is not classified as a result",
                find_misclassification(binary, with_missing_files, /*allows_engine_error=*/true));
  }

  const Plan& plan_;
  EngineRunner& runner_;
  RunnerPool pool_;
  std::vector<Sample> samples_;
  bool has_failed_check_ = false;
};

}  // namespace

int RunCheckRunnerCommand(const std::string& directory, const Options& options) {
  const Config config = LoadConfig(directory, options);
  const RunnerProvider provider(config);
  Plan plan = MakePlan(provider);
  // A short default timeout, so that a worker that does not flush stdout is diagnosed quickly.
  if (!config.options.timeout) plan.timeout = 10s;
  int exit_code = kExitOk;
  for (size_t runner_index = 0; runner_index < plan.runners.size(); ++runner_index)
    exit_code = std::max(exit_code, RunnerChecker(plan, runner_index).RunChecks());
  return exit_code;
}

}  // namespace lockstep::commands
