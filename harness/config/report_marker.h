#pragma once

#include <filesystem>
#include <string_view>

namespace lockstep {

/// The first line of a report file whose format has no other marker: an analysis in Markdown, and
/// annotations.
inline constexpr std::string_view kMarkdownMarker = "<!-- lockstep report -->\n";
inline constexpr std::string_view kAnnotationsMarker = "::debug::lockstep report\n";

/// Returns whether `file` starts with the marker of any kind of lockstep report. Returns false if it is
/// unreadable.
bool HasReportMarker(const std::filesystem::path& file);

}  // namespace lockstep
