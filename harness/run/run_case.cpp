#include "harness/run/run_case.h"

#include <thread>

#include "base/try_invoke.h"

namespace lockstep {
namespace {

class LeasedConversation : public Conversation {
 public:
  LeasedConversation(RunnerPool& pool, RunnerPool::Lease& lease, std::chrono::milliseconds timeout)
      : pool_(pool), lease_(lease), timeout_(timeout) {}

  Outcome Ask(const Input& input) override { return RecordOutcome(lease_.Run(input, timeout_).outcome); }

  std::vector<std::vector<Outcome>> AskAtOnce(const std::vector<std::vector<Input>>& input_lists) override {
    std::vector<std::vector<Outcome>> outcomes(input_lists.size());
    {
      std::vector<std::jthread> threads;
      threads.reserve(input_lists.size());
      for (size_t i = 0; i < input_lists.size(); ++i)
        threads.emplace_back([&, i] { outcomes[i] = RunOnNewInstance(input_lists[i]); });
    }
    for (const std::vector<Outcome>& list : outcomes) {
      for (const Outcome& outcome : list) RecordOutcome(outcome);
    }
    return outcomes;
  }

  void Discard() override { lease_.Discard(); }
  Outcome Finish() override { return RecordOutcome(lease_.Finish(timeout_)); }
  bool Has(const std::string& capability) override {
    return pool_.FindUnmetRequirements({capability}).empty();
  }

  // Returns the cell's outcome. A crash or timeout overrides the procedure's `outcome`. Otherwise the output
  // and the command default to those of the last call.
  Outcome CompleteOutcome(Outcome outcome) && {
    if (last_outcome_.is_breakage()) return std::move(last_outcome_);
    if (outcome.output.empty()) outcome.output = std::move(last_outcome_.output);
    if (outcome.command.empty()) outcome.command = std::move(last_outcome_.command);
    return outcome;
  }

 private:
  // Returns `outcome`. Throws Error once any call has crashed or timed out.
  Outcome RecordOutcome(Outcome outcome) {
    if (!last_outcome_.is_breakage()) last_outcome_ = outcome;
    if (last_outcome_.is_breakage()) throw Error(last_outcome_.reason);
    return outcome;
  }

  std::vector<Outcome> RunOnNewInstance(const std::vector<Input>& inputs) {
    RunnerPool::Lease lease(pool_);
    lease.Discard();
    std::vector<Outcome> outcomes;
    for (const Input& input : inputs) {
      if (outcomes.emplace_back(lease.Run(input, timeout_).outcome).is_breakage()) break;
    }
    lease.Discard();
    return outcomes;
  }

  RunnerPool& pool_;
  RunnerPool::Lease& lease_;
  std::chrono::milliseconds timeout_;
  Outcome last_outcome_ = Outcome::Unsupported("");
};

}  // namespace

Attempt RunCase(const Case& test, RunnerPool& pool, RunnerPool::Lease& lease,
                std::chrono::milliseconds timeout) {
  if (test.timeout) timeout = *test.timeout;
  if (!test.procedure) return lease.Run(test.input, timeout);
  const auto start = std::chrono::steady_clock::now();
  LeasedConversation conversation(pool, lease, timeout);
  auto outcome = TryInvoke([&] { return test.procedure(conversation); });
  return {std::move(conversation)
              .CompleteOutcome(outcome ? *std::move(outcome) : Outcome::Crash(outcome.error())),
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

}  // namespace lockstep
