#include "harness/analysis/explore/explore_report.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "base/data/json.h"
#include "base/io/files.h"
#include "base/text/duration.h"
#include "base/text/text.h"
#include "harness/analysis/formatting.h"
#include "harness/judge/differences.h"
#include "harness/report/summary.h"
#include "model/redaction.h"

namespace lockstep {
namespace {

// Returns a line for each input field and each modified document.
std::vector<std::string> FormatInputLines(const ConfirmedDifference& confirmed) {
  std::vector<std::string> lines;
  for (const auto& [name, value] : confirmed.reproducer.fields.map())
    lines.push_back(std::format("{}: {}", name, TruncateMiddle(ToFlowYaml(value), 300)));
  for (const auto& [file, document] : confirmed.variant.input.documents) {
    if (!document.is_modified) continue;
    const std::string& key = document.mutable_key;
    lines.push_back(std::format(
        "{} {}: {}", fs::path(file).filename().native(), key.empty() ? "content" : key,
        TruncateMiddle(FormatValue(key.empty() ? *document.content : (*document.content)[key]), 300)));
  }
  return lines;
}

std::string FormatReproducerLocation(const Reproducer& reproducer) {
  if (!reproducer.directory.empty()) return "written to " + FormatDisplayPath(reproducer.directory);
  if (reproducer.has_secret_input) return "no reproducer written: the input contains a secret";
  return "no reproducer written: the difference occurs only in the suite's directory, so the "
         "case probably reads a hidden file or a file that no field names";
}

std::string FormatConfirmedDifferences(const std::vector<ConfirmedDifference>& differences) {
  std::string text;
  for (const ConfirmedDifference& confirmed : differences) {
    const Reproducer& reproducer = confirmed.reproducer;
    const RunResult& run = reproducer.run;
    std::vector<std::string> lines = FormatInputLines(confirmed);
    for (size_t runner = 0; runner < 2; ++runner)
      lines.push_back(std::format("{} returns {}", FormatRunnerLabel(run.runners[runner]),
                                  FormatOutcomeWithReason(reproducer.outcome(runner))));
    if (!confirmed.variant.mutation.empty())
      lines.push_back(std::format("seen in {} of {}", FormatCount(confirmed.variant_count, "variant"),
                                  TruncateMiddle(Join(confirmed.case_ids, ", "), 200)));
    if (!confirmed.is_minimal) lines.emplace_back("not fully shrunk");
    lines.push_back(FormatReproducerLocation(reproducer));
    text += std::format("{}\n{}\n\n", FormatDifference(run.cases.front().differences.front(), run),
                        Indent(Join(lines, "\n"), "  "));
  }
  return text;
}

// Returns a line for each of `candidates`, or with `only_undecided` for each undecided one.
std::vector<std::string> FormatCandidates(const std::vector<ExploreResult::Candidate>& candidates,
                                          bool only_undecided) {
  std::vector<std::string> lines;
  for (const ExploreResult::Candidate& candidate : candidates) {
    if (only_undecided && !candidate.is_undecided) continue;
    lines.push_back(std::format("{} -> {}: {}{}{}", candidate.older_runner, candidate.newer_runner,
                                candidate.case_id,
                                candidate.mutation.empty() ? "" : " with " + candidate.mutation,
                                candidate.has_timeout ? " (a runner timed out)" : ""));
  }
  return lines;
}

// `result` is an ExploreResult or a ShrinkResult, here and in the next three functions.
std::vector<std::string> FormatUndecidedCandidates(const auto& result) {
  return FormatCandidates(result.candidates, /*only_undecided=*/true);
}

bool HasUndecidedCandidate(const auto& result) {
  return std::ranges::any_of(result.candidates, &ExploreResult::Candidate::is_undecided);
}

int64_t CountNondeterministicCandidates(const auto& result) {
  return std::ranges::count(result.candidates, false, &ExploreResult::Candidate::is_undecided) -
         std::ssize(result.differences);
}

std::string FormatUnconfirmedCandidates(const auto& result) {
  const auto count = static_cast<size_t>(CountNondeterministicCandidates(result));
  return FormatSection("Differences not confirmed in time; increase --budget or decrease --timeout",
                       FormatUndecidedCandidates(result)) +
         (count == 0 ? "" : std::format("ignored {}\n", FormatCount(count, "nondeterministic difference")));
}

Value ConfirmedDifferenceToJson(const ConfirmedDifference& confirmed) {
  const Reproducer& reproducer = confirmed.reproducer;
  const RunResult& run = reproducer.run;
  Value input = reproducer.fields;
  RedactValue(input);
  return Value::Map{{"kind", std::string(ToString(run.cases.front().differences.front().kind))},
                    {"input", std::move(input)},
                    {"minimal", confirmed.is_minimal},
                    {"folder", reproducer.directory.native()},
                    {"from", confirmed.variant.input.origin->id()},
                    {"change", confirmed.variant.mutation},
                    {"count", static_cast<int64_t>(confirmed.variant_count)},
                    {"cases", confirmed.case_ids},
                    {"older", NamedOutcomeToJson(run.runners[0].name, reproducer.outcome(0))},
                    {"newer", NamedOutcomeToJson(run.runners[1].name, reproducer.outcome(1))}};
}

Value ConfirmedDifferencesToJson(const std::vector<ConfirmedDifference>& differences) {
  return differences | std::views::transform(ConfirmedDifferenceToJson) | std::ranges::to<Value::List>();
}

std::vector<std::string> FormatCrashingVariants(const ExploreResult& result) {
  std::vector<std::string> lines;
  for (const auto& [case_id, mutation, reason] : result.crashing_variants)
    lines.push_back(std::format("{} with {}: {}", case_id, mutation, reason));
  return lines;
}

std::string FormatRepeatHint(const ExploreResult& result) {
  // Without --budget, the unfinished cases would be mutated too, which changes the variants.
  if (result.variant_count == 0 || !result.unfinished_cases.empty()) return "";
  return std::format("; to repeat: --seed {} --variants {}", result.seed, result.variant_count);
}

bool HasNoComparison(const ExploreResult& result) {
  return result.differences.empty() && !HasUndecidedCandidate(result) && result.compared_variant_count == 0;
}

std::string FormatDifferenceCount(const ExploreResult& result) {
  if (!result.differences.empty()) return FormatCount(result.differences.size(), "difference");
  return HasUndecidedCandidate(result) ? "no confirmed difference" : "no difference";
}

}  // namespace

std::string FormatText(const ExploreResult& result) {
  if (result.is_unaffected) return "no case is affected by the changes\n";
  std::string text =
      FormatSection("Cases that already differ; use `lockstep shrink`", result.differing_cases);
  text += FormatSection("Cases that timed out or did not finish within --budget", result.unfinished_cases);
  if (result.excluded_case_count > 0)
    text += std::format("excluded {} with no data to mutate, or no deterministic outcome on two runners\n\n",
                        FormatCount(result.excluded_case_count, "case"));
  text += FormatConfirmedDifferences(result.differences);
  if (result.signal != 0) {
    return text +
           FormatSection("Differences before the interrupt, possibly unconfirmed",
                         FormatCandidates(result.candidates, /*only_undecided=*/false)) +
           std::format("INTERRUPTED{}\n", FormatRepeatHint(result));
  }
  text += FormatUnconfirmedCandidates(result);

  std::vector<std::string> engine_errors;
  for (const auto& [case_id, reason] : result.persistent_engine_errors)
    engine_errors.push_back(std::format("{}: {}", case_id, reason));
  text += FormatSection("Cases with an engine error in every variant on every runner", engine_errors);
  text += FormatSection("Variants with a crash, a timeout or unreadable output on every runner",
                        FormatCrashingVariants(result));
  if (result.unfinished_variant_count > 0)
    text += std::format("{} did not finish within --budget\n",
                        FormatCount(result.unfinished_variant_count, "variant"));
  text += std::format("{} in {} of {} on {} ({}){}\n", FormatDifferenceCount(result),
                      FormatCount(result.variant_count, "variant"),
                      FormatCount(result.mutated_case_count, "case"),
                      FormatCount(CountAvailableRunners(result.runners), "runner"),
                      FormatDuration(result.search_duration), FormatRepeatHint(result));
  const bool is_budget_exhausted = result.unfinished_variant_count > 0 || !result.unfinished_cases.empty();
  if (HasNoComparison(result) && is_budget_exhausted) text += "nothing was compared: increase --budget\n";
  if (HasNoComparison(result) && !is_budget_exhausted)
    text +=
        "nothing was compared: explore requires a case with JSON or YAML data and the same result on two "
        "runners\n";
  return text + FormatMissingRunners(result.runners);
}

Value::Map FormatJson(const ExploreResult& result) {
  if (result.signal != 0)
    return {{"differ_already", result.differing_cases},
            {"leads", FormatCandidates(result.candidates, /*only_undecided=*/false)}};
  return {
      {"seed", int64_t{result.seed}},
      {"cases", static_cast<int64_t>(result.mutated_case_count)},
      {"variants", static_cast<int64_t>(result.variant_count)},
      {"compared", static_cast<int64_t>(result.compared_variant_count)},
      {"differ_already", result.differing_cases},
      {"differences", ConfirmedDifferencesToJson(result.differences)},
      {"unconfirmed", CountNondeterministicCandidates(result)},
      {"undecided", FormatUndecidedCandidates(result)},
      {"unfinished_cases", result.unfinished_cases},
      {"unfinished_variants", static_cast<int64_t>(result.unfinished_variant_count)},
      {"always_refused", result.persistent_engine_errors | std::views::keys | std::ranges::to<Value::List>()},
      {"breaks_every_runner", FormatCrashingVariants(result)},
      {"runners", RunnersToJson(result.runners)}};
}

int GetExitCode(const ExploreResult& result) {
  if (result.signal != 0) return 128 + result.signal;
  if (IsRequiredRunnerMissing(result.runners)) return kExitMissingRunner;
  if (result.is_unaffected) return kExitOk;
  if (HasNoComparison(result))
    return CountAvailableRunners(result.runners) >= 2 ? kExitNothingRan : kExitMissingRunner;
  return result.differences.empty() && !HasUndecidedCandidate(result) ? kExitOk : kExitFailed;
}

std::string FormatText(const ShrinkResult& result) {
  std::string text = FormatConfirmedDifferences(result.differences) + FormatUnconfirmedCandidates(result);
  if (result.differences.empty() && !HasUndecidedCandidate(result)) {
    const CaseResult& row = result.run.cases.front();
    text += std::format("{} {}\n", result.case_id,
                        result.is_compared
                            ? "has no deterministic difference, so there is nothing to shrink"
                            : "did not run on enough runners, so it is unknown whether it has a difference");
    for (const Cell& cell : row.cells) {
      text += Indent(std::format("{}: {}", FormatRunnerLabel(result.run.runners[cell.runner]),
                                 cell.outcome() ? FormatOutcomeWithReason(*cell.outcome()) : cell.note),
                     "  ") +
              "\n";
    }
    if (result.candidates.empty() && !row.differences.empty())
      text += "only the reasons differ: add --reasons to shrink that difference\n";
  }
  return text + FormatMissingRunners(result.run.runners);
}

Value::Map FormatJson(const ShrinkResult& result) {
  return {{"differences", ConfirmedDifferencesToJson(result.differences)},
          {"unconfirmed", CountNondeterministicCandidates(result)},
          {"undecided", FormatUndecidedCandidates(result)},
          {"compared", result.is_compared},
          {"runners", RunnersToJson(result.run.runners)}};
}

int GetExitCode(const ShrinkResult& result) {
  if (IsRequiredRunnerMissing(result.run.runners)) return kExitMissingRunner;
  if (!result.differences.empty()) return kExitOk;
  return CountAvailableRunners(result.run.runners) >= 2 ? kExitFailed : kExitMissingRunner;
}

}  // namespace lockstep
