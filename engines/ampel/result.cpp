#include "engines/ampel/result.h"

#include <algorithm>
#include <array>
#include <format>
#include <set>

#include "base/text/text.h"

namespace lockstep::ampel {
namespace {

constexpr std::string_view kAllSkippedMessage = "everything was skipped, nothing was verified";
constexpr std::string_view kEvaluationErrorCause = "evaluation error";
constexpr std::string_view kNoneMatchedCause = "no evidence matched";
constexpr std::string_view kIdentityCause = "identity validation failed";

// A message or guidance with which the engine fails a tenet or an element itself.
struct EngineMessage {
  std::string_view text;
  std::string_view vacuous_cause;
  // Whether the engine appends variable text to `text`.
  bool is_prefix = false;
};

constexpr auto kEngineMessages = std::to_array<EngineMessage>({
    {.text = "required attestations missing to verify subject", .vacuous_cause = kNoneMatchedCause},
    {.text = "Missing attestations to evaluate the policy on ",
     .vacuous_cause = kNoneMatchedCause,
     .is_prefix = true},
    {.text = "No suitable predicates found", .vacuous_cause = kNoneMatchedCause},
    {.text = "no matching attestations to read the chained subject",
     .vacuous_cause = kNoneMatchedCause,
     .is_prefix = true},
    {.text = "unable to complete evidence chain", .vacuous_cause = kNoneMatchedCause},
    {.text = "unable to complete evidence chain, no subject returned",
     .vacuous_cause = kNoneMatchedCause,
     .is_prefix = true},
    {.text = "no verified attestations available to evaluate the policy",
     .vacuous_cause = kNoneAdmittedCause},
    {.text = "attestation identity validation failed", .vacuous_cause = kIdentityCause},
    {.text = "unable to validate chained attestation identity", .vacuous_cause = kIdentityCause},
    {.text = "signature verifying failed in chained subject: ",
     .vacuous_cause = kIdentityCause,
     .is_prefix = true},
    {.text = "Evaluating policy code: ", .vacuous_cause = kEvaluationErrorCause, .is_prefix = true},
    {.text = kAllSkippedMessage, .vacuous_cause = "everything skipped"},
    {.text = "the policy has expired", .vacuous_cause = "policy expired"},
});

// The result of one element or tenet, independent of the key spelling and the engine version. A set contains
// policies and groups, a group contains blocks, a block policies, and a policy tenets.
struct ResultNode {
  std::string id;
  std::string status;
  std::string error_message;
  std::string error_guidance;
  std::string assessment;
  bool is_set = false;
  bool is_policy = false;
  std::vector<ResultNode> children;
};

ResultNode ParseResultNode(const Value& result) {
  ResultNode node{.id = result["id"].text(),
                  .status = result["status"].text(),
                  // Up to v1.5.0, the error of a group is the string `Error`.
                  .error_message = result["error"]["message"].text() + result["Error"].text(),
                  .error_guidance = result["error"]["guidance"].text(),
                  .assessment = result["assessment"]["message"].text(),
                  .is_set = result.Find("policy_set") || result.Find("policySet"),
                  .is_policy = result.Find("policy") != nullptr};
  for (const char* key : {"policy", "group", "policy_set", "policySet"}) node.id += result[key]["id"].text();
  for (const char* key : {"results", "groups", "eval_results", "evalResults"}) {
    for (const Value& child : result[key].list()) node.children.push_back(ParseResultNode(child));
  }
  return node;
}

// A skipped policy lists the entries `when`, `evidence` and `skip` in place of its tenets.
bool IsSkipEntry(const ResultNode& node) {
  return node.status == "SKIP" || node.error_message == kAllSkippedMessage;
}

// Returns a tenet that was not evaluated because its runtime or plugin is unavailable, or nullptr. Only such
// a tenet has the status SOFTFAIL; `enforce: OFF` leaves the status of tenets at FAIL.
const ResultNode* FindUnsupportedTenet(const ResultNode& node) {
  if (node.children.empty() && node.status == "SOFTFAIL" &&
      (node.error_message.contains("is required but") ||
       node.error_message.contains("is not supported by this engine")))
    return &node;
  for (const ResultNode& child : node.children) {
    if (const ResultNode* tenet = FindUnsupportedTenet(child)) return tenet;
  }
  return nullptr;
}

// Returns whether `child` contributed to the status of `parent`. For example, a failed tenet of a passing OR
// policy did not.
bool IsCauseOfStatus(const ResultNode& child, const ResultNode& parent) {
  if (child.status == "SKIP" || parent.status == "SKIP") return child.status == parent.status;
  return (child.status == "FAIL") == (parent.status != "PASS");
}

// The innermost messages and the tenets that caused a verdict.
struct VerdictCauses {
  std::vector<std::string> lines;
  std::vector<std::string> tenet_ids;
};

// Returns whether `node` or any descendant has a message or a tenet ID.
bool CollectCauses(const ResultNode& node, bool is_tenet, VerdictCauses& causes) {
  bool is_explained = false;
  for (const ResultNode& child : node.children) {
    if (IsCauseOfStatus(child, node))
      is_explained |= CollectCauses(child, node.is_policy && !IsSkipEntry(child), causes);
  }
  if (is_explained) return true;
  for (const std::string* text : {&node.error_message, &node.error_guidance, &node.assessment}) {
    AppendUnique(causes.lines, Trim(*text));
    is_explained |= !Trim(*text).empty();
  }
  if (is_tenet) AppendUnique(causes.tenet_ids, node.id);
  return is_explained || (is_tenet && !node.id.empty());
}

// Returns the vacuous cause that the error of `node` states, or an empty string for a policy's own error.
// Only a tenet can have a policy's own error, which may start with the text of an engine message.
std::string_view FindVacuousCause(const ResultNode& node, bool is_tenet) {
  if (node.error_message.ends_with("CEL evaluation error")) return kEvaluationErrorCause;
  for (const EngineMessage& message : kEngineMessages) {
    const auto is_match = [&](std::string_view text) {
      return message.is_prefix || !is_tenet ? text.starts_with(message.text) : text == message.text;
    };
    if (is_match(node.error_message) || is_match(node.error_guidance)) return message.vacuous_cause;
  }
  return "";
}

RuleResult::Kind ClassifyTenet(const ResultNode& tenet) {
  if (tenet.status == "PASS") return RuleResult::Kind::kPassed;
  const std::string_view cause = FindVacuousCause(tenet, true);
  if (cause.empty()) return RuleResult::Kind::kFailed;
  return cause == kEvaluationErrorCause ? RuleResult::Kind::kEvaluationError : RuleResult::Kind::kNoEvidence;
}

// Inserts the vacuous cause of each innermost node that contributed to the failure of `node`. Inserts an
// empty string for a tenet whose code returned false.
void InsertVacuousCauses(const ResultNode& node, bool is_tenet, std::set<std::string_view>& causes) {
  bool has_failed_child = false;
  for (const ResultNode& child : node.children) {
    if (!IsCauseOfStatus(child, node)) continue;
    has_failed_child = true;
    InsertVacuousCauses(child, node.is_policy, causes);
  }
  if (has_failed_child) return;
  const std::string_view cause = FindVacuousCause(node, is_tenet);
  causes.insert(cause.empty() && !is_tenet ? "no tenet failed" : cause);
}

// Returns the value of Outcome::vacuous_cause for `root`.
std::string ComputeVacuousCause(const ResultNode& root) {
  if (!IsOneOf(root.status, {"FAIL", "SOFTFAIL"})) return "";
  std::set<std::string_view> causes;
  InsertVacuousCauses(root, false, causes);
  return causes.contains("") ? "" : Join(std::vector<std::string>(causes.begin(), causes.end()), ", ");
}

// Appends the tenets below `node` to `trace`. Policies are named by ID and `index_path`, as in ListTenets.
void AppendTrace(const ResultNode& node, const std::string& index_path, bool is_decisive,
                 std::vector<RuleResult>& trace) {
  for (size_t number = 0; const ResultNode& child : node.children) {
    // A SOFTFAIL does not affect the verdict of its set.
    const bool is_child_decisive = is_decisive && IsCauseOfStatus(child, node) && child.status != "SOFTFAIL";
    ++number;
    if (!node.is_policy) {
      AppendTrace(child, std::format("{}#{}", index_path, number), is_child_decisive, trace);
    } else if (!IsSkipEntry(child)) {
      trace.push_back({{node.id + index_path, number, child.id}, ClassifyTenet(child), is_child_decisive});
    }
  }
}

}  // namespace

Outcome ParseResultSet(const Value& result_set) {
  const ResultNode document = ParseResultNode(result_set);
  // If a runtime is unavailable, no policy code has run, regardless of the reported status.
  if (const ResultNode* tenet = FindUnsupportedTenet(document))
    return Outcome::Unsupported(tenet->error_message);

  // A single policy or group is wrapped in an anonymous set, whose status is PASS for a SOFTFAIL.
  if (!document.is_set && document.children.size() != 1)
    return Outcome::Crash("the engine's result contains no policy, group or set");
  const ResultNode& root = document.is_set ? document : document.children.front();

  VerdictCauses causes;
  CollectCauses(root, false, causes);
  // A set that has expired, or whose chain fails, has an error and no status.
  if (root.status.empty() && !causes.lines.empty())
    return Outcome::Refusal("verify", Join(causes.lines, "\n"));

  Outcome outcome = Outcome::OfVerdict(root.status, Join(causes.lines, "\n"));
  outcome.rules = std::move(causes.tenet_ids);
  AppendTrace(root, "", true, outcome.trace);
  outcome.vacuous_cause = ComputeVacuousCause(root);
  return outcome;
}

}  // namespace lockstep::ampel
