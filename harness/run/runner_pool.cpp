#include "harness/run/runner_pool.h"

#include <algorithm>
#include <format>

#include "base/log/log.h"
#include "base/process/deadline.h"
#include "base/process/interrupt.h"
#include "base/text/duration.h"
#include "base/text/text.h"
#include "base/try_invoke.h"
#include "harness/report/summary.h"
#include "harness/run/scheduler.h"
#include "runners/program.h"

namespace lockstep {

const RunnerResult& RunnerPool::Prepare() {
  std::call_once(prepare_once_, [this] {
    if (GetInterruptSignal() != 0) return;
    if (auto info = PrepareRealAndWarmRunners()) {
      result_.info = *std::move(info);
    } else if (GetInterruptSignal() == 0) {
      RecordPrepareError(std::move(info).error());
    }
  });
  return result_;
}

std::expected<RunnerInfo, PrepareError> RunnerPool::PrepareRealAndWarmRunners() {
  auto info = PrepareRunner(*runner_);
  if (!info || !warm_) return info;
  const auto warm_runner = TryInvoke([this] { return runner_->StandIn(); });
  if (warm_runner && !*warm_runner) return info;
  const auto warm_info = warm_runner ? PrepareRunner(**warm_runner)
                                     : std::unexpected(PrepareError{.message = warm_runner.error()});
  if (warm_info) {
    warm_pool_ =
        std::make_unique<RunnerPool>(*warm_runner, RunnerResult{.name = result_.name, .info = *info});
  } else if (warm_info.error().is_fatal()) {
    return std::unexpected(warm_info.error());
  } else if (GetInterruptSignal() == 0) {
    log::Warning("--warm: runner {} falls back to its binary: {}", result_.name, warm_info.error().message);
  }
  return info;
}

void RunnerPool::RecordPrepareError(PrepareError error) {
  result_.required |= error.is_fatal();
  result_.incompatible = error.cause == PrepareError::Cause::kIncompatible;
  result_.missing = error.message;
  // The summary of the run prints the remaining lines of a self-test failure.
  const std::string message = FormatUnavailableRunner(result_);
  log::Write(result_.required ? log::Level::kError : log::Level::kWarning,
             result_.incompatible ? std::string(SplitOnce(message, '\n').first) : message);
  prepare_error_ = std::move(error);
}

void RunnerPool::SetDeadline(Deadline deadline) {
  deadline_ = deadline;
  if (warm_pool_) warm_pool_->SetDeadline(deadline);
}

std::vector<std::string> RunnerPool::FindUnmetRequirements(const std::vector<std::string>& requirements) {
  std::vector<std::string> unmet;
  for (const std::string& requirement : requirements) {
    // If the check itself fails, the case runs, because a skip would hide the failure.
    const auto is_met = [&] {
      return TryInvoke([&] { return MeetsRequirement(*runner_, result_.info, requirement); }).value_or(true);
    };
    if (!requirement_results_.GetOrCompute(requirement, is_met)) unmet.push_back(requirement);
  }
  return unmet;
}

std::unique_ptr<Instance> RunnerPool::AcquireInstance(bool must_be_new) {
  if (const std::scoped_lock lock(idle_instances_mutex_); !must_be_new && !idle_instances_.empty()) {
    std::unique_ptr<Instance> instance = std::move(idle_instances_.back());
    idle_instances_.pop_back();
    return instance;
  }
  std::unique_ptr<Instance> instance = runner_->Start();
  if (!instance) throw Error("Runner::Start returned nullptr");
  return instance;
}

RunnerPool::Lease::~Lease() {
  const std::scoped_lock lock(pool_.idle_instances_mutex_);
  if (instance_) pool_.idle_instances_.push_back(std::move(instance_));
}

void RunnerPool::Lease::Discard() {
  instance_.reset();
  needs_new_instance_ = true;
}

Outcome RunnerPool::Lease::Finish(std::chrono::milliseconds timeout) {
  Attempt attempt = CallInstance([&](Deadline deadline) { return instance_->Finish(deadline); }, timeout);
  Discard();
  return std::move(attempt.outcome);
}

Attempt RunnerPool::Lease::Run(const Input& input, std::chrono::milliseconds timeout) {
  return CallInstance([&](Deadline deadline) { return instance_->Run(input, deadline); }, timeout);
}

Attempt RunnerPool::Lease::CallInstance(const std::function<Outcome(Deadline)>& call,
                                        std::chrono::milliseconds timeout) {
  using Clock = std::chrono::steady_clock;
  if (pool_.deadline_ != Deadline::max() && Clock::now() >= pool_.deadline_) return {Outcome::Timeout()};
  Attempt attempt;
  const auto status = TryInvoke([&] {
    if (!instance_) instance_ = pool_.AcquireInstance(needs_new_instance_);
    const Clock::time_point start_time = Clock::now();
    attempt.outcome = call(std::min<Deadline>(MakeDeadline(timeout), pool_.deadline_));
    attempt.seconds = std::chrono::duration<double>(Clock::now() - start_time).count();
  });
  Outcome& outcome = attempt.outcome;
  if (!status) outcome = Outcome::Crash(status.error());
  if (outcome.kind == Outcome::Kind::kTimeout) outcome.reason = "timed out after " + FormatDuration(timeout);
  if (!outcome.is_breakage()) return attempt;
  instance_.reset();
  // Drop any partial result and truncate the reason: both can be huge, and cells live until the run ends.
  return {{.kind = outcome.kind,
           .reason = TruncateMiddle(outcome.reason, kMaxRetainedOutputBytes),
           .output = std::move(outcome.output),
           .command = std::move(outcome.command)},
          attempt.seconds};
}

RunnerPools MakeRunnerPools(const Plan& plan, const RunnerPools& previous_pools) {
  RunnerPools pools;
  for (size_t i = 0; i < plan.runners.size(); ++i) {
    const std::shared_ptr<Runner>& runner = plan.runners[i].runner;
    const bool is_reusable = i < previous_pools.size() && previous_pools[i]->result().info.is_fixed &&
                             previous_pools[i]->result().name == runner->name();
    pools.push_back(is_reusable
                        ? previous_pools[i]
                        : std::make_shared<RunnerPool>(runner, plan.initial_result.runners[i], plan.warm));
  }
  return pools;
}

RunResult PrepareRunners(const Plan& plan) {
  RunResult run = plan.initial_result;
  const auto prepare_runner = [&](size_t runner) {
    run.runners[runner] = RunnerPool(plan.runners[runner].runner, run.runners[runner], plan.warm).Prepare();
  };
  // The scheduler prepares a runner for its first job, so each runner gets one empty job.
  Scheduler scheduler(plan.runners.size(), prepare_runner, [](size_t /*job*/, size_t /*runner*/) {});
  for (size_t runner = 0; runner < plan.runners.size(); ++runner) scheduler.AddJob(0, runner);
  scheduler.RunJobs(1);
  ThrowIfInterrupted();
  return run;
}

}  // namespace lockstep
