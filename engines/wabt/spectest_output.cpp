#include "engines/wabt/spectest_output.h"

#include <algorithm>
#include <format>
#include <utility>

#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep::wasm {
namespace {

bool IsPassMessage(std::string_view message) {
  const auto [type, rest] = SplitOnce(message, ' ');
  return type.starts_with("assert_") && rest.starts_with("passed");
}

// spectest-interp counts a call of a missing export as passed if the call has no expected result.
bool IsPossiblyCountedAsPassed(const StepFailures::value_type& failure) {
  return failure.second.starts_with("unknown invoke ") && !failure.second.contains("\n");
}

bool IsModuleFailure(const StepFailures::value_type& failure) {
  return IsModuleReadFailure(failure.second) || failure.second.starts_with("error instantiating module") ||
         failure.second.starts_with("IR Validator thinks module is invalid");
}

}  // namespace

bool IsModuleReadFailure(std::string_view reason) { return reason.starts_with("error reading module"); }

StepFailures ParseSpectestOutput(std::string_view output, CommandCounts counts) {
  const std::vector<std::string> lines = Split(Trim(output), '\n');
  if (lines.empty() || !lines.back().ends_with(" tests passed."))
    throw Error("the engine's output has no summary line");
  const auto [passed_text, total_text] = SplitOnce(SplitOnce(lines.back(), ' ').first, '/');
  const int64_t total = ParseInteger(total_text).value_or(-1);
  // Releases before 1.0.29 do not count modules.
  const bool counts_modules = std::cmp_equal(total, counts.total);
  if (!counts_modules && std::cmp_not_equal(total, counts.total - counts.modules))
    throw Error(std::format("the engine ran {} of {}", total_text, FormatCount(counts.total, "command")));

  StepFailures failures;
  for (const std::string& line : lines) {
    const auto [source, rest] = SplitOnce(line, ':');
    const auto [number, message] = SplitOnce(rest, ':');
    const auto step = ParseInteger(number);
    if (source != "step" || !step || IsPassMessage(Trim(message))) continue;
    std::string& reason = failures[*step];
    reason.append(reason.empty() ? "" : "\n").append(Trim(message));
  }
  const int64_t failed_count = total - ParseInteger(passed_text).value_or(-1);
  const int64_t listed_count =
      std::ssize(failures) - (counts_modules ? 0 : std::ranges::count_if(failures, IsModuleFailure));
  if (failed_count > listed_count ||
      failed_count < listed_count - std::ranges::count_if(failures, IsPossiblyCountedAsPassed))
    throw Error(std::format("the engine's summary has {} failed, but its output lists {}", failed_count,
                            listed_count));
  return failures;
}

}  // namespace lockstep::wasm
