#pragma once

#include <string>

#include "harness/analysis/support/support.h"

namespace lockstep {

/// Returns one table for each policy, with the newest version first.
std::string FormatMarkdown(const SupportResult& result);

/// Returns the Markdown tables, followed by the issues and the totals.
std::string FormatText(const SupportResult& result);

Value::Map FormatJson(const SupportResult& result);
int GetExitCode(const SupportResult& result);

}  // namespace lockstep
