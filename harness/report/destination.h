#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/config/report_marker.h"
#include "harness/config/report_request.h"

/// Validates and writes the files that --report names.
namespace lockstep {

/// Receives the text of a report in chunks.
using Sink = std::function<void(std::string_view)>;

/// Returns whether the report is appended to its destination instead of replacing it. That is so for stdout,
/// a device, a pipe and GITHUB_STEP_SUMMARY.
bool IsStreamRequest(const ReportRequest& request);

/// Throws Error if the report would replace anything but an empty file or a file with lockstep's marker.
/// Follows symlinks.
void ValidateReplaceable(const ReportRequest& request);

/// Throws Error if one of `requests` has a kind that is not in `kinds`, or a file that is not writable, is
/// requested twice, or fails ValidateReplaceable.
void ValidateReportRequests(const ReportRequests& requests, const std::vector<std::string>& kinds);

/// Returns whether one of `requests` needs exclusive use of stdout. GitHub annotations do not.
bool HasStdoutReport(const ReportRequests& requests);

/// Writes the text that `render` produces to the file of `request`, atomically, or to stdout. Throws Error if
/// writing fails.
void WriteReport(const ReportRequest& request, const std::function<void(const Sink&)>& render);

}  // namespace lockstep
