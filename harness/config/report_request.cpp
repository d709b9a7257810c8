#include "harness/config/report_request.h"

#include "base/text/text.h"

namespace lockstep {

ReportRequest ReportRequest::Parse(const std::string& text) {
  const auto [kind, file] = SplitOnce(text, '=');
  return {ToLower(kind), std::string(file)};
}

}  // namespace lockstep
