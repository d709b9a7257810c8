#include "harness/judge/differences.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/data/version.h"
#include "base/text/text.h"
#include "model/comparison.h"

namespace lockstep {
namespace {

enum class OutcomeCategory { kAccepting, kRejecting, kData, kError };

// The element of the rejecting verdicts that represents Case::rejects_on_true.
constexpr std::string_view kRejectingTrue = "true";

// For a deny rule, `true` or a non-empty list of violations rejects.
OutcomeCategory CategorizeDenyValues(const Value::List& values) {
  using enum OutcomeCategory;
  if (values.empty()) return kAccepting;
  const Value& value = values.front();
  if (values.size() > 1 || !(value.As<bool>() || value.As<Value::List>())) return kData;
  return value.is_true() || !value.list().empty() ? kRejecting : kAccepting;
}

// Among values, a single `true` accepts by default, and a single `false` or an empty result rejects.
OutcomeCategory CategorizeOutcome(const Outcome& outcome,
                                  const std::vector<std::string>& rejecting_verdicts) {
  using enum OutcomeCategory;
  if (!outcome.is_answer()) return kError;
  if (outcome.kind == Outcome::Kind::kVerdict)
    return std::ranges::contains(rejecting_verdicts, outcome.verdict) ? kRejecting : kAccepting;
  if (std::ranges::contains(rejecting_verdicts, kRejectingTrue)) return CategorizeDenyValues(outcome.values);
  if (outcome.values.empty()) return kRejecting;
  if (outcome.values.size() > 1 || !outcome.values.front().As<bool>()) return kData;
  return outcome.values.front().is_true() ? kAccepting : kRejecting;
}

// `older` and `newer` must have different results.
Difference::Kind ClassifyResultChange(const Outcome& older, const Outcome& newer,
                                      const std::vector<std::string>& rejecting_verdicts) {
  using enum Difference::Kind;
  using enum OutcomeCategory;
  const OutcomeCategory before = CategorizeOutcome(older, rejecting_verdicts);
  const OutcomeCategory after = CategorizeOutcome(newer, rejecting_verdicts);
  if (after == kError) return before != kError || newer.is_breakage() ? kNowErrors : kOtherAnswer;
  if (before == kError) return after == kRejecting ? kNowRejects : kNowAccepts;
  if (before == kRejecting && after == kAccepting) return kNowAccepts;
  if (before == kAccepting && after == kRejecting) return kNowRejects;
  return kOtherAnswer;
}

// Returns an empty name for the suite's own engine, which therefore sorts first.
std::string_view GetOtherEngineName(const RunResult& run, size_t runner_index) {
  return run.IsGuest(runner_index) ? run.runners[runner_index].info.engine : std::string_view();
}

bool HasComparableOutcome(const Cell& cell) {
  return cell.status != Status::kBlocked && cell.status != Status::kFlaky && cell.outcome() &&
         cell.outcome()->kind != Outcome::Kind::kUnsupported;
}

}  // namespace

RunnerOrder ComputeRunnerOrder(const RunResult& run) {
  std::vector<std::tuple<std::string_view, Version, bool, size_t>> sort_keys;
  sort_keys.reserve(run.runners.size());
  for (size_t index = 0; index < run.runners.size(); ++index) {
    const RunnerResult& runner = run.runners[index];
    sort_keys.emplace_back(GetOtherEngineName(run, index),
                           Version::Parse(runner.info.version).value_or(Version::Newest()), runner.is_head,
                           index);
  }
  std::ranges::sort(sort_keys);
  return sort_keys | std::views::elements<3> | std::ranges::to<RunnerOrder>();
}

std::vector<std::string> GetRejectingVerdicts(const Case& test_case,
                                              const std::vector<std::string>& engine_verdicts) {
  std::vector<std::string> verdicts =
      test_case.asserts_refusal ? std::vector{test_case.expect.verdict} : engine_verdicts;
  if (test_case.rejects_on_true) verdicts.emplace_back(kRejectingTrue);
  return verdicts;
}

bool IsAccepting(const Outcome& outcome, const std::vector<std::string>& rejecting_verdicts) {
  return outcome.is_answer() && CategorizeOutcome(outcome, rejecting_verdicts) != OutcomeCategory::kRejecting;
}

std::optional<Difference> ClassifyDifference(const Outcome& older, const Outcome& newer,
                                             const std::vector<std::string>& rejecting_verdicts) {
  const Equality equality = CompareOutcomes(older, newer, Strictness::kReason);
  if (equality == Equality::kEqual) return std::nullopt;
  const Difference::Kind kind = equality == Equality::kDifferentReason
                                    ? Difference::Kind::kOtherReason
                                    : ClassifyResultChange(older, newer, rejecting_verdicts);
  // For an input that is now accepted, the relevant rules are those that rejected it in the older version.
  const bool uses_older_rules =
      newer.rules.empty() || (kind == Difference::Kind::kNowAccepts && !older.rules.empty());
  return Difference{.kind = kind, .rules = uses_older_rules ? older.rules : newer.rules};
}

std::vector<Difference> FindDifferences(const CaseResult& row, const RunResult& run,
                                        const RunnerOrder& runner_order) {
  const std::vector<std::string> rejecting_verdicts = GetRejectingVerdicts(*row.test, run.rejecting);
  std::vector<Difference> differences;
  const Cell* previous = nullptr;
  // The last cell that has details since the last change of result. Empty details equal any details, so a
  // cell without them would hide a change between its neighbors.
  const Cell* last_detailed = nullptr;
  for (const size_t runner_index : runner_order) {
    const Cell* newer = row.CellOn(runner_index);
    if (!newer || !HasComparableOutcome(*newer)) continue;
    const Cell* older = std::exchange(previous, newer);
    if (!older) continue;
    if (!older->outcome()->details.empty()) last_detailed = older;
    if (last_detailed && last_detailed != older &&
        !HaveSameDetails(*last_detailed->outcome(), *newer->outcome()) &&
        CompareOutcomes(*older->outcome(), *newer->outcome(), Strictness::kPhase) == Equality::kEqual)
      older = last_detailed;
    auto difference = ClassifyDifference(*older->outcome(), *newer->outcome(), rejecting_verdicts);
    if (!difference) continue;
    if (difference->kind != Difference::Kind::kOtherReason) last_detailed = nullptr;
    // Two engines have no chronological order, and their reasons always differ.
    if (GetOtherEngineName(run, older->runner) != GetOtherEngineName(run, newer->runner)) {
      if (difference->kind == Difference::Kind::kOtherReason) continue;
      difference->kind = Difference::Kind::kOtherAnswer;
    }
    difference->older = older->runner;
    difference->newer = newer->runner;
    differences.push_back(std::move(*difference));
  }
  std::ranges::stable_sort(differences, {}, &Difference::kind);
  return differences;
}

std::string FormatDifference(const Difference& difference, const RunResult& run) {
  std::string text = std::format("{}: {} -> {}", ToString(difference.kind),
                                 run.runners[difference.older].name, run.runners[difference.newer].name);
  if (!difference.rules.empty())
    text += std::format(" ({})", TruncateMiddle(Join(difference.rules, ", "), 120));
  return text;
}

std::vector<std::string> FormatDifferences(const CaseResult& row, const RunResult& run) {
  const auto format_difference = [&](const Difference& difference) {
    return FormatDifference(difference, run);
  };
  return row.differences | std::views::transform(format_difference) | std::ranges::to<std::vector>();
}

}  // namespace lockstep
