#include "harness/judge/merge.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <utility>

#include "base/diagnostics.h"
#include "base/log/log.h"
#include "base/text/text.h"
#include "harness/config/shard.h"
#include "harness/judge/judge.h"

namespace lockstep {
namespace {

constexpr const char* kPassEachReportFix = "pass the report of each job exactly once";

class ReportMerger {
 public:
  explicit ReportMerger(const PartialReport& first)
      : first_file_(first.file),
        merged_{.engine = first.run.engine,
                .rejecting = first.run.rejecting,
                .planned_cases = first.run.planned_cases,
                .plan_digest = first.run.plan_digest,
                .allow_flaky = first.run.allow_flaky,
                .started = first.run.started,
                .no_case_affected = first.run.no_case_affected} {}

  void AddReport(PartialReport report) {
    const Location location{report.file};
    RunResult& run = report.run;
    if (!run.complete)
      return diagnostics_.Add(
          Fault{location, "this report is incomplete because its run stopped early", "run that job again"});
    if (run.plan_digest != merged_.plan_digest || run.engine != merged_.engine) {
      return diagnostics_.Add(
          Fault{location, std::format("this report has different cases or input files than {}", first_file_),
                "run every job on the same commit, with the same selection"});
    }
    for (const auto& [description, digest] : run.source_digests) {
      if (merged_.source_digests.try_emplace(description, digest).first->second == digest) continue;
      diagnostics_.Add(Fault{location,
                             std::format("the {} differ from those of an earlier report", description),
                             "run every job on the same commit, with the same programs"});
    }
    merged_.no_case_affected &= run.no_case_affected;
    merged_.started = std::min(merged_.started, run.started);
    merged_.seconds = std::max(merged_.seconds, run.seconds);
    merged_.allow_flaky &= run.allow_flaky;
    std::vector<size_t> merged_runner_indexes;
    merged_runner_indexes.reserve(run.runners.size());
    for (const RunnerResult& runner : run.runners)
      merged_runner_indexes.push_back(AddRunner(runner, location));
    try {
      const Shard shard = Shard::Parse(run.shard);
      shard_indexes_by_count_[shard.count].insert(shard.index);
    } catch (const Error& error) {
      diagnostics_.Add(error, location);
    }

    size_t duplicate_count = 0;
    for (CaseResult& row : run.cases) {
      CaseResult& merged_row =
          rows_.try_emplace(row.index, CaseResult{row.test, row.index, row.unmatched}).first->second;
      merged_row.is_redacted |= row.is_redacted;
      if (!merged_row.cells.empty() && !row.cells.empty()) split_row_indexes_.insert(row.index);
      for (Difference& difference : row.differences) {
        difference.older = merged_runner_indexes.at(difference.older);
        difference.newer = merged_runner_indexes.at(difference.newer);
        merged_row.differences.push_back(std::move(difference));
      }
      for (Cell& cell : row.cells) {
        cell.runner = merged_runner_indexes[cell.runner];
        if (merged_row.CellOn(cell.runner)) {
          ++duplicate_count;
        } else {
          merged_row.cells.push_back(std::move(cell));
        }
      }
    }
    if (duplicate_count > 0)
      diagnostics_.Add(Fault{location,
                             std::format("an earlier report already contains {} of this report",
                                         FormatCount(duplicate_count, "cell")),
                             kPassEachReportFix});
  }

  RunResult Finish() && {
    diagnostics_.ThrowIfAny();
    ValidateCompleteness();
    const RunnerOrder runner_order = ComputeRunnerOrder(merged_);
    std::map<std::string, size_t> judged_row_indexes;
    for (auto& [index, row] : rows_) {
      // A runner that failed its self-test in one job is not trusted in any other.
      std::erase_if(row.cells, [&](const Cell& cell) { return merged_.runners[cell.runner].incompatible; });
      std::ranges::sort(row.cells, {}, &Cell::runner);
      const auto prerequisite = judged_row_indexes.find(row.test->suite + "/" + row.test->prerequisite);
      const CaseResult* prerequisite_row =
          prerequisite == judged_row_indexes.end() ? nullptr : &merged_.cases[prerequisite->second];
      if (row.is_redacted) {
        MergeRedactedRowDifferences(row, runner_order);
      } else {
        row.differences.clear();
        JudgeRow(row, merged_, runner_order, prerequisite_row);
      }
      judged_row_indexes[row.test->suite + "/" + row.test->name] = merged_.cases.size();
      merged_.cases.push_back(std::move(row));
    }
    return std::move(merged_);
  }

