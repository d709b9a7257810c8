#include "base/text/duration.h"

#include <charconv>
#include <cmath>
#include <format>
#include <map>

#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {

std::chrono::milliseconds ParseDuration(std::string_view text) {
  static const std::map<std::string_view, double> units = {
      {"ms", 1}, {"", 1e3}, {"s", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 36e5}, {"d", 864e5}};
  constexpr double kTenYears = 3650 * 864e5;
  const std::string compact = ToLower(ReplaceAll(text, " ", ""));
  double total = 0;
  for (std::string_view rest = compact; !rest.empty();) {
    double amount = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), amount, std::chars_format::fixed);
    rest.remove_prefix(end - rest.begin());
    const auto unit = units.find(rest.substr(0, rest.find_first_of("0123456789.")));
    if (error != std::errc() || unit == units.end()) {
      total = 0;
      break;
    }
    total += amount * unit->second;
    rest.remove_prefix(unit->first.size());
  }
  if (!std::isfinite(total) || total <= 0 || total > kTenYears) {
    throw Error(std::format("\"{}\" is not a valid duration", text), "write it like 30s, 500ms or 2m");
  }
  return std::chrono::milliseconds(std::llround(std::ceil(total)));
}

std::string FormatDuration(std::chrono::duration<double> duration) {
  const double seconds = duration.count();
  if (seconds < 1) return std::format("{:.0f} ms", seconds * 1000);
  if (seconds < 120) return std::format("{:.1f} s", seconds);
  const auto rounded_seconds = std::llround(seconds);
  return std::format("{} min {} s", rounded_seconds / 60, rounded_seconds % 60);
}

}  // namespace lockstep
