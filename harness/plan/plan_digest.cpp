#include "harness/plan/plan_digest.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/process/git.h"
#include "base/try_invoke.h"
#include "harness/config/report_marker.h"
#include "harness/plan/own_output.h"
#include "model/outcome_format.h"
#include "suites/directory_walk.h"

namespace lockstep {
namespace {

bool HasJsonReport(const Config& config) {
  return std::ranges::contains(config.reports, "json", &ReportRequest::kind);
}

// Returns the digest of the file at `path`, or the names and digests of the files in that directory.
std::string ListContentDigests(const Config& config, const fs::path& path) {
  std::string text;
  for (const fs::path& file : ListFilesAtPath(path, Symlinks::kFollow)) {
    // The report of another shard is recognized by its marker.
    if (file != path && (IsLockstepOutputPath(config, file) || HasReportMarker(file))) continue;
    text += file.lexically_relative(path).native() + '\0';
    if (IsFile(file)) text += TryInvoke([&] { return ComputeFileSha256(file); }).value_or("");
  }
  return text + '\n';
}

std::string ComputeCheckoutDigest(const Config& config, const fs::path& checkout) {
  std::string text = RunGit(checkout, {"ls-files", "-z", "--stage"});
  for (const std::string& name : ListGitRecords(checkout, {"diff", "-z", "--name-only"})) {
    const fs::path file = checkout / name;
    if (!IsLockstepOutputPath(config, file) && !HasReportMarker(file))
      text += name + ListContentDigests(config, file);
  }
  return ComputeShortHash(text);
}

}  // namespace

std::string ComputePlanDigest(const Config& config, const std::vector<CaseResult>& rows) {
  std::string text;
  for (const CaseResult& row : rows) {
    const Case& test = *row.test;
    text.append(test.id()).append("\n").append(FormatResult(test.expect)).append("\n");
    text.append(test.expect.reason).append("\n");
  }
  if (!HasJsonReport(config)) return ComputeShortHash(text);

  std::set<std::string_view> hashed_paths;
  const auto add_path = [&](const std::string& path) {
    if (!path.empty() && hashed_paths.insert(path).second && !IsLockstepOutputPath(config, path))
      text += ListContentDigests(config, path);
  };
  const std::string config_file = config.config_file();
  add_path(config_file);
  add_path(config.profile().file);
  std::ranges::for_each(config.profile().referenced_files, add_path);
  for (const CaseResult& row : rows) {
    add_path(row.test->where.file);
    std::ranges::for_each(row.test->input.files, add_path);
  }
  return ComputeShortHash(text);
}

std::map<std::string, std::string> ComputeSourceDigests(const Config& config) {
  std::map<std::string, std::string> digests;
  if (!HasJsonReport(config)) return digests;
  for (const ParsedRunnerSpec& spec : config.runner_specs) {
    std::string text;
    for (const fs::path& file : spec.ListFiles()) text += ListContentDigests(config, file);
    if (!text.empty()) digests["files of runner " + spec.GetRunnerName()] = ComputeShortHash(text);
  }
  // A run does not require git, so the digest is omitted if git fails.
  if (const auto checkout = FindGitCheckout(config.root)) {
    if (auto digest = TryInvoke([&] { return ComputeCheckoutDigest(config, *checkout); }))
      digests["files tracked by git"] = *std::move(digest);
  }
  return digests;
}

}  // namespace lockstep
