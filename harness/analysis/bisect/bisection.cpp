#include "harness/analysis/bisect/bisection.h"

#include <set>

#include "model/comparison.h"

namespace lockstep {
namespace {

// Returns false for a crash, a timeout or "unsupported".
bool HasProcessedInput(const Outcome& outcome) {
  return outcome.is_answer() || outcome.kind == Outcome::Kind::kRefusal;
}

// Returns the index strictly inside `range` that is closest to its midpoint and not in `skipped`.
std::optional<size_t> PickMidpoint(const BisectRange& range, const std::set<size_t>& skipped) {
  const size_t midpoint = (range.first + range.last) / 2;
  for (size_t offset = 0; midpoint + offset < range.last || midpoint > range.first + offset; ++offset) {
    for (const size_t index : {midpoint + offset, midpoint - offset}) {
      if (index > range.first && index < range.last && !skipped.contains(index)) return index;
    }
  }
  return std::nullopt;
}

}  // namespace

Bisection::Bisection(size_t size, std::function<BisectSample(size_t)> evaluate)
    : evaluate_(std::move(evaluate)) {
  size_t oldest = 0;
  size_t end = size;
  while (oldest < size && !EvaluateIndex(oldest)) ++oldest;
  while (end > oldest + 1 && !EvaluateIndex(end - 1)) --end;
  if (end <= oldest + 1) return;
  const size_t newest = end - 1;
  endpoints_ = {oldest, newest};
  compares_reasons_ =
      CompareOutcomes(GetOutcome(oldest), GetOutcome(newest), Strictness::kResult) == Equality::kEqual;

  for (size_t first = oldest; !IsEquivalent(GetOutcome(first), GetOutcome(newest));)
    first = changes_.emplace_back(NarrowRange({first, newest})).last;
  // If a later change exists, a crash on the oldest versions is assumed to be unrelated to the case.
  if (changes_.size() > 1 && !HasProcessedInput(GetOutcome(oldest))) changes_.erase(changes_.begin());
}

std::vector<BisectSample> Bisection::GetSamples(const BisectRange& change) const {
  std::vector<BisectSample> samples;
  for (size_t index = change.first; index <= change.last; ++index) samples.push_back(samples_.at(index));
  return samples;
}

const Outcome* Bisection::EvaluateIndex(size_t index) {
  if (!samples_.contains(index)) samples_.emplace(index, evaluate_(index));
  const auto& outcome = samples_.at(index).outcome;
  return outcome ? &*outcome : nullptr;
}

bool Bisection::IsEquivalent(const Outcome& a, const Outcome& b) const {
  const Strictness strictness =
      a.is_answer() && !compares_reasons_ ? Strictness::kResult : Strictness::kReason;
  return CompareOutcomes(a, b, strictness) == Equality::kEqual;
}

BisectRange Bisection::NarrowRange(BisectRange range) {
  std::set<size_t> skipped;
  while (const auto index = PickMidpoint(range, skipped)) {
    const Outcome* outcome = EvaluateIndex(*index);
    const Outcome& old_outcome = GetOutcome(range.first);
    if (outcome && IsEquivalent(*outcome, old_outcome)) {
      range.first = *index;
    } else if (outcome && (outcome->is_answer() || IsEquivalent(*outcome, GetOutcome(range.last)) ||
                           (!HasProcessedInput(old_outcome) && HasProcessedInput(*outcome)))) {
      range.last = *index;
    } else {
      skipped.insert(*index);
    }
  }
  return range;
}

}  // namespace lockstep
