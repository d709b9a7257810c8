#include "harness/analysis/support/support.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "base/data/version.h"
#include "base/text/text.h"
#include "harness/report/summary.h"

namespace lockstep {
namespace {

std::string FormatVersionLabel(const RunResult& run, size_t runner) {
  const std::string& version = run.runners[runner].info.version;
  const auto has_version = [&](const RunnerResult& other) { return other.info.version == version; };
  const bool is_unambiguous = !version.empty() && !run.runners[runner].is_head && !run.IsGuest(runner) &&
                              std::ranges::count_if(run.runners, has_version) == 1;
  return is_unambiguous ? version : FormatRunnerLabel(run.runners[runner]);
}

std::string FormatIssueDetail(const SupportCell& cell) {
  std::vector<std::string> lines = {cell.summary};
  AppendUnique(lines, TruncateMiddle(cell.reason, 400));
  if (!cell.skip_reason.empty())
    lines.push_back(std::format("`lockstep run` skips this case ({}), but users of this version are affected",
                                cell.skip_reason));
  if (cell.is_known_difference) lines.emplace_back("it is a known difference");
  return Join(lines, "\n");
}

class SupportAnalyzer {
 public:
  explicit SupportAnalyzer(const SupportMatrix& matrix)
      : matrix_(matrix),
        runner_count_(matrix.run.runners.size()),
        result_{.engine = matrix.run.engine,
                .runners = matrix.run.runners,
                .case_count = matrix.rows.size(),
                .is_unaffected = matrix.is_unaffected} {}

  SupportResult Run() && {
    for (size_t runner = 0; runner < runner_count_; ++runner)
      result_.runner_labels.push_back(FormatVersionLabel(matrix_.run, runner));
    for (const auto& [policy, rows] : matrix_.rows_by_policy) {
      PolicyTable& table = result_.tables.emplace_back(policy, rows.size());
      for (size_t runner = 0; runner < runner_count_; ++runner)
        table.versions.push_back(SummarizeCells(rows, runner));
      AddUnneededRequirements(table, rows);
    }
    for (const SupportMatrix::Row& row : matrix_.rows) AddCaseIssues(row);
    return std::move(result_);
  }

 private:
  using enum SupportCell::Kind;

  PolicySupport SummarizeCells(const std::vector<size_t>& rows, size_t runner) {
    PolicySupport support;
    for (const size_t index : rows) {
      const SupportMatrix::Row& row = matrix_.rows[index];
      const SupportCell::Kind kind = row.cells[runner].kind;
      result_.has_judged_cells |= kind != kUnknown;
      support.worst_kind = std::max(support.worst_kind, kind);
      if (kind == kCorrect) ++support.correct_count;
      if (kind == kFalseAccept) support.false_accepts.push_back(row.test->name);
      if (row.cells[runner].is_inexpressible) support.inexpressible_cases.push_back(row.test->name);
      if (kind == kIncorrect) support.incorrect_cases.push_back(row.test->name);
    }
    return support;
  }

  // Merges issues that differ only in their runner. Issues with the same subject are adjacent in `issues`.
  void AddIssue(std::vector<SupportIssue>& issues, const std::string& subject, size_t runner,
                const std::string& detail) const {
    auto match = issues.rbegin();
    while (match != issues.rend() && match->subject == subject && match->detail != detail) ++match;
    const bool is_new = match == issues.rend() || match->subject != subject;
    SupportIssue& issue = is_new ? issues.emplace_back(SupportIssue{subject, {}, detail}) : *match;
    issue.versions.push_back(result_.runner_labels[runner]);
  }

