#include "base/text/text.h"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>

#include <boost/algorithm/string/join.hpp>

#include "base/text/redactor.h"

namespace lockstep {
namespace {

std::string ShiftLetters(std::string_view text, char from, char to) {
  std::string result(text);
  for (char& c : result) {
    if (c >= from && c < from + 26) c = static_cast<char>(c - from + to);
  }
  return result;
}

}  // namespace

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string ToLower(std::string_view text) { return ShiftLetters(text, 'A', 'a'); }

std::string ToUpper(std::string_view text) { return ShiftLetters(text, 'a', 'A'); }

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> candidates) {
  return std::ranges::contains(candidates, text);
}

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t offset = text.find(from); offset != std::string_view::npos; offset = text.find(from)) {
    result.append(text.substr(0, offset)).append(to);
    text.remove_prefix(offset + from.size());
  }
  return result.append(text);
}

std::string Join(const std::vector<std::string>& strings, std::string_view separator) {
  return boost::algorithm::join(strings, separator);
}

void AppendUnique(std::vector<std::string>& strings, std::string_view text) {
  if (!text.empty() && !std::ranges::contains(strings, text)) strings.emplace_back(text);
}

std::vector<std::string> Split(std::string_view text, char separator) {
  return text | std::views::split(separator) | std::ranges::to<std::vector<std::string>>();
}

std::pair<std::string_view, std::string_view> SplitOnce(std::string_view text, char separator) {
  const size_t offset = text.find(separator);
  if (offset == std::string_view::npos) return {text, {}};
  return {text.substr(0, offset), text.substr(offset + 1)};
}

std::optional<int64_t> ParseInteger(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

std::string FormatCount(size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

size_t ComputeEditDistance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const size_t substitution_cost = a[i - 1] == b[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + substitution_cost});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

std::optional<std::string> SuggestClosestName(std::string_view name,
                                              const std::vector<std::string>& candidates) {
  const std::string lowercase_name = ToLower(name.substr(0, 200));
  const std::string* nearest = nullptr;
  size_t min_distance =
      std::max<size_t>(2, lowercase_name.size() / 3 + 1) + (lowercase_name.size() > 4 ? 1 : 0);
  for (const std::string& candidate : candidates) {
    if (const size_t distance = ComputeEditDistance(lowercase_name, ToLower(candidate));
        distance < min_distance) {
      min_distance = distance;
      nearest = &candidate;
    }
  }
  if (!nearest) return std::nullopt;
  return std::format("did you mean \"{}\"?", *nearest);
}

std::string FormatSuggestion(std::string_view name, const std::vector<std::string>& candidates) {
  if (const auto suggestion = SuggestClosestName(name, candidates)) return *suggestion;
  return candidates.empty() ? "remove it" : "use one of: " + Join(candidates, ", ");
}

bool MatchesGlob(const std::string& pattern, const std::string& text) {
  // Brackets and backslashes occur in case names, so they are matched literally.
  std::string escaped;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const bool is_escape = pattern[i] == '\\' && (pattern[i + 1] == '*' || pattern[i + 1] == '?');
    if (pattern[i] == '[' || (pattern[i] == '\\' && !is_escape)) escaped += '\\';
    escaped += pattern[i];
  }
  return fnmatch(escaped.c_str(), text.c_str(), 0) == 0;
}

std::string QuoteArgument(std::string_view argument) {
  constexpr std::string_view kSafeCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (!argument.empty() && argument.find_first_not_of(kSafeCharacters) == std::string_view::npos)
    return std::string(argument);
  return "'" + ReplaceAll(argument, "'", "'\\''") + "'";
}

std::string TruncateMiddle(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  const auto find_code_point_start = [&](size_t offset) {
    while (offset > 0 && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80U) --offset;
    return offset;
  };
  const size_t head = find_code_point_start(max_bytes / 2);
  const size_t tail = find_code_point_start(text.size() - max_bytes / 2);
  const Redactor& redactor = GetRedactor();
  return std::format("{} [... {} bytes omitted ...] {}", redactor.RedactRange(text, 0, head), tail - head,
                     redactor.RedactRange(text, tail, text.size()));
}

std::string Indent(std::string_view text, std::string_view prefix) {
  return std::string(prefix) + ReplaceAll(text, "\n", "\n" + std::string(prefix));
}

}  // namespace lockstep
