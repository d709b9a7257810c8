#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace lockstep {

/// Parses "30" (seconds), "500ms", "1.5s", "1m30s", "2h" or "7d". Throws Error unless `text` is a positive
/// duration of at most ten years.
std::chrono::milliseconds ParseDuration(std::string_view text);

/// Formats `duration` like "12 ms", "1.5 s" or "3 min 20 s".
std::string FormatDuration(std::chrono::duration<double> duration);

}  // namespace lockstep
