#include "lockstep/error.h"

#include <format>

#include "base/io/files.h"

namespace lockstep {
namespace {

std::string FormatDiagnostics(const std::vector<Fault>& diagnostics) {
  std::string text;
  for (const Fault& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + Describe(diagnostic);
  return text;
}

}  // namespace

std::string Describe(const Location& location) {
  const std::string file = FormatDisplayPath(location.file);
  return location.line > 0 ? std::format("{}:{}", file, location.line) : file;
}

std::string Describe(const Fault& diagnostic) {
  std::string text = diagnostic.where.file.empty() ? diagnostic.message
                                                   : Describe(diagnostic.where) + ": " + diagnostic.message;
  if (!diagnostic.fix.empty()) text += "\n  fix: " + diagnostic.fix;
  return text;
}

Error::Error(std::string message, std::string fix) : Error(Location{}, std::move(message), std::move(fix)) {}

Error::Error(Location location, std::string message, std::string fix)
    : Error(std::vector<Fault>{{std::move(location), std::move(message), std::move(fix)}}) {}

Error::Error(std::vector<Fault> diagnostics)
    : std::runtime_error(FormatDiagnostics(diagnostics)),
      faults_(std::make_shared<const std::vector<Fault>>(std::move(diagnostics))) {}

}  // namespace lockstep
