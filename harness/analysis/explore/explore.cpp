#include "harness/analysis/explore/explore.h"

#include <algorithm>
#include <format>
#include <unordered_set>

#include "base/log/log.h"
#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "harness/analysis/cases.h"
#include "harness/analysis/explore/mutation.h"
#include "harness/judge/judge.h"
#include "harness/plan/case_loading.h"
#include "harness/plan/selection.h"
#include "harness/report/summary.h"

namespace lockstep {
namespace {

constexpr std::chrono::milliseconds kDefaultShrinkTimeout = std::chrono::minutes(5);
// The lower bound on the timeout of a call, for any --budget.
constexpr std::chrono::milliseconds kMinCallTimeout = std::chrono::seconds(1);
constexpr size_t kMaxCrashingVariants = 5;
// The search ends after this many consecutive duplicates.
constexpr int kMaxDuplicateVariants = 1000;

// Under `expect: SAME`, a cell is ok or a mismatch only if it was compared with another runner's cell.
bool IsCompared(const CaseResult& row) {
  return std::ranges::count_if(row.cells, [](const Cell& cell) {
           return cell.status == Status::kOk || cell.status == Status::kMismatch;
         }) >= 2;
}

// Engine errors alone do not count, because a typo in the case causes them for any data.
bool HasComparedResult(const CaseResult& row) {
  return IsCompared(row) && std::ranges::any_of(row.cells, [](const Cell& cell) {
           return cell.outcome() && cell.outcome()->is_answer();
         });
}

std::string GetFirstCellReason(const CaseResult& row) {
  return TruncateMiddle(GetCellReason(row.cells.front()), 200);
}

bool HasBlockedCell(const CaseResult& row) {
  return std::ranges::contains(row.cells, Status::kBlocked, &Cell::status);
}

std::vector<ExploreResult::Candidate> ListCandidates(const DifferenceSearch& search) {
  std::vector<ExploreResult::Candidate> candidates;
  for (const DifferenceGroup& group : search.groups()) {
    const Variant& example = group.examples.front();
    candidates.push_back({search.releases()[group.runners[0]].name(),
                          search.releases()[group.runners[1]].name(), example.input.origin->id(),
                          example.mutation, group.is_undecided, group.has_timeout});
  }
  return candidates;
}

class Explorer {
 public:
  Explorer(const RunnerProvider& provider, std::vector<Case> cases, const ExploreOptions& options)
      : options_(options),
        batch_size_(4 * static_cast<size_t>(provider.config().thread_count)),
        search_(provider, cases, options),
        result_{.seed = options.seed.value_or(std::random_device()())},
        random_(result_.seed) {
    result_.is_unaffected = SelectCases(provider.config(), cases);
    if (!cases.empty()) search_.PrepareRunners(/*warm=*/true);
    start_time_ = Deadline::clock::now();
    SelectBaseInputs(cases);
  }

  ExploreResult Run() && {
    try {
      if (!base_inputs_.empty()) SearchUntil(start_time_ + GetSearchTimeout());
      const Deadline search_end = Deadline::clock::now();
      result_.search_duration = search_end - start_time_;
      search_.ConfirmGroups(search_end +
                            (options_.time_limit ? *options_.time_limit / 2 : kDefaultShrinkTimeout));
    } catch (const Error&) {
      result_.signal = GetInterruptSignal();
      if (result_.signal == 0) throw;
    }
    result_.variant_count = variant_hashes_.size();
    result_.differences = search_.confirmed_differences();
    result_.candidates = ListCandidates(search_);
    return std::move(result_);
  }

 private:
  // --variants makes a search repeatable, so it disables the default timeout.
  std::chrono::milliseconds GetSearchTimeout() const {
    return options_.time_limit.value_or(options_.max_variant_count ? std::chrono::days(365)
                                                                   : std::chrono::minutes(1));
  }

  // Runs each case twice, to exclude those with a nondeterministic outcome. At least a third of the search
  // time remains for the variants.
  void SelectBaseInputs(const std::vector<Case>& cases) {
    std::vector<Variant> originals;
    for (const Case& test : cases) {
      if (!IsStandalone(test)) continue;
      if (MutableInput input = search_.converter().ToMutableInput(test); CanMutate(input))
        originals.push_back({std::move(input)});
    }
    const std::chrono::milliseconds max_timeout = std::max(GetSearchTimeout() / 4, kMinCallTimeout);
    const Deadline deadline = start_time_ + std::max(GetSearchTimeout() * 2 / 3, 2 * kMinCallTimeout);
    const RunResult run = search_.RunVariants(
        originals, {.repeat = 2, .warm = true, .max_timeout = max_timeout, .deadline = deadline});
    for (size_t i = 0; i < originals.size(); ++i) {
      const CaseResult& row = run.cases[i];
      if (HasBlockedCell(row) || std::ranges::any_of(row.cells, HasTimedOut)) {
        result_.unfinished_cases.push_back(row.test->id());
      } else if (!search_.GetRelevantDifferences(row).empty()) {
        result_.differing_cases.push_back(row.test->id());
      } else if (IsCompared(row) && !std::ranges::contains(row.cells, Status::kFlaky, &Cell::status)) {
        base_inputs_.push_back(std::move(originals[i].input));
        RaiseVariantTimeout(row);
        if (!HasComparedResult(row))
          result_.persistent_engine_errors[row.test->id()] = GetFirstCellReason(row);
      }
    }
    result_.runners = run.runners;
    result_.mutated_case_count = base_inputs_.size();
    result_.excluded_case_count =
        cases.size() - base_inputs_.size() - result_.differing_cases.size() - result_.unfinished_cases.size();
  }

