#include "suites/contracts/check_context.h"

#include <format>
#include <stdexcept>

namespace lockstep::contracts {
namespace {

// Thrown by a check, and caught by CheckContext::RunCheck.
struct CheckFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct CheckSkipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Reply MakeReply(const RuleSet& set, const Value& request, const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::kUnsupported) SkipCheck(outcome.reason);
  return {set, request, GetReplyValue(outcome, request)};
}

void RequireLoaded(const Reply& load) { Require(!load.has_error(), load, "these rules must load"); }

}  // namespace

Outcome CheckContext::RunCheck(const Check& check, const Contract& contract, Conversation& conversation) {
  CheckContext context(contract, conversation);
  try {
    check.run(context);
    return Outcome::OfVerdict("PASS");
  } catch (const CheckFailure& failure) {
    return Outcome::OfVerdict("FAIL", failure.what());
  } catch (const CheckSkipped& skipped) {
    return Outcome::Unsupported(skipped.what());
  }
}

Reply CheckContext::SendRequest(const RuleSet& set, const Value& request) {
  return MakeReply(set, request, conversation_.Ask({request}));
}

Reply CheckContext::Describe() { return SendRequest({}, Value::Map{{"op", "describe"}}); }

Reply CheckContext::TryLoad(const RuleSet& set) {
  return SendRequest(set, MakeLoadRequest(set, contract_.Setup()));
}

Reply CheckContext::Load(const RuleSet& set) {
  Reply load = TryLoad(set);
  RequireLoaded(load);
  return load;
}

Reply CheckContext::Run(const RuleSet& set, const Facts& facts, const Value::Map& options) {
  return SendRequest(set, MakeRunRequest(set, facts, options));
}

Reply CheckContext::Unload(const RuleSet& set) {
  return SendRequest(set, Value::Map{{"op", "unload"}, {"set", set.name}});
}

std::vector<Reply> CheckContext::RunBatch(const RuleSet& set, const std::vector<Facts>& runs,
                                          int thread_count) {
  const Reply batch = SendRequest(set, Value::Map{{"op", "batch"},
                                                  {"set", set.name},
                                                  {"threads", thread_count},
                                                  {"runs", Value::List(runs.begin(), runs.end())}});
  const Value::List& results = batch["results"].list();
  if (results.size() != runs.size()) {
    throw Error(std::format("a batch of {} runs returned {} results", runs.size(), results.size()),
                "return \"results\" with one item for each run, in request order");
  }
  std::vector<Reply> replies;
  replies.reserve(runs.size());
  for (size_t i = 0; i < runs.size(); ++i)
    replies.emplace_back(set, MakeRunRequest(set, runs[i]), results[i]);
  return replies;
}

std::vector<std::vector<Reply>> CheckContext::RunOnNewInstances(
    const RuleSet& set, const std::vector<std::vector<Facts>>& runs_by_instance) {
  std::vector<std::vector<Input>> inputs(runs_by_instance.size(),
                                         {Input{MakeLoadRequest(set, contract_.Setup())}});
  for (size_t i = 0; i < runs_by_instance.size(); ++i) {
    for (const Facts& facts : runs_by_instance[i]) inputs[i].push_back({MakeRunRequest(set, facts)});
  }
  const std::vector<std::vector<Outcome>> outcomes = conversation_.AskAtOnce(inputs);
  std::vector<std::vector<Reply>> replies(runs_by_instance.size());
  for (size_t i = 0; i < runs_by_instance.size(); ++i) {
    RequireLoaded(MakeReply(set, inputs[i].front().fields, outcomes[i].front()));
    for (size_t step = 1; step < inputs[i].size(); ++step)
      replies[i].push_back(MakeReply(set, inputs[i][step].fields, outcomes[i][step]));
  }
  return replies;
}

void CheckContext::Finish() {
  if (const Outcome outcome = conversation_.Finish(); !outcome.is_answer()) SkipCheck(outcome.reason);
}

void SkipCheck(const std::string& reason) { throw CheckSkipped(reason); }

std::string RequireHook(const Contract::Hook& hook, const std::string& name) {
  if (!hook) SkipCheck("needs the hook " + name);
  return *hook;
}

void Require(bool condition, const Reply& reply, const std::string& invariant) {
  if (!condition) throw CheckFailure(invariant + "\n" + reply.FormatDetails());
}

void RequireOutput(const Reply& reply, const Value& output, const std::string& invariant) {
  Require(reply.HasOutput(output), reply,
          std::format("{}: the output must be {}", invariant, ToJson(output)));
}

}  // namespace lockstep::contracts
