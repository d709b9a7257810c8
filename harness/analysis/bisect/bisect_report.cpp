#include "harness/analysis/bisect/bisect_report.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <span>

#include "base/text/text.h"
#include "harness/analysis/formatting.h"

namespace lockstep {
namespace {

std::string FormatSample(const BisectSample& sample, std::string_view label = "") {
  const std::string details = sample.outcome ? FormatOutcomeWithReason(*sample.outcome)
                                             : Indent(TruncateMiddle(sample.outcome.error(), 600), "    ");
  return Indent(std::format("{}{}: {}", sample.version_name, label, Trim(details)), "  ") + "\n";
}

// Returns the samples strictly between the bounds of a change.
std::span<const BisectSample> GetSkippedSamples(std::span<const BisectSample> samples) {
  return samples.subspan(1, samples.size() - 2);
}

std::string FormatChangeSamples(const std::vector<BisectSample>& samples) {
  std::string text = FormatSample(samples.front());
  for (const BisectSample& sample : GetSkippedSamples(samples)) text += FormatSample(sample, " (skipped)");
  return text + FormatSample(samples.back());
}

std::string FormatCandidateCommits(const std::vector<Commit>& candidate_commits) {
  if (candidate_commits.size() == 1)
    return std::format("the commit is {}\n", candidate_commits.front().title);
  std::string text = std::format("the commit is one of these {}:\n", candidate_commits.size());
  for (const Commit& commit : candidate_commits) text += std::format("    {}\n", commit.title);
  return text;
}

std::string FormatReleaseChange(const ReleaseChange& change, const Case& test) {
  std::string text = std::format("{} changes between {} and {}: {}\n{}", test.id(),
                                 change.samples.front().version_name, change.samples.back().version_name,
                                 ToString(change.kind), FormatChangeSamples(change.samples));
  if (!change.commits) return text;
  if (!*change.commits) return text + std::format("the commit search failed: {}\n", change.commits->error());
  for (const CommitChange& commit_change : **change.commits)
    text +=
        FormatCandidateCommits(commit_change.candidate_commits) + FormatChangeSamples(commit_change.samples);
  return text;
}

std::string FormatUnchangedOutcome(const BisectResult& result) {
  std::string text =
      std::format("{} has an outcome on fewer than two versions, so it is unknown whether it changes\n",
                  result.test.id());
  if (result.endpoints) {
    text = std::format("{} has the same outcome on {} and {}, {}\n", result.test.id(),
                       result.endpoints->first, result.endpoints->second,
                       result.covers_all_releases ? "so there is nothing to bisect"
                                                  : "and no outcome on the versions outside that range");
  }
  for (const BisectSample& sample : result.samples) text += FormatSample(sample);
  return text;
}

Value SampleToJson(const BisectSample& sample) {
  if (sample.outcome) return NamedOutcomeToJson(sample.version_name, *sample.outcome);
  return Value::Map{{"error", sample.outcome.error()}, {"name", sample.version_name}};
}

Value SamplesToJson(std::span<const BisectSample> samples) {
  return samples | std::views::transform(SampleToJson) | std::ranges::to<Value::List>();
}

Value ChangeSamplesToJson(const std::vector<BisectSample>& samples) {
  return Value::Map{{"after", SampleToJson(samples.front())},
                    {"by", SampleToJson(samples.back())},
                    {"between", SamplesToJson(GetSkippedSamples(samples))}};
}

Value CommitChangeToJson(const CommitChange& change) {
  Value json = ChangeSamplesToJson(change.samples);
  json.Set("suspects",
           change.candidate_commits | std::views::transform(&Commit::id) | std::ranges::to<Value::List>());
  return json;
}

Value ReleaseChangeToJson(const ReleaseChange& change) {
  Value json = ChangeSamplesToJson(change.samples);
  json.Set("kind", std::string(ToString(change.kind)));
  if (!change.commits) return json;
  const auto commit_changes = change.commits->value_or(std::vector<CommitChange>{});
  json.Set("commits",
           commit_changes | std::views::transform(CommitChangeToJson) | std::ranges::to<Value::List>());
  if (!*change.commits) json.Set("error", change.commits->error());
  return json;
}

}  // namespace

std::string FormatText(const BisectResult& result) {
  std::string text = result.changes.empty() ? FormatUnchangedOutcome(result) : "";
  for (const ReleaseChange& change : result.changes) text += FormatReleaseChange(change, result.test) + "\n";
  if (result.unrelated_failure)
    text += "the oldest version fails for an unrelated reason:\n" + FormatSample(*result.unrelated_failure) +
            "\n";
  return text + FormatSection("Releases with a digest mismatch", result.digest_mismatches) +
         std::format("tested {} of {}\n", result.samples.size(),
                     FormatCount(result.release_count, "version"));
}

Value::Map FormatJson(const BisectResult& result) {
  return {{"suite", result.test.suite},
          {"case", result.test.name},
          {"changes",
           result.changes | std::views::transform(ReleaseChangeToJson) | std::ranges::to<Value::List>()},
          {"covers_all_versions", result.covers_all_releases},
          {"tried", SamplesToJson(result.samples)}};
}

int GetExitCode(const BisectResult& result) {
  if (!result.digest_mismatches.empty()) return kExitMissingRunner;
  if (result.changes.empty()) return result.covers_all_releases ? kExitFailed : kExitMissingRunner;
  const bool has_failed_search = std::ranges::any_of(
      result.changes, [](const ReleaseChange& change) { return change.commits && !*change.commits; });
  return has_failed_search ? kExitFailed : kExitOk;
}

}  // namespace lockstep
