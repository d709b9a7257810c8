#include "runners/volatility.h"

#include <algorithm>
#include <format>

#include "base/io/files.h"
#include "base/try_invoke.h"
#include "suites/directory_walk.h"

namespace lockstep {

bool VolatilityChecker::IsVolatile(const Input& input) {
  if (!profile_.volatile_fields) return true;
  for (const auto& [field, pattern] : *profile_.volatile_fields) {
    const auto is_file_volatile = [&](const fs::path& file) { return IsFileVolatile(field, file, pattern); };
    const auto is_text_volatile = [&](const std::string& text) {
      if (!std::ranges::contains(input.files, text))
        return TryInvoke([&] { return pattern.Matches(text); }).value_or(true);
      return std::ranges::any_of(ListFilesAtPath(text, Symlinks::kFollow), is_file_volatile);
    };
    const Value& value = input.fields[field];
    if (std::ranges::any_of(value.As<Value::List>() ? value.texts() : std::vector{value.text()},
                            is_text_volatile))
      return true;
  }
  return false;
}

bool VolatilityChecker::IsFileVolatile(const std::string& field, const std::string& file,
                                       const Regex& pattern) {
  const std::string key = std::format("{} {} {}", field, file, GetFileFingerprint(file));
  return file_results_.GetOrProbe(
      key, [&] { return TryInvoke([&] { return pattern.Matches(ReadFile(file)); }).value_or(true); });
}

}  // namespace lockstep
