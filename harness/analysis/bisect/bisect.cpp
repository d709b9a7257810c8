#include "harness/analysis/bisect/bisect.h"

#include <format>
#include <ranges>

#include "base/log/log.h"
#include "base/process/interrupt.h"
#include "base/text/unicode.h"
#include "base/try_invoke.h"
#include "harness/analysis/batch_runner.h"
#include "harness/analysis/cases.h"
#include "harness/analysis/releases.h"
#include "harness/judge/differences.h"
#include "harness/plan/case_loading.h"
#include "harness/report/summary.h"
#include "model/comparison.h"
#include "model/outcome_format.h"

namespace lockstep {
namespace {

// If `head` is the only selected runner, it is compared with all releases.
std::vector<VersionedRunner> SelectReleasesToBisect(const RunnerProvider& provider) {
  std::vector<RunnerSpec> specs;
  if (provider.config().runner_origin == RunnerOrigin::kFlagOrVariable)
    specs = provider.config().options.runners;
  if (specs.empty() || (specs.size() == 1 && provider.MakeRunners(specs).front().runner->is_head()))
    specs.emplace_back(">=0");
  std::vector<VersionedRunner> releases = ResolveRunnersByVersion(provider, specs);
  if (releases.size() < 2)
    throw Error(std::format("bisect requires at least 2 versions, but found {}", releases.size()),
                "pass a range or several versions to --runner, or omit it to search all releases");
  return releases;
}

class Bisector {
 public:
  Bisector(const RunnerProvider& provider, const std::string& case_query, const std::string& checkout)
      : provider_(provider),
        cases_(RemoveRequirements(FindCaseWithDependencies(LoadCases(provider), case_query))),
        releases_(SelectReleasesToBisect(provider)) {
    if (!checkout.empty()) checkout_ = ResolvePath(".", checkout);
    for (const VersionedRunner& release : releases_) {
      if (checkout_.empty()) checkout_ = release.resolved.checkout;
    }
    if (checkout_.empty()) return;
    MakeCheckoutRunner(checkout_);  // Throws before any download if the engine cannot be built from source.
    clone_.emplace(checkout_);
  }

  BisectResult Run() && {
    const Bisection bisection(releases_.size(), [&](size_t index) {
      return EvaluateRunner(releases_[index].name(), releases_[index].planned);
    });
    result_.test = cases_.back();
    result_.release_count = releases_.size();
    result_.samples = bisection.samples() | std::views::values | std::ranges::to<std::vector>();
    for (const BisectRange& range : bisection.changes())
      result_.changes.push_back(AnalyzeChange(bisection, range));
    if (const auto& endpoints = bisection.endpoints()) {
      const auto [oldest, newest] = *endpoints;
      result_.endpoints = {releases_[oldest].name(), releases_[newest].name()};
      result_.covers_all_releases = oldest == 0 && newest + 1 == releases_.size();
      if (!bisection.changes().empty() &&
          CompareOutcomes(bisection.GetOutcome(oldest),
                          bisection.GetOutcome(bisection.changes().front().first),
                          Strictness::kResult) != Equality::kEqual)
        result_.unrelated_failure = bisection.samples().at(oldest);
    }
    return std::move(result_);
  }

 private:
  PlannedRunner MakeCheckoutRunner(const fs::path& directory) const {
    return provider_.MakeRunners({"head@" + directory.string()}).front();
  }

  // Runs the case twice, because one flaky outcome would misdirect the search.
  BisectSample EvaluateRunner(const std::string& name, PlannedRunner planned) {
    planned.required = false;
    BatchRunner batch_runner(provider_.config(), {});
    const RunResult run = batch_runner.RunCases(cases_, {planned}, {.repeat = 2});
    if (const auto error = batch_runner.GetPrepareError(*planned.runner)) {
      if (error->cause == PrepareError::Cause::kDigestMismatch) result_.digest_mismatches.push_back(name);
      return {name, std::unexpected(
                        std::format("{}: {}", GetUnavailableLabel(run.runners.front()), error->message))};
    }
    for (const CaseResult& step : run.cases) {
      if (IsInexpressible(*step.test, step.cells.front())) {
        return {name, std::unexpected(
                          std::format("unknown: lockstep cannot pass the input of {} to this version: {}",
                                      step.test->id(), GetCellReason(step.cells.front())))};
      }
    }
    const Cell& cell = run.cases.back().cells.front();
    if (cell.status == Status::kFlaky || !cell.outcome()) return {name, std::unexpected(cell.note)};
    log::Info("{}: {}", name, TruncateToWidth(FormatResult(*cell.outcome()), 60));
    return {name, *cell.outcome()};
  }

  ReleaseChange AnalyzeChange(const Bisection& bisection, const BisectRange& range) {
    const Outcome& old_outcome = bisection.GetOutcome(range.first);
    const Outcome& new_outcome = bisection.GetOutcome(range.last);
    const std::vector<std::string> rejecting_verdicts =
        GetRejectingVerdicts(cases_.back(), provider_.config().profile().schema.rejecting_verdicts);
    ReleaseChange change{
        .samples = bisection.GetSamples(range),
        .kind = ClassifyDifference(old_outcome, new_outcome, rejecting_verdicts).value_or(Difference{}).kind};
    if (!clone_) return change;

    const TemporaryClone& clone = *clone_;
    const CommitSearch search(clone, [&](const Commit& commit) {
      return EvaluateRunner(commit.title, MakeCheckoutRunner(clone.CheckOutCommit(commit)));
    });
    // The release range is reported even if the commit search fails.
    change.commits = TryInvoke([&] {
      return search.FindChanges(GetGitRef(range.first), GetGitRef(range.last), old_outcome, new_outcome);
    });
    ThrowIfInterrupted();
    return change;
  }

  std::string GetGitRef(size_t index) const {
    const RunnerFactory::ResolvedRunner& release = releases_[index].resolved;
    if (release.checkout == checkout_) return "HEAD";
    if (release.ref.empty())
      throw Error(std::format("runner {} does not correspond to a tag or commit of {}", release.name,
                              FormatDisplayPath(checkout_)));
    return release.ref;
  }

  const RunnerProvider& provider_;
  // The case to bisect is last, after its dependencies.
  std::vector<Case> cases_;
  std::vector<VersionedRunner> releases_;
  fs::path checkout_;
  std::optional<TemporaryClone> clone_;
  BisectResult result_;
};

}  // namespace

BisectResult BisectCase(const RunnerProvider& provider, const std::string& case_query,
                        const std::string& checkout) {
  return Bisector(provider, case_query, checkout).Run();
}

}  // namespace lockstep
