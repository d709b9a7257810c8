#pragma once

#include <string>
#include <vector>

#include "lockstep/contract.h"
#include "suites/contracts/requests.h"

namespace lockstep::contracts {

class CheckContext;

/// A test of one invariant of a rule engine. `run` returns normally if the invariant is satisfied.
struct Check {
  std::string name;
  void (*run)(CheckContext&);
  /// The timeout for each request, if the check specifies one.
  std::optional<std::chrono::milliseconds> timeout;
};

/// The interface between one check and one engine instance. Its methods throw to fail or skip the check.
class CheckContext {
 public:
  /// Runs `check` and returns PASS, FAIL with the violated invariant, or an unsupported outcome. Discards the
  /// instance afterwards, so that state leaked by one check cannot fail another.
  static Outcome RunCheck(const Check& check, const Contract& contract, Conversation& conversation);

  CheckContext(const CheckContext&) = delete;
  CheckContext& operator=(const CheckContext&) = delete;
  ~CheckContext() { conversation_.Discard(); }

  const Contract& hooks() const { return contract_; }

  /// Sends the `describe` request.
  Reply Describe();
  Reply TryLoad(const RuleSet& set);
  /// Like TryLoad, but fails the check if `set` does not load.
  Reply Load(const RuleSet& set);
  Reply Run(const RuleSet& set, const Facts& facts, const Value::Map& options = {});
  Reply Unload(const RuleSet& set);

  /// Evaluates `set` for each of `runs` on this instance, with `thread_count` threads. Returns the replies in
  /// order. Throws Error if their count is wrong.
  std::vector<Reply> RunBatch(const RuleSet& set, const std::vector<Facts>& runs, int thread_count);

  /// Concurrently starts one instance for each item of `runs_by_instance`. Each loads `set` and evaluates its
  /// runs. Returns the replies, indexed by instance and run.
  std::vector<std::vector<Reply>> RunOnNewInstances(const RuleSet& set,
                                                    const std::vector<std::vector<Facts>>& runs_by_instance);

  /// Closes the instance's input and requires a clean exit. Skips the check if the runner is not a worker.
  void Finish();

 private:
  CheckContext(const Contract& contract, Conversation& conversation)
      : contract_(contract), conversation_(conversation) {}

  Reply SendRequest(const RuleSet& set, const Value& request);

  const Contract& contract_;
  Conversation& conversation_;
};

[[noreturn]] void SkipCheck(const std::string& reason);

/// Returns the source text of `hook`. If it is absent, skips the check with a reason that includes `name`.
std::string RequireHook(const Contract::Hook& hook, const std::string& name);

/// Fails the check if `condition` is false. The reason consists of `invariant` and the details of `reply`.
void Require(bool condition, const Reply& reply, const std::string& invariant);

/// Like Require, with the condition that `reply` has no error and its output equals `output`.
void RequireOutput(const Reply& reply, const Value& output, const std::string& invariant);

}  // namespace lockstep::contracts
