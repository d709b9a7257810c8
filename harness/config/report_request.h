#pragma once

#include <string>
#include <vector>

namespace lockstep {

/// A parsed "KIND=FILE" argument of --report.
struct ReportRequest {
  /// Splits `text` at its first "=". Never throws: the report writer validates the kind and the file.
  static ReportRequest Parse(const std::string& text);

  bool is_stdout() const { return file.empty() || file == "-" || file == "/dev/stdout"; }

  auto operator<=>(const ReportRequest&) const = default;

  /// In lower case.
  std::string kind;
  std::string file;
};

using ReportRequests = std::vector<ReportRequest>;

}  // namespace lockstep
