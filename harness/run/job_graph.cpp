#include "harness/run/job_graph.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep {
namespace {

// The key is a suite and the name of one of its cases or jobs.
using IndexByName = std::map<std::pair<std::string_view, std::string_view>, size_t>;

}  // namespace

JobGraph::JobGraph(const Plan& plan, const DurationHistory* durations)
    : runner_count_(plan.runners.size()), selected_cells_(plan.selected_cells) {
  const std::span rows(plan.rows.begin(), std::ranges::find_if(plan.rows, &CaseResult::unmatched));
  LinkPrerequisites(rows);
  GroupIntoJobs(rows);
  // With one slot, reordering gains nothing. --fail-fast should stop at the same case in every run.
  if (durations && !durations->empty() && plan.thread_count > 1 && !plan.fail_fast)
    SortJobsByDuration(rows, *durations);
  job_by_row_.resize(rows.size());
  for (size_t job = 0; job < jobs_.size(); ++job) {
    std::vector<size_t>& steps = jobs_[job];
    for (const size_t row : steps) job_by_row_[row] = job;
    while (!steps.empty() && !IsSelectedOnAnyRunner(steps.back())) steps.pop_back();
  }
}

std::optional<size_t> JobGraph::FindPrerequisite(size_t row) const {
  const auto found = prerequisite_by_row_.find(row);
  return found == prerequisite_by_row_.end() ? std::nullopt : std::optional(found->second);
}

bool JobGraph::IsSelectedOnAnyRunner(size_t row) const {
  for (size_t runner = 0; runner < runner_count_; ++runner) {
    if (IsSelected(row, runner)) return true;
  }
  return false;
}

size_t JobGraph::CountSelectedCaseCells() const {
  return std::ranges::count(
      std::views::take(selected_cells_, static_cast<ptrdiff_t>(case_count() * runner_count_)), true);
}

void JobGraph::LinkPrerequisites(std::span<const CaseResult> rows) {
  if (std::ranges::all_of(rows, [](const CaseResult& row) { return row.test->prerequisite.empty(); })) return;
  IndexByName earlier_rows;
  for (size_t row = 0; row < rows.size(); ++row) {
    const Case& test = *rows[row].test;
    if (const auto found = earlier_rows.find({test.suite, test.prerequisite}); found != earlier_rows.end()) {
      prerequisite_by_row_[row] = found->second;
    } else if (!test.prerequisite.empty()) {
      throw Error(test.where,
                  std::format(R"(prerequisite "{}" of case "{}" is not an earlier case of the suite)",
                              test.prerequisite, test.name));
    }
    earlier_rows[{test.suite, test.name}] = row;
  }
  for (const auto& [row, prerequisite] : std::views::reverse(prerequisite_by_row_)) {
    for (size_t runner = 0; runner < runner_count_; ++runner) {
      if (IsSelected(row, runner)) selected_cells_[prerequisite * runner_count_ + runner] = true;
    }
  }
}

void JobGraph::GroupIntoJobs(std::span<const CaseResult> rows) {
  IndexByName named_jobs;
  for (size_t row = 0; row < rows.size(); ++row) {
    const Case& test = *rows[row].test;
    const size_t job = test.job.empty()
                           ? jobs_.size()
                           : named_jobs.try_emplace({test.suite, test.job}, jobs_.size()).first->second;
    (job == jobs_.size() ? jobs_.emplace_back() : jobs_[job]).push_back(row);
  }
}

// Longest first, because a long job that starts last leaves the other cores idle.
void JobGraph::SortJobsByDuration(std::span<const CaseResult> rows, const DurationHistory& durations) {
  std::vector<double> seconds_by_first_row(rows.size());
  for (const std::vector<size_t>& steps : jobs_) {
    for (const size_t row : steps)
      seconds_by_first_row[steps.front()] += durations.GetSeconds(*rows[row].test);
  }
  std::ranges::stable_sort(jobs_, std::greater(), [&](const std::vector<size_t>& steps) {
    return seconds_by_first_row[steps.front()];
  });
}

}  // namespace lockstep
