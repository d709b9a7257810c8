#include "harness/run/scheduler.h"

#include <algorithm>

namespace lockstep {

Scheduler::Scheduler(size_t runner_count, std::function<void(size_t)> prepare_runner,
                     std::function<void(size_t, size_t)> run_job)
    : prepare_runner_(std::move(prepare_runner)), run_job_(std::move(run_job)), queues_(runner_count) {}

void Scheduler::AddJob(size_t job, size_t runner) {
  const std::scoped_lock lock(mutex_);
  RunnerQueue& queue = queues_[runner];
  queue.jobs.insert(std::ranges::upper_bound(queue.jobs, job), job);
  ++unfinished_job_count_;
  if (queue.is_ready) state_changed_.notify_one();
  if (queue.preparation_thread.joinable()) return;
  queue.preparation_thread = std::jthread([this, runner] {
    preparation_permits_.acquire();
    prepare_runner_(runner);
    preparation_permits_.release();
    const std::scoped_lock ready_lock(mutex_);
    queues_[runner].is_ready = true;
    state_changed_.notify_all();
  });
}

void Scheduler::RunJobs(size_t slot_count) {
  std::vector<std::jthread> threads;
  for (size_t slot = 1; slot < slot_count; ++slot) threads.emplace_back([this] { RunSlot(); });
  RunSlot();
}

Scheduler::RunnerQueue* Scheduler::FindNextQueue() {
  RunnerQueue* next = nullptr;
  for (RunnerQueue& queue : queues_) {
    if (queue.is_ready && !queue.jobs.empty() && (!next || queue.jobs.front() < next->jobs.front()))
      next = &queue;
  }
  return next;
}

void Scheduler::RunSlot() noexcept {
  std::unique_lock lock(mutex_);
  while (unfinished_job_count_ > 0) {
    RunnerQueue* queue = FindNextQueue();
    if (!queue) {
      state_changed_.wait(lock);
      continue;
    }
    const size_t job = queue->jobs.front();
    queue->jobs.pop_front();
    lock.unlock();
    run_job_(job, static_cast<size_t>(queue - queues_.data()));
    lock.lock();
    --unfinished_job_count_;
  }
  state_changed_.notify_all();
}

}  // namespace lockstep
