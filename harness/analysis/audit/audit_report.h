#pragma once

#include <string>

#include "harness/analysis/audit/audit.h"

namespace lockstep {

std::string FormatText(const AuditResult& result);
Value::Map FormatJson(const AuditResult& result);

/// Returns kExitFailed only if the coverage is below `result.min_coverage`; findings do not affect it.
int GetExitCode(const AuditResult& result);

}  // namespace lockstep
