#include "harness/analysis/explore/difference_search.h"

#include <algorithm>
#include <format>
#include <utility>

#include "base/log/log.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "harness/analysis/cases.h"
#include "harness/analysis/explore/pruning.h"
#include "harness/analysis/explore/shrinking.h"
#include "harness/analysis/explore/signature.h"
#include "harness/plan/case_loading.h"

namespace lockstep {
namespace {

constexpr size_t kMaxExamplesPerGroup = 3;
// The time after the shrink deadline for confirming and writing the inputs found so far.
constexpr std::chrono::seconds kConfirmationGracePeriod{3};

class ConfirmationDeadlineError : public Error {
 public:
  ConfirmationDeadlineError() : Error("the difference was not confirmed within --budget") {}
};

// There are two confirmation rounds, before and after shrinking. An engine with two equally likely results
// passes both with a probability of about 1 in 250,000. A timeout is too slow to repeat as often.
BatchOptions MakeConfirmationOptions(const DifferenceGroup& group) {
  return {.repeat = group.has_timeout ? 2 : 5};
}

void ValidateOutputDirectory(const std::string& directory, const std::vector<Case>& cases) {
  const fs::path canonical = fs::weakly_canonical(fs::absolute(directory));
  for (const Case& test : cases) {
    for (const std::string& path : test.input.files) {
      if (IsWithin(canonical, path))
        throw Error(std::format("--out {} is inside {}, which is an input of case {}", directory,
                                FormatDisplayPath(path), test.id()),
                    "specify a directory outside it");
    }
  }
  // Creates the directory, or throws if it is not writable. The file is never committed.
  const AtomicFileWriter write_test(fs::path(directory) / ".write-test");
}

}  // namespace

DifferenceSearch::DifferenceSearch(const RunnerProvider& provider, const std::vector<Case>& all_cases,
                                   ExploreOptions options)
    : config_(provider.config()),
      options_(std::move(options)),
      batch_runner_(config_, all_cases),
      converter_(MakeFormatContext(provider)),
      releases_(ResolveRunnersByVersion(provider)) {
  if (releases_.size() < 2)
    throw Error(std::format("a comparison requires at least 2 runners, but found {}", releases_.size()),
                "select two or more with --runner");
  if (!options_.output_directory.empty()) ValidateOutputDirectory(options_.output_directory, all_cases);
}

RunResult DifferenceSearch::RunVariants(const std::vector<Variant>& variants, const BatchOptions& options) {
  std::vector<Case> cases;
  std::vector<size_t> variant_indexes;
  for (size_t i = 0; i < variants.size(); ++i) {
    auto test = converter_.ToCase(variants[i].input, scratch_directory_.path() / std::to_string(i));
    if (!test) continue;
    cases.push_back(std::move(*test));
    variant_indexes.push_back(i);
  }
  RunResult run = batch_runner_.RunCases(std::move(cases), GetPlannedRunners(releases_), options);
  std::vector<CaseResult> rows(variants.size());
  for (size_t i = 0; i < variant_indexes.size(); ++i) rows[variant_indexes[i]] = std::move(run.cases[i]);
  run.cases = std::move(rows);
  return run;
}

std::vector<Difference> DifferenceSearch::GetRelevantDifferences(const CaseResult& row) const {
  std::vector<Difference> differences = row.differences;
  std::erase_if(differences, [&](const Difference& difference) {
    return difference.kind == Difference::Kind::kOtherReason && !options_.compares_reasons;
  });
  return differences;
}

void DifferenceSearch::RecordDifferences(const Variant& variant, const CaseResult& row,
                                         const RunResult& run) {
  const Case& origin = *variant.input.origin;
  for (const Difference& difference : GetRelevantDifferences(row)) {
    const std::string signature =
        ComputeDifferenceSignature(difference, row, run, origin, config_.profile().schema);
    auto group = std::ranges::find(groups_, signature, &DifferenceGroup::signature);
    if (group == groups_.end()) {
      const bool has_timeout =
          HasTimedOut(*row.CellOn(difference.older)) || HasTimedOut(*row.CellOn(difference.newer));
      group = groups_.insert(group,
                             {signature, {difference.older, difference.newer}, difference.kind, has_timeout});
    }
    ++group->variant_count;
    AppendUnique(group->case_ids, origin.id());
    if (group->examples.size() < kMaxExamplesPerGroup && difference.kind == group->kind)
      group->examples.push_back(variant);
  }
}

// Uses the release binaries, never their warm workers. Throws ConfirmationDeadlineError if the confirmation
// deadline stops a cell.
RunResult DifferenceSearch::RunOnGroupRunners(const DifferenceGroup& group, Case test, BatchOptions options) {
  options.deadline = std::min(options.deadline, confirmation_deadline_);
  RunResult run = batch_runner_.RunCases(
      {std::move(test)}, {releases_[group.runners[0]].planned, releases_[group.runners[1]].planned}, options);
  if (options.deadline == confirmation_deadline_ && run.Count(Status::kBlocked) > 0)
    throw ConfirmationDeadlineError();
  return run;
}

// A row with a flaky cell has no difference, so it never matches.
bool DifferenceSearch::MatchesGroup(const DifferenceGroup& group, const Case& origin,
                                    const RunResult& run) const {
  const CaseResult& row = run.cases.front();
  return !row.differences.empty() && row.differences.front().kind == group.kind &&
         ComputeDifferenceSignature(row.differences.front(), row, run, origin, config_.profile().schema) ==
             group.signature;
}

std::optional<RunResult> DifferenceSearch::ReproduceDifference(const DifferenceGroup& group,
                                                               const MutableInput& input,
                                                               const BatchOptions& options) {
  auto test = converter_.ToCase(input, scratch_directory_.path() / "0");
  if (!test) return std::nullopt;
  RunResult run = RunOnGroupRunners(group, std::move(*test), options);
  if (!MatchesGroup(group, *input.origin, run)) return std::nullopt;
  return run;
}

fs::path DifferenceSearch::CreateReproducerDirectory(const std::string& case_name) {
  if (options_.output_directory.empty())
    options_.output_directory = default_output_directory_.emplace().path();
  static const Regex alphanumeric("[A-Za-z0-9]+");
  const std::string stem = Join(alphanumeric.FindAll(case_name), "-").substr(0, 60);
  for (int suffix = 1;; ++suffix) {
    fs::path directory = ResolvePath(fs::canonical(options_.output_directory),
                                     std::format("{}-{}", stem.empty() ? "case" : stem, suffix));
    if (!fs::exists(fs::symlink_status(directory)) && fs::create_directory(directory)) return directory;
  }
}

// Confirms the difference on the exported files themselves. Leaves no directory behind if that fails.
std::optional<Reproducer> DifferenceSearch::ExportReproducer(const DifferenceGroup& group,
                                                             const MutableInput& input,
                                                             const BatchOptions& trial_options) {
  const fs::path directory = CreateReproducerDirectory(input.origin->name);
  try {
    auto [test, fields] = converter_.ExportCase(input, directory);
    // The exported suite has no probe cases, and both runners are known to have these capabilities.
    std::erase_if(test.requirements,
                  [&](const std::string& requirement) { return batch_runner_.HasProbe(requirement); });
    const auto is_reproducible = [&] {
      return MatchesGroup(group, *input.origin, RunOnGroupRunners(group, test, trial_options));
    };
    for (const std::string& path : test.input.files) {
      if (IsWithin(path, directory)) PruneDirectory(path, is_reproducible);
    }
    Reproducer reproducer{.directory = directory,
                          .releases = {releases_[group.runners[0]], releases_[group.runners[1]]},
                          .run = RunOnGroupRunners(group, test, MakeConfirmationOptions(group)),
                          .fields = fields,
                          .data_fields = input.data_fields};
    if (MatchesGroup(group, *input.origin, reproducer.run)) {
      reproducer.has_secret_input = HasSecretInput(reproducer);
      if (reproducer.has_secret_input) {
        fs::remove_all(std::exchange(reproducer.directory, {}));
        return reproducer;
      }
      WriteReproducer(reproducer, config_);
      if (default_output_directory_) default_output_directory_->Keep();
      return reproducer;
    }
  } catch (const Error&) {
    fs::remove_all(directory);
    throw;
  }
  fs::remove_all(directory);
  return std::nullopt;
}

// If the case reads a file that no field names, the difference occurs only in the original suite's directory.
std::optional<Reproducer> DifferenceSearch::ConfirmInput(const DifferenceGroup& group,
                                                         const MutableInput& input,
                                                         const BatchOptions& trial_options) {
  if (auto reproducer = ExportReproducer(group, input, trial_options)) return reproducer;
  return ReproduceDifference(group, input, MakeConfirmationOptions(group)).transform([&](RunResult run) {
    return Reproducer{.run = std::move(run), .fields = input.fields};
  });
}

std::optional<ConfirmedDifference> DifferenceSearch::ConfirmGroup(const DifferenceGroup& group,
                                                                  Deadline shrink_deadline) {
  for (const Variant& example : group.examples) {
    const Deadline start = Deadline::clock::now();
    if (!ReproduceDifference(group, example.input, MakeConfirmationOptions(group))) continue;
    const auto round_duration = std::chrono::ceil<std::chrono::milliseconds>(Deadline::clock::now() - start);
    // A reduced input may never terminate, and must not use up the time of the other reductions.
    const BatchOptions trial_options{
        .max_timeout = std::max<std::chrono::milliseconds>(2 * round_duration, std::chrono::seconds(1))};
    BatchOptions shrink_options = trial_options;
    // Reserves the time for the second confirmation round.
    shrink_options.deadline =
        std::min<Deadline>(shrink_deadline, confirmation_deadline_ - 2 * round_duration);

    Variant shrunk = example;
    const auto is_reproducible = [&](const MutableInput& candidate) {
      return ReproduceDifference(group, candidate, shrink_options).has_value();
    };
    ShrinkInput(shrunk.input, is_reproducible, shrink_options.deadline);
    const bool is_minimal = Deadline::clock::now() < shrink_options.deadline;
    if (auto reproducer = ConfirmInput(group, shrunk.input, trial_options))
      return {{std::move(*reproducer), shrunk, is_minimal, group.variant_count, group.case_ids}};
    if (auto reproducer = ConfirmInput(group, example.input, trial_options))
      return {{std::move(*reproducer), example, false, group.variant_count, group.case_ids}};
  }
  return std::nullopt;
}

void DifferenceSearch::ConfirmGroups(Deadline shrink_deadline) {
  if (groups_.empty()) return;
  confirmation_deadline_ = std::max(shrink_deadline, Deadline::clock::now()) + kConfirmationGracePeriod;
  // Confirming a timeout can take all of the remaining time.
  std::ranges::stable_sort(groups_, {}, &DifferenceGroup::has_timeout);
  log::ProgressScope progress("confirming and shrinking " + FormatCount(groups_.size(), "difference"));
  for (size_t i = 0; i < groups_.size(); ++i) {
    progress.Update(std::format("({} done)", i));
    // Each group gets a fraction of the remaining time, so that a slow one cannot starve the others.
    const auto divisor = static_cast<int64_t>(std::min<size_t>(groups_.size() - i, 3));
    const Deadline now = Deadline::clock::now();
    try {
      if (auto confirmed = ConfirmGroup(groups_[i], now + (shrink_deadline - now) / divisor))
        confirmed_differences_.push_back(std::move(*confirmed));
    } catch (const ConfirmationDeadlineError&) {
      groups_[i].is_undecided = true;
    }
  }
}

}  // namespace lockstep
