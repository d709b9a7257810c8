#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <semaphore>
#include <thread>
#include <vector>

namespace lockstep {

/// Runs jobs on runners in a fixed number of slots (threads). Each runner is prepared on its own thread when
/// its first job is added, and its jobs can start as soon as it is ready. Among the jobs that can start, the
/// one with the lowest index starts first.
class Scheduler {
 public:
  /// Neither function may throw. Both are called without a lock.
  Scheduler(size_t runner_count, std::function<void(size_t runner)> prepare_runner,
            std::function<void(size_t job, size_t runner)> run_job);

  /// Thread-safe, and may be called from a running job.
  void AddJob(size_t job, size_t runner);

  /// Returns when no job is queued or running. The calling thread is one of the `slot_count` slots.
  void RunJobs(size_t slot_count);

 private:
  struct RunnerQueue {
    std::deque<size_t> jobs;
    std::jthread preparation_thread;
    bool is_ready = false;
  };

  // noexcept, because unwinding would deadlock: it joins the other slots, which wait for the job that threw.
  void RunSlot() noexcept;
  RunnerQueue* FindNextQueue();

  std::function<void(size_t)> prepare_runner_;
  std::function<void(size_t, size_t)> run_job_;
  // Limits concurrent downloads, because a version range can select dozens of releases.
  std::counting_semaphore<> preparation_permits_{6};

  // Guards the members below.
  std::mutex mutex_;
  std::condition_variable state_changed_;
  size_t unfinished_job_count_ = 0;
  std::vector<RunnerQueue> queues_;
};

}  // namespace lockstep