  // A variant may take several times as long as `row`, the row of its base input.
  void RaiseVariantTimeout(const CaseResult& row) {
    for (const Cell& cell : row.cells) {
      for (const Attempt& attempt : cell.attempts) {
        variant_timeout_ = std::max(
            variant_timeout_,
            std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(3 * attempt.seconds)));
      }
    }
  }

  // Mutates the base inputs in round-robin order. The sequence depends on the seed, not on the batch size.
  std::optional<Variant> GenerateVariant() {
    if (variant_hashes_.size() >= options_.max_variant_count.value_or(SIZE_MAX)) return std::nullopt;
    for (int attempt = 0; attempt < kMaxDuplicateVariants; ++attempt) {
      Variant variant{base_inputs_[next_base_index_++ % base_inputs_.size()]};
      variant.mutation = MutateInput(variant.input, random_);
      if (variant_hashes_.insert(std::hash<std::string>()(variant.input.origin->id() + variant.mutation))
              .second)
        return variant;
    }
    return std::nullopt;
  }

  void RecordRow(const Variant& variant, const CaseResult& row, const RunResult& run) {
    search_.RecordDifferences(variant, row, run);
    if (HasComparedResult(row)) {
      ++result_.compared_variant_count;
      result_.persistent_engine_errors.erase(row.test->id());
    }
    if (HasBlockedCell(row)) ++result_.unfinished_variant_count;
    const auto is_crash_or_timeout = [](const Cell& cell) {
      return cell.outcome() && cell.outcome()->is_breakage();
    };
    if (!row.cells.empty() && std::ranges::all_of(row.cells, is_crash_or_timeout) &&
        result_.crashing_variants.size() < kMaxCrashingVariants)
      result_.crashing_variants.push_back({row.test->id(), variant.mutation, GetFirstCellReason(row)});
  }

  void SearchUntil(Deadline deadline) {
    log::ProgressScope progress(
        std::format("mutating {} with seed {}", FormatCount(base_inputs_.size(), "case"), result_.seed));
    const BatchOptions batch_options{
        .warm = true,
        .max_timeout = variant_timeout_,
        .deadline = std::max(deadline, Deadline::clock::now()) + kMinCallTimeout};
    do {
      std::vector<Variant> batch;
      while (batch.size() < batch_size_) {
        auto variant = GenerateVariant();
        if (!variant) break;
        batch.push_back(std::move(*variant));
      }
      if (batch.empty()) return;
      const RunResult run = search_.RunVariants(batch, batch_options);
      for (size_t i = 0; i < batch.size(); ++i) RecordRow(batch[i], run.cases[i], run);
      progress.Update(std::format("({}, {})", FormatCount(variant_hashes_.size(), "variant"),
                                  FormatCount(search_.groups().size(), "difference")));
    } while (Deadline::clock::now() < deadline);
  }

  const ExploreOptions& options_;
  size_t batch_size_;
  DifferenceSearch search_;
  ExploreResult result_;
  RandomGenerator random_;
  Deadline start_time_;
  // Prevents a variant that never terminates from using up the search time.
  std::chrono::milliseconds variant_timeout_ = std::max(GetSearchTimeout() / 10, kMinCallTimeout);
  std::vector<MutableInput> base_inputs_;
  size_t next_base_index_ = 0;
  std::unordered_set<size_t> variant_hashes_;
};

}  // namespace

ExploreResult ExploreCases(const RunnerProvider& provider, const ExploreOptions& options) {
  return Explorer(provider, LoadCases(provider), options).Run();
}

ShrinkResult ShrinkCase(const RunnerProvider& provider, const std::string& case_query,
                        const ExploreOptions& options) {
  const std::vector<Case> cases = LoadCases(provider);
  const Case test = FindCaseWithDependencies(cases, case_query).back();
  if (!IsStandalone(test))
    throw Error(test.where, std::format("cannot shrink {}: it consists of more than one input", test.id()),
                "reduce its file manually");
  DifferenceSearch search(provider, cases, options);
  const Variant original{search.converter().ToMutableInput(test)};
  search.PrepareRunners(/*warm=*/false);
  const Deadline start_time = Deadline::clock::now();
  const std::chrono::milliseconds time_limit = options.time_limit.value_or(kDefaultShrinkTimeout);
  RunResult run =
      search.RunVariants({original}, {.deadline = start_time + std::max(time_limit, kMinCallTimeout)});
  search.RecordDifferences(original, run.cases.front(), run);
  search.ConfirmGroups(start_time + time_limit);
  const CaseResult& row = run.cases.front();
  const auto has_run = [](const Cell& cell) { return cell.outcome() && !IsUnsupported(cell); };
  const bool is_compared = !HasBlockedCell(row) && std::ranges::count_if(row.cells, has_run) >= 2;
  return {std::move(run), test.id(), ListCandidates(search), is_compared, search.confirmed_differences()};
}

}  // namespace lockstep
