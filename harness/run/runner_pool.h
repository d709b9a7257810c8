#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "harness/plan/plan.h"
#include "harness/run/once_map.h"
#include "lockstep/result.h"
#include "runners/preparation.h"

namespace lockstep {

/// A runner that all scheduler threads share: it is prepared once, and its idle instances are reused.
/// Thread-safe, and never throws.
class RunnerPool {
 public:
  /// `initial_result` has the fields that are known before preparation. With `warm`, the runner's warm runner
  /// (Runner::StandIn) is prepared too.
  RunnerPool(std::shared_ptr<Runner> runner, RunnerResult initial_result, bool warm = false)
      : runner_(std::move(runner)), result_(std::move(initial_result)), warm_(warm) {}

  Runner& runner() const { return *runner_; }

  /// Prepares the runner on the first call, for which concurrent calls wait. A failure is logged and recorded
  /// in the result.
  const RunnerResult& Prepare();

  /// These three are valid after Prepare. `warm_pool()` is null if there is no warm runner.
  const RunnerResult& result() const { return result_; }
  const std::optional<PrepareError>& prepare_error() const { return prepare_error_; }
  RunnerPool* warm_pool() const { return warm_pool_.get(); }

  /// Makes every later call on this pool or its warm pool time out at `deadline` at the latest. Must be
  /// called after Prepare, while no lease exists.
  void SetDeadline(Deadline deadline);

  /// Returns those of `requirements` that the prepared runner does not satisfy.
  std::vector<std::string> FindUnmetRequirements(const std::vector<std::string>& requirements);

  /// Exclusive use of one instance, which is acquired on first use. The destructor returns it to the pool
  /// unless it crashed, timed out or was discarded.
  class Lease {
   public:
    explicit Lease(RunnerPool& pool) : pool_(pool) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    /// Runs `input`. An exception is returned as a crash.
    Attempt Run(const Input& input, std::chrono::milliseconds timeout);

    /// Destroys the instance. The next input runs on a newly started one.
    void Discard();

    /// Lets the instance exit (Instance::Finish), discards it, and returns how it exited.
    Outcome Finish(std::chrono::milliseconds timeout);

   private:
    Attempt CallInstance(const std::function<Outcome(Deadline)>& call, std::chrono::milliseconds timeout);

    RunnerPool& pool_;
    std::unique_ptr<Instance> instance_;
    bool needs_new_instance_ = false;
  };

 private:
  std::expected<RunnerInfo, PrepareError> PrepareRealAndWarmRunners();
  void RecordPrepareError(PrepareError error);
  std::unique_ptr<Instance> AcquireInstance(bool must_be_new);

  std::shared_ptr<Runner> runner_;
  RunnerResult result_;
  bool warm_;
  Deadline deadline_ = Deadline::max();
  std::once_flag prepare_once_;
  std::optional<PrepareError> prepare_error_;
  std::unique_ptr<RunnerPool> warm_pool_;
  OnceMap<std::string, bool> requirement_results_;

  std::mutex idle_instances_mutex_;
  std::vector<std::unique_ptr<Instance>> idle_instances_;
};

/// One pool for each runner of a plan.
using RunnerPools = std::vector<std::shared_ptr<RunnerPool>>;

/// Returns the pools for `plan`. A pool of `previous_pools` is reused if it has a fixed version and the same
/// index and name.
RunnerPools MakeRunnerPools(const Plan& plan, const RunnerPools& previous_pools = {});

/// Prepares the runners of `plan` concurrently, and returns a result without cases. Throws Error if
/// interrupted.
RunResult PrepareRunners(const Plan& plan);

}  // namespace lockstep
