#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lockstep/value.h"

/// Escaping for reports. No result contains "##[", which GitHub Actions interprets as a workflow command
/// anywhere in a log.
namespace lockstep {

/// Escapes `text`, which may contain any bytes, for an XML or HTML element or attribute.
std::string EscapeMarkup(std::string_view text);

/// Escapes `text` for a Markdown line or table cell, so that it produces no markup, link, mention or emoji.
std::string EscapeMarkdown(std::string_view text);

/// Returns the header and delimiter rows of a Markdown table. `titles` must already be escaped.
std::string FormatMarkdownTableHeader(const std::vector<std::string>& titles);

/// Returns `value` as JSON, with "##[" written as an escape sequence.
std::string ToLogSafeJson(const Value& value);

/// Redacts the strings of the JSON `report` of an analysis. Keys and enumerations are preserved.
void RedactAnalysisJson(Value::Map& report);

/// Returns `file` relative to GITHUB_WORKSPACE, or else to the root of its git repository or to the working
/// directory. CI systems resolve the paths in a report from there.
std::string FormatRepositoryPath(const std::string& file);

}  // namespace lockstep
