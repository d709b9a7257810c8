#include "harness/config/shard.h"

#include <algorithm>
#include <format>
#include <map>

#include "base/io/digest.h"
#include "base/text/text.h"

namespace lockstep {

Shard Shard::Parse(const std::string& text) {
  if (text.empty()) return {};
  const auto [index_text, count_text] = SplitOnce(text, '/');
  const int64_t index = ParseInteger(index_text).value_or(0);
  const int64_t count = ParseInteger(count_text).value_or(0);
  if (index < 1 || index > count)
    throw Error(std::format("invalid shard \"{}\"", text), "write i/n, with i from 1 to n");
  return {static_cast<size_t>(index), static_cast<size_t>(count)};
}

std::string Shard::Format() const { return std::format("{}/{}", index, count); }

std::vector<bool> Shard::ComputeMembership(const std::vector<Case>& cases) const {
  std::vector<bool> membership(cases.size(), true);
  if (count == 1) return membership;
  // A disjoint-set forest over the indexes of `cases`. The root of a group is its first case.
  std::vector<size_t> parents(cases.size());
  const auto find_root = [&](size_t node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  const auto merge_groups = [&](size_t first, size_t second) {
    const auto [low, high] = std::minmax({find_root(first), find_root(second)});
    parents[high] = low;
  };
  std::map<std::pair<std::string_view, std::string_view>, size_t> earlier_cases;
  std::map<std::pair<std::string_view, std::string_view>, size_t> first_job_steps;
  for (size_t i = 0; i < cases.size(); ++i) {
    const Case& test = cases[i];
    parents[i] = i;
    if (const auto entry = earlier_cases.find({test.suite, test.prerequisite}); entry != earlier_cases.end())
      merge_groups(entry->second, i);
    if (!test.job.empty())
      merge_groups(first_job_steps.try_emplace({test.suite, test.job}, i).first->second, i);
    earlier_cases[{test.suite, test.name}] = i;
  }
  for (size_t i = 0; i < cases.size(); ++i) {
    const Case& root = cases[find_root(i)];
    const std::string hash = ComputeShortHash(root.suite + "/" + (root.job.empty() ? root.name : root.job));
    membership[i] = std::stoull(hash, nullptr, 16) % count == index - 1;
  }
  return membership;
}

}  // namespace lockstep
