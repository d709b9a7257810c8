#include "harness/config/known_differences.h"

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <span>

#include "base/data/version.h"
#include "base/io/files.h"
#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "harness/config/glob_index.h"
#include "model/comparison.h"
#include "suites/expectation_parser.h"

namespace lockstep {

// The entries in file order, indexed by their `case` pattern and their `runner`.
class KnownDifferences::Index {
 public:
  struct Entry {
    // Returns whether this entry matches every version that `other` does.
    bool CoversVersions(const Entry& other) const {
      return !versions || (other.versions && versions->Covers(*other.versions));
    }

    std::string case_pattern;
    std::optional<VersionRange> versions;
    std::string runner_name;
    std::shared_ptr<const KnownDifference> difference;
    size_t pattern_id = 0;
  };

  // The result of comparing one entry with all cases.
  struct Usage {
    bool is_used = false;
    // Why the entry does not apply to a case that its pattern matches.
    std::string hint;
  };

  const std::vector<Entry>& entries() const { return entries_; }

  void AddEntry(Entry entry) {
    entry.pattern_id = patterns_.AddPattern(entry.case_pattern);
    groups_.resize(std::max(groups_.size(), entry.pattern_id + 1));
    groups_[entry.pattern_id][entry.runner_name].push_back(entries_.size());
    entries_.push_back(std::move(entry));
  }

  std::shared_ptr<const KnownDifference> FindDifference(const Case& test, const std::string& case_name,
                                                        const RunnerResult& runner, bool is_guest) const {
    const std::vector<size_t> pattern_ids = patterns_.FindMatches(case_name);
    const auto is_in_range = [&](const Entry& entry) {
      return !entry.versions || IsInRange(*entry.versions, runner.info.version);
    };
    size_t first = FindFirstEntry(test, pattern_ids, runner.name, entries_.size(), is_in_range);
    if (!is_guest) first = FindFirstEntry(test, pattern_ids, "", first, is_in_range);
    return first < entries_.size() ? entries_[first].difference : nullptr;
  }

  // Returns one element for each entry. `get_case_name` returns the text that patterns are matched against.
  std::vector<Usage> ComputeUsage(const std::vector<Case>& cases, const auto& get_case_name) const {
    std::vector<Usage> usage(entries_.size());
    // By pattern id, the entries that a later case may still use.
    std::vector<std::vector<size_t>> pending(groups_.size());
    for (size_t index = 0; index < entries_.size(); ++index)
      pending[entries_[index].pattern_id].push_back(index);
    for (const Case& test : cases) {
      const std::vector<size_t> pattern_ids = patterns_.FindMatches(get_case_name(test));
      for (const size_t pattern_id : pattern_ids) {
        std::erase_if(pending[pattern_id],
                      [&](size_t index) { return UpdateUsage(index, test, pattern_ids, usage[index]); });
      }
    }
    return usage;
  }

 private:
  bool CanApplyTo(const Entry& entry, const Case& test) const {
    return !patterns_.HasWildcard(entry.pattern_id) ||
           !DiffersAtMostInReason(test.expect, entry.difference->outcome);
  }

  // Returns the lowest index below `end` of an entry that has one of `pattern_ids` and `runner_name`, can
  // apply to `test` and satisfies `predicate`. Returns `end` if there is none.
  size_t FindFirstEntry(const Case& test, std::span<const size_t> pattern_ids, const std::string& runner_name,
                        size_t end, const auto& predicate) const {
    for (const size_t pattern_id : pattern_ids) {
      const auto group = groups_[pattern_id].find(runner_name);
      if (group == groups_[pattern_id].end()) continue;
      for (const size_t index : group->second) {
        if (index >= end) break;
        if (predicate(entries_[index]) && CanApplyTo(entries_[index], test)) end = index;
      }
    }
    return end;
  }

