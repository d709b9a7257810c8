#include "harness/analysis/support/support_report.h"

#include <array>
#include <format>
#include <ranges>
#include <utility>

#include "base/text/text.h"
#include "base/text/unicode.h"
#include "harness/analysis/formatting.h"
#include "harness/report/markup.h"

namespace lockstep {
namespace {

struct IssueSection {
  const char* json_key;
  const char* heading;
  std::vector<SupportIssue> SupportResult::* issues;
};

constexpr std::array<IssueSection, 6> kIssueSections = {{
    {"accepts", "ACCEPTED inputs that must be rejected", &SupportResult::false_accepts},
    {"missing_requirements", "Missing requirements", &SupportResult::missing_requirements},
    {"wrong", "Incorrect results that no newer version fixes", &SupportResult::incorrect_results},
    {"unproven", "Cases with no correct result on any version", &SupportResult::unproven_cases},
    {"unneeded_requirements", "Unneeded requirements", &SupportResult::unneeded_requirements},
    {"unknown", "Unknown, because lockstep cannot pass the input to the version",
     &SupportResult::inexpressible_cases},
}};

const char* GetSupportLevel(const PolicySupport& support) {
  // Indexed by SupportCell::Kind.
  constexpr std::array kLevels = {"yes", "unknown", "no", "unsafe"};
  return kLevels.at(std::to_underlying(support.worst_kind));
}

std::string AbbreviateCaseNames(const std::vector<std::string>& names) {
  const std::string first = EscapeMarkdown(TruncateToWidth(names.front(), 80));
  return names.size() == 1 ? first : std::format("{} and {} more", first, names.size() - 1);
}

std::string FormatCasesColumn(const PolicySupport& support, size_t case_count, const RunnerResult& runner) {
  if (runner.incompatible) return "not run: failed the self-test";
  if (!runner.missing.empty()) return "not run: missing";
  if (support.inexpressible_cases.size() == case_count) return "not run: lockstep cannot pass the input";
  if (support.worst_kind == SupportCell::Kind::kUnknown && support.correct_count == 0) return "not judged";
  std::string text = std::format("{} of {} correct", support.correct_count, case_count);
  if (!support.false_accepts.empty()) text += "; **accepts** " + AbbreviateCaseNames(support.false_accepts);
  if (!support.incorrect_cases.empty())
    text += "; incorrect on " + AbbreviateCaseNames(support.incorrect_cases);
  if (!support.inexpressible_cases.empty())
    text += "; unknown on " + AbbreviateCaseNames(support.inexpressible_cases);
  return text;
}

auto ListRunnersNewestFirst(const SupportResult& result) {
  return std::views::iota(size_t{0}, result.runners.size()) | std::views::reverse;
}

// Adjacent versions with equal results share a row. Each is named, because a range such as "v1 to v3" would
// include versions that did not run.
std::string FormatPolicyTable(const PolicyTable& table, const SupportResult& result) {
  const auto format_cases = [&](size_t runner) {
    return FormatCasesColumn(table.versions[runner], table.case_count, result.runners[runner]);
  };
  const auto is_same_row = [&](size_t a, size_t b) {
    return table.versions[a] == table.versions[b] && format_cases(a) == format_cases(b);
  };
  std::string text = std::format("### {}\n\n", EscapeMarkdown(table.policy)) +
                     FormatMarkdownTableHeader({EscapeMarkdown(result.engine), "supported", "cases"});
  for (const auto runners : ListRunnersNewestFirst(result) | std::views::chunk_by(is_same_row)) {
    std::vector<std::string> labels;
    for (const size_t runner : runners) labels.push_back(EscapeMarkdown(result.runner_labels[runner]));
    text += std::format("| {} | {} | {} |\n", Join(labels, ", "),
                        GetSupportLevel(table.versions[runners.front()]), format_cases(runners.front()));
  }
  return text + "\n";
}

Value PolicyTableToJson(const PolicyTable& table, const SupportResult& result) {
  Value::List versions;
  for (const size_t runner : ListRunnersNewestFirst(result)) {
    const PolicySupport& support = table.versions[runner];
    versions.emplace_back(Value::Map{{"runner", result.runners[runner].name},
                                     {"supported", GetSupportLevel(support)},
                                     {"right", static_cast<int64_t>(support.correct_count)},
                                     {"accepted", support.false_accepts},
                                     {"wrong", support.incorrect_cases},
                                     {"unknown", support.inexpressible_cases}});
  }
  return Value::Map{{"policy", table.policy}, {"versions", std::move(versions)}};
}

}  // namespace

std::string FormatMarkdown(const SupportResult& result) {
  std::string text;
  for (const PolicyTable& table : result.tables) text += FormatPolicyTable(table, result);
  return text;
}

std::string FormatText(const SupportResult& result) {
  if (result.is_unaffected) return "no case is affected by the changes\n";
  std::string text = FormatMarkdown(result);
  for (const IssueSection& section : kIssueSections) {
    std::vector<std::string> items;
    for (const SupportIssue& issue : result.*section.issues)
      items.push_back(std::format("{} on {}: {}", issue.subject, Join(issue.versions, ", "),
                                  Trim(Indent(issue.detail, "    "))));
    text += FormatSection(section.heading, items);
  }
  text += std::format("{} on {}\n", FormatCount(result.case_count, "case"),
                      FormatCount(result.runners.size(), "version"));
  if (!result.has_failures && !result.has_judged_cells)
    text += "nothing ran: no case was found, or none could be judged\n";
  return text + FormatMissingRunners(result.runners);
}

Value::Map FormatJson(const SupportResult& result) {
  Value::List policies;
  for (const PolicyTable& table : result.tables) policies.push_back(PolicyTableToJson(table, result));
  Value::Map json = {{"policies", std::move(policies)}};
  for (const IssueSection& section : kIssueSections) {
    Value::List items;
    for (const SupportIssue& issue : result.*section.issues)
      items.emplace_back(
          Value::Map{{"subject", issue.subject}, {"versions", issue.versions}, {"detail", issue.detail}});
    json.emplace_back(section.json_key, std::move(items));
  }
  json.emplace_back("runners", RunnersToJson(result.runners));
  return json;
}

int GetExitCode(const SupportResult& result) {
  if (IsRequiredRunnerMissing(result.runners)) return kExitMissingRunner;
  if (result.has_failures) return kExitFailed;
  return result.has_judged_cells || result.is_unaffected ? kExitOk : kExitNothingRan;
}

}  // namespace lockstep
