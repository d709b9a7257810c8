#pragma once

#include <string>

#include "lockstep/result.h"

namespace lockstep {

/// Returns `run` as GitHub Flavored Markdown: the conclusion, a matrix of the rows that are not entirely ok,
/// and each failure. The least severe rows are omitted, and counted, to stay within approximately
/// `max_bytes`.
std::string FormatMarkdown(const RunResult& run, size_t max_bytes);

}  // namespace lockstep