  // If a runner skips all cases of a policy, the requirement may belong to the policy. One case can then be
  // correct by coincidence, so the requirement is reported only if all of them are.
  void AddUnneededRequirements(const PolicyTable& table, const std::vector<size_t>& rows) {
    const SupportMatrix::Row& first_row = matrix_.rows[rows.front()];
    const bool is_suite_file = first_row.test->where.file.ends_with("/" + table.policy);
    std::vector<bool> skips_policy(runner_count_);
    for (size_t runner = 0; runner < runner_count_; ++runner) {
      const auto is_skipped = [&](size_t row) {
        return !matrix_.rows[row].cells[runner].skip_reason.empty();
      };
      skips_policy[runner] = !is_suite_file && std::ranges::all_of(rows, is_skipped);
      if (skips_policy[runner] && table.versions[runner].worst_kind == kCorrect)
        AddIssue(result_.unneeded_requirements, table.policy, runner,
                 first_row.cells[runner].skip_reason + ", but every result is correct");
    }
    for (const size_t row : rows) {
      if (!visited_rows_.insert(row).second) continue;
      for (size_t runner = 0; runner < runner_count_; ++runner) {
        const SupportCell& cell = matrix_.rows[row].cells[runner];
        if (!skips_policy[runner] && !cell.skip_reason.empty() && cell.kind == kCorrect)
          AddIssue(result_.unneeded_requirements, matrix_.rows[row].test->id(), runner,
                   cell.skip_reason + ", but the result is correct");
      }
    }
  }

  // Returns a fix that restricts `row` to the newest consecutive versions on which it is correct. Returns an
  // empty string if the newest version that was judged is incorrect.
  std::string SuggestRequirement(const SupportMatrix::Row& row) const {
    std::string fix;
    for (const size_t runner : std::views::iota(size_t{0}, runner_count_) | std::views::reverse) {
      if (matrix_.run.IsGuest(runner) || row.cells[runner].kind == kUnknown) continue;
      if (row.cells[runner].kind != kCorrect) break;
      const std::string& version = matrix_.run.runners[runner].info.version;
      fix = Version::Parse(version) && row.test->where.file.ends_with(".ptests.yaml")
                ? std::format("fix: add requires: [\">={}\"]", version)
                : "fix: add a requirement that excludes these versions, or add a known difference";
    }
    return fix;
  }

  static bool IsUnexpectedlyIncorrect(const SupportCell& cell) {
    return cell.kind == kIncorrect && !cell.is_known_difference && cell.skip_reason.empty();
  }

  static bool IsFailure(const SupportCell& cell) {
    return cell.kind == kFalseAccept || cell.has_no_majority || IsUnexpectedlyIncorrect(cell);
  }

  void AddCaseIssues(const SupportMatrix::Row& row) {
    const bool is_unproven = std::ranges::none_of(row.cells, IsFailure) &&
                             std::ranges::none_of(row.cells, &SupportCell::is_inexpressible) &&
                             !std::ranges::contains(row.cells, kCorrect, &SupportCell::kind);
    const std::string id = row.test->id();
    const std::string fix = SuggestRequirement(row);
    for (size_t runner = 0; runner < runner_count_; ++runner) {
      const SupportCell& cell = row.cells[runner];
      const std::string detail = FormatIssueDetail(cell);
      result_.has_failures |= IsFailure(cell) && !cell.is_known_difference;
      if (cell.is_inexpressible) {
        AddIssue(result_.inexpressible_cases, id, runner, detail);
      } else if (cell.kind == kFalseAccept) {
        AddIssue(result_.false_accepts, id, runner, detail);
      } else if (IsUnexpectedlyIncorrect(cell) && !fix.empty() && !matrix_.run.IsGuest(runner)) {
        AddIssue(result_.missing_requirements, id, runner, std::format("{}\n{}", detail, fix));
      } else if (IsFailure(cell)) {
        AddIssue(result_.incorrect_results, id, runner, detail);
      } else if (is_unproven && !cell.summary.empty() && !cell.is_known_difference) {
        AddIssue(result_.unproven_cases, id, runner, detail);
      }
    }
  }

  const SupportMatrix& matrix_;
  size_t runner_count_;
  // A case with several policies belongs to several tables, but is reported once.
  std::set<size_t> visited_rows_;
  SupportResult result_;
};

}  // namespace

SupportResult AnalyzeSupport(const SupportMatrix& matrix) { return SupportAnalyzer(matrix).Run(); }

}  // namespace lockstep
