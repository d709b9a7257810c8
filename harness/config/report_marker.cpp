#include "harness/config/report_marker.h"

#include "base/io/files.h"
#include "base/text/regex.h"

namespace lockstep {

bool HasReportMarker(const fs::path& file) {
  static const Regex marker(
      R"(\A(?:)"
      // The JSON of a run, and of an analysis.
      R"(\{\s*"schema":\s*\d+,\s*"complete":\s*\w+,\s*"exit_code":\s*\d+,\s*"signal":\s*\d+,\s*"lockstep":|)"
      R"re(\{\s*"schema":\s*\d+,\s*"command":\s*"(?:bisect|support|audit|explore|shrink)",\s*"exit_code":|)re"
      // JUnit and HTML.
      R"(<\?xml[^>]*>\s*<testsuites name="lockstep" tests="\d+" failures="\d+" errors="\d+" skipped="\d+" time=|)"
      R"(<!DOCTYPE html>(?:\s*<(?:html|head|meta)\b[^>]*>)*\s*<title>lockstep: (?:PASSED|FAILED|INTERRUPTED)</title>|)"
      // The Markdown of a run.
      R"(## lockstep: (?:PASSED|FAILED|INTERRUPTED)\s+\d+ cases? on \d+ runners?: ))");
  const std::string prefix = ReadFilePrefix(file, 1024);
  return prefix.starts_with(kMarkdownMarker) || prefix.starts_with(kAnnotationsMarker) ||
         marker.Matches(prefix);
}

}  // namespace lockstep
