#pragma once

#include <string>

#include "harness/testing/programs.h"

/// Parses the cells of each output format, keyed by "CASE RUNNER". Names must not need escaping.
namespace lockstep::test {

/// Return the status of each cell in `text`. Markdown omits the rows that are entirely ok, and annotations
/// contain only the failing cells.
Statuses ParseConsoleCells(const std::string& text);
Statuses ParseMarkdownCells(const std::string& text);
Statuses ParseAnnotationCells(const std::string& text);
Statuses ParseHtmlCells(const std::string& text);

/// Return "failed", "skipped" or "passed" for each cell in `text`.
Statuses ParseJUnitCells(const std::string& text);
Statuses ParseGoogleTestXmlCells(const std::string& text);

}  // namespace lockstep::test
