#include "runners/self_test/execution.h"

#include <algorithm>
#include <chrono>
#include <format>

#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/process/deadline.h"
#include "base/process/interrupt.h"
#include "base/text/duration.h"
#include "base/text/text.h"
#include "base/try_invoke.h"
#include "model/comparison.h"
#include "model/outcome_format.h"
#include "runners/preparation.h"
#include "runners/program_digest.h"
#include "runners/self_test/cases.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

// Independent of --timeout, so that a short timeout or a busy machine does not make a runner incompatible.
constexpr std::chrono::minutes kSelfTestTimeout{2};

// Runs self-test cases sequentially on one instance.
class SelfTestConversation : public Conversation {
 public:
  explicit SelfTestConversation(const SelfTestTarget& target) : target_(target) {}

  Outcome RunCase(const Case& test) {
    timeout_ = test.timeout.value_or(kSelfTestTimeout);
    if (!test.procedure) return RunInput(test.input);
    auto result = TryInvoke([&] { return test.procedure(*this); });
    if (last_outcome_.is_breakage()) return last_outcome_;
    Outcome outcome = result ? *std::move(result) : Outcome::Crash(result.error());
    if (outcome.command.empty()) outcome.command = last_outcome_.command;
    return outcome;
  }

  Outcome Ask(const Input& input) override {
    last_outcome_ = RunInput(input);
    if (last_outcome_.is_breakage()) throw Error(last_outcome_.reason);
    return last_outcome_;
  }
  std::vector<std::vector<Outcome>> AskAtOnce(const std::vector<std::vector<Input>>& /*lists*/) override {
    throw Error("a self-test case cannot use concurrent instances");
  }
  void Discard() override { instance_.reset(); }
  Outcome Finish() override { throw Error("a self-test case cannot stop its instance"); }
  bool Has(const std::string& capability) override { return target_.meets_requirement(capability); }

 private:
  Outcome RunInput(const Input& input) {
    if (!instance_) instance_ = target_.start_instance();
    Outcome outcome = instance_->Run(input, MakeDeadline(timeout_));
    if (outcome.kind == Outcome::Kind::kTimeout)
      outcome.reason = "timed out after " + FormatDuration(timeout_);
    return outcome;
  }

  const SelfTestTarget& target_;
  std::unique_ptr<Instance> instance_;
  std::chrono::milliseconds timeout_{};
  Outcome last_outcome_ = Outcome::OfValues({});
};

std::string FormatSelfTestFailure(const Case& test, const Outcome& outcome) {
  constexpr size_t kMaxDetailBytes = 1000;
  std::string text = std::format("self-test case \"{}\" expects {}", test.name, FormatResult(test.expect));
  if (!test.expect.reason.empty()) text += std::format(" with reason \"{}\"", test.expect.reason);
  text += ", got " + TruncateMiddle(FormatResult(outcome), kMaxDetailBytes);
  if (!test.expect.reason.empty() && outcome.reason.empty()) text += " without a reason";
  if (!outcome.reason.empty()) text += "\nreason: " + TruncateMiddle(outcome.reason, kMaxDetailBytes);
  if (outcome.is_breakage() && !outcome.output.empty())
    text += "\noutput: " + TruncateMiddle(outcome.output, kMaxDetailBytes);
  if (!outcome.command.empty()) text += "\ncommand: " + outcome.command;
  return text;
}

[[noreturn]] void ThrowIncompatible(const std::string& message) {
  throw PrepareException(PrepareError::Cause::kIncompatible, Error(message));
}

void RunSelfTestCases(const std::vector<Case>& cases, const SelfTestTarget& target) {
  SelfTestConversation conversation(target);
  bool has_applicable_case = false;
  std::string first_unsupported;
  for (const Case& test : cases) {
    if (!std::ranges::all_of(test.requirements, target.meets_requirement)) continue;
    Outcome outcome = conversation.RunCase(test);
    ThrowIfInterrupted();
    const bool expects_unsupported = test.expect.verdict == kUnsupportedVerdict;
    if (expects_unsupported && outcome.kind == Outcome::Kind::kUnsupported) {
      outcome.kind = Outcome::Kind::kVerdict;
      outcome.verdict = kUnsupportedVerdict;
    }
    const Status status = ComputeStatus(test.expect, outcome);
    if (status == Status::kOk) {
      has_applicable_case |= !expects_unsupported;
    } else if (status != Status::kSkipped) {
      ThrowIncompatible(FormatSelfTestFailure(test, outcome));
    } else if (first_unsupported.empty()) {
      first_unsupported = FormatSelfTestFailure(test, outcome);
    }
  }
  if (!has_applicable_case && !first_unsupported.empty())
    ThrowIncompatible("no self-test case is supported: " + first_unsupported);
}

// Returns a map from each of `paths`, and from the files in those that are directories, to its fingerprint.
Value GetInputFingerprints(const std::vector<std::string>& paths) {
  Value fingerprints = Value::Map{};
  for (const std::string& path : paths) {
    fingerprints.Set(path, GetFileFingerprint(path));
    for (const fs::path& file : ListFilesAtPath(path, Symlinks::kFollow))
      fingerprints.Set(file.native(), GetFileFingerprint(file));
  }
  return fingerprints;
}

// Returns whether `record`, a result of GetInputFingerprints(), exists and is up to date.
bool IsPassRecordCurrent(const Value& record) {
  return record.As<Value::Map>() && std::ranges::all_of(record.map(), [](const auto& entry) {
           return entry.second.text() == GetFileFingerprint(entry.first);
         });
}

}  // namespace

void RunSelfTest(const Profile& profile, const SelfTestTarget& target, const Cache& cache) {
  // The directory of a built-in profile is named after its adapter's content. Two builds of lockstep with
  // one version number can differ in how they call an engine and read its output.
  const std::string key = "self-test " + ComputeSha256(ToJson(Value::List{target.digest, profile.fingerprint,
                                                                          profile.identity.directory.native(),
                                                                          GetLoadedObjectFingerprints()}));
  if (IsPassRecordCurrent(cache.metadata.LoadValue(key))) return;

  auto self_test = ReadSelfTestCases(profile, cache.generated);
  if (!self_test) ThrowIncompatible("the profile's self-test is malformed:\n" + self_test.error());
  self_test->external_files.append_range(profile.referenced_files);
  const Value fingerprints = GetInputFingerprints(self_test->external_files);
  RunSelfTestCases(self_test->cases, target);
  cache.metadata.StoreRecord(key, fingerprints);
}

}  // namespace lockstep
