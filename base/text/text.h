#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// Returns `text` without leading and trailing spaces, tabs and line breaks.
std::string_view Trim(std::string_view text);

/// Convert only ASCII letters, regardless of the locale.
std::string ToLower(std::string_view text);
std::string ToUpper(std::string_view text);

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> candidates);
std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to);
std::string Join(const std::vector<std::string>& strings, std::string_view separator);

/// Appends `text` to `strings` unless it is empty or already present.
void AppendUnique(std::vector<std::string>& strings, std::string_view text);

/// Splits `text` at every `separator`. Returns an empty list for an empty `text`.
std::vector<std::string> Split(std::string_view text, char separator);

/// Returns the text before and after the first `separator`, or `text` and an empty view if there is none.
std::pair<std::string_view, std::string_view> SplitOnce(std::string_view text, char separator);

/// Parses all of `text` as a decimal integer. Returns std::nullopt if it is invalid or out of range.
std::optional<int64_t> ParseInteger(std::string_view text);

/// Returns `count` and the singular or plural of `noun`: "1 case", "2 cases".
std::string FormatCount(size_t count, std::string_view noun);

/// Returns the number of insertions, deletions, substitutions and adjacent transpositions that turn `a` into
/// `b`.
size_t ComputeEditDistance(std::string_view a, std::string_view b);

/// Returns `did you mean "x"?` for the candidate nearest to `name`, or std::nullopt if none is similar.
std::optional<std::string> SuggestClosestName(std::string_view name,
                                              const std::vector<std::string>& candidates);

/// Like SuggestClosestName, but lists all `candidates` if none is similar.
std::string FormatSuggestion(std::string_view name, const std::vector<std::string>& candidates);

/// Returns whether `text` matches `pattern`, in which * matches any string and ? any one character.
/// A backslash escapes * and ?.
bool MatchesGlob(const std::string& pattern, const std::string& text);

/// Returns `argument` as one POSIX shell token, quoted only if necessary.
std::string QuoteArgument(std::string_view argument);

/// If `text` is longer than `max_bytes`, replaces its middle with a count of the omitted bytes. Never splits
/// a UTF-8 sequence. Truncated text is also redacted, because a partial secret could not be found later.
std::string TruncateMiddle(std::string_view text, size_t max_bytes);

/// Returns `text` with `prefix` before every line.
std::string Indent(std::string_view text, std::string_view prefix);

}  // namespace lockstep