  // Updates `usage` for the entry at `index` and for `test`, which matches `pattern_ids`. Returns whether no
  // other case can change the result.
  bool UpdateUsage(size_t index, const Case& test, std::span<const size_t> pattern_ids, Usage& usage) const {
    ThrowIfInterrupted();
    const Entry& entry = entries_[index];
    if (!CanApplyTo(entry, test)) {
      usage.hint = std::format(
          "a `case` pattern with a wildcard does not apply to {}, because that case expects the entry's "
          "`outcome`: set `case` to the exact name",
          test.id());
      return false;
    }
    const size_t first = FindFirstEntry(test, pattern_ids, entry.runner_name, index,
                                        [&](const Entry& earlier) { return earlier.CoversVersions(entry); });
    usage.is_used = first == index;
    if (usage.is_used) return true;
    const Entry& shadowing_entry = entries_[first];
    usage.hint =
        std::format("this known difference is shadowed by the entry on line {}: remove it, or move it up",
                    shadowing_entry.difference->where.line);
    return shadowing_entry.pattern_id == entry.pattern_id &&
           CompareOutcomes(shadowing_entry.difference->outcome, entry.difference->outcome,
                           Strictness::kResult) == Equality::kEqual;
  }

  std::vector<Entry> entries_;
  GlobIndex patterns_;
  // Ascending indexes into `entries_`, by pattern id and then by runner name.
  std::vector<std::map<std::string, std::vector<size_t>>> groups_;
};

KnownDifferences::KnownDifferences(const YamlField& list, std::string root_prefix)
    : root_prefix_(std::move(root_prefix)) {
  Index index;
  for (const YamlField& item : list.GetItems()) {
    ThrowIfInterrupted();
    if (!item.ValidateKeys({"case", "versions", "runner", "outcome", "reason", "link"})) continue;
    if (!item["versions"] && !item["runner"]) {
      item.AddError(R"(this known difference has neither "versions" nor "runner")",
                    "add versions: \"<1.3.2\", or runner: NAME");
    }
    KnownDifference difference{
        .where = item.location(),
        .outcome = ParseExpectedOutcome(item.GetRequired("outcome", "FAIL, ERROR or {value: X}"))
                       .value_or(Outcome{}),
        .reason = item.GetRequired("reason", "why this is accepted").ReadString(),
        .link = item["link"].ReadString()};
    index.AddEntry({item.GetRequired("case", "SUITE/NAME").ReadString(),
                    item["versions"].ParseWith(VersionRange::Parse), item["runner"].ReadString(),
                    std::make_shared<KnownDifference>(std::move(difference))});
  }
  if (!index.entries().empty()) index_ = std::make_shared<const Index>(std::move(index));
}

std::string KnownDifferences::GetCaseName(const Case& test) const {
  return root_prefix_ == "." ? test.id() : root_prefix_ + "/" + test.id();
}

std::shared_ptr<const KnownDifference> KnownDifferences::Find(const Case& test, const RunResult& run,
                                                              size_t runner) const {
  if (!index_) return nullptr;
  return index_->FindDifference(test, GetCaseName(test), run.runners[runner], run.IsGuest(runner));
}

std::vector<Case> KnownDifferences::FindUnmatched(const std::vector<Case>& cases,
                                                  const std::vector<std::string>& runner_names) const {
  if (!index_) return {};
  const std::vector<Index::Usage> usage =
      index_->ComputeUsage(cases, [&](const Case& test) { return GetCaseName(test); });
  std::vector<Case> placeholders;
  for (size_t i = 0; i < usage.size(); ++i) {
    const Index::Entry& entry = index_->entries()[i];
    if (root_prefix_ != "." && !entry.case_pattern.starts_with(root_prefix_ + "/")) continue;
    const bool has_runner = entry.runner_name.empty() || runner_names.empty() ||
                            std::ranges::contains(runner_names, entry.runner_name);
    if (has_runner && usage[i].is_used) continue;
    const Location& location = entry.difference->where;
    placeholders.push_back(
        {.suite = fs::path(location.file).filename(),
         .name = std::format("known difference {} (line {})", entry.case_pattern, location.line),
         .where = location,
         .hint = has_runner ? usage[i].hint : ""});
  }
  return placeholders;
}

bool DiffersAtMostInReason(const Expectation& expectation, const Outcome& outcome) {
  switch (expectation.kind) {
    case Expectation::Kind::kVerdict:
      return outcome.kind == Outcome::Kind::kVerdict &&
             ToUpper(outcome.verdict) == ToUpper(expectation.verdict);
    case Expectation::Kind::kValues:
      return HasExpectedResult(expectation, outcome);
    case Expectation::Kind::kError:
      return outcome.kind == Outcome::Kind::kRefusal;
    case Expectation::Kind::kSame:
      break;
  }
  return false;
}

}  // namespace lockstep