 private:
  // Redaction loses information, so the stored statuses and differences of `row` are retained. A status that
  // depends on the results of several jobs is an error.
  void MergeRedactedRowDifferences(CaseResult& row, const RunnerOrder& runner_order) const {
    std::vector<Difference> stored_differences = std::exchange(row.differences, {});
    if (split_row_indexes_.contains(row.index)) {
      constexpr const char* kNote =
          "cannot compare the results of different jobs, because they contain secrets";
      log::Warning("{}: {}", row.test->id(), kNote);
      if (NeedsEveryRunner(row, merged_)) {
        for (Cell& cell : row.cells) {
          cell.status = Status::kError;
          cell.note = kNote;
        }
      }
      stored_differences.append_range(FindDifferences(row, merged_, runner_order));
    }
    for (Difference& difference : stored_differences) {
      const auto has_same_runners = [&](const Difference& other) {
        return other.older == difference.older && other.newer == difference.newer;
      };
      if (row.CellOn(difference.older) && row.CellOn(difference.newer) &&
          std::ranges::none_of(row.differences, has_same_runners))
        row.differences.push_back(std::move(difference));
    }
    std::ranges::stable_sort(row.differences, {}, &Difference::kind);
  }

  // Returns the index of `runner` in the merged result. `runner.info` is empty if its job had no cell for it.
  size_t AddRunner(const RunnerResult& runner, const Location& location) {
    const auto existing = std::ranges::find(merged_.runners, runner.name, &RunnerResult::name);
    if (existing == merged_.runners.end()) {
      merged_.runners.push_back(runner);
      return merged_.runners.size() - 1;
    }
    const std::string& version = runner.info.version;
    if (!version.empty() && !existing->info.version.empty() && version != existing->info.version) {
      diagnostics_.Add(Fault{location,
                             std::format("runner {} is {} here, but {} in an earlier report", runner.name,
                                         version, existing->info.version),
                             "resolve the runners once, with `lockstep matrix` or a lock file"});
    }
    if (existing->info.version.empty() && existing->info.origin.empty()) existing->info = runner.info;
    if (!runner.missing.empty() && !existing->incompatible) existing->missing = runner.missing;
    existing->incompatible |= runner.incompatible;
    existing->required |= runner.required;
    return existing - merged_.runners.begin();
  }

  // Throws Error if a shard, or a cell of an available runner, is in no report.
  void ValidateCompleteness() const {
    for (const auto& [count, indexes] : shard_indexes_by_count_) {
      for (size_t index = 1; index <= count; ++index) {
        if (!indexes.contains(index))
          throw Error(std::format("shard {}/{} is missing", index, count), kPassEachReportFix);
      }
    }
    for (size_t runner = 0; runner < merged_.runners.size(); ++runner) {
      const size_t cell_count =
          std::ranges::count_if(rows_, [&](const auto& row) { return row.second.CellOn(runner) != nullptr; });
      if (cell_count == merged_.planned_cases || !merged_.runners[runner].missing.empty()) continue;
      throw Error(std::format("{} of the {} on runner {} are missing", merged_.planned_cases - cell_count,
                              FormatCount(merged_.planned_cases, "cell"), merged_.runners[runner].name),
                  kPassEachReportFix);
    }
  }

  std::string first_file_;
  RunResult merged_;
  // By CaseResult::index.
  std::map<size_t, CaseResult> rows_;
  // The rows whose cells are in more than one report.
  std::set<size_t> split_row_indexes_;
  std::map<size_t, std::set<size_t>> shard_indexes_by_count_;
  Diagnostics diagnostics_;
};

}  // namespace

RunResult MergeReports(std::vector<PartialReport> reports) {
  ReportMerger merger(reports.at(0));
  for (PartialReport& report : reports) merger.AddReport(std::move(report));
  return std::move(merger).Finish();
}

}  // namespace lockstep
