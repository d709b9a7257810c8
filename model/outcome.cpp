#include "lockstep/outcome.h"

#include <utility>

namespace lockstep {

Outcome Outcome::OfVerdict(std::string verdict, std::string reason) {
  return {.kind = Kind::kVerdict, .verdict = std::move(verdict), .reason = std::move(reason)};
}

Outcome Outcome::OfValue(Value value) {
  Value::List values;
  values.push_back(std::move(value));
  return OfValues(std::move(values));
}

Outcome Outcome::OfValues(Value::List values) { return {.kind = Kind::kValues, .values = std::move(values)}; }

Outcome Outcome::Refusal(std::string phase, std::string reason) {
  return {.kind = Kind::kRefusal, .phase = std::move(phase), .reason = std::move(reason)};
}

Outcome Outcome::Unsupported(std::string reason) {
  return {.kind = Kind::kUnsupported, .reason = std::move(reason)};
}

Outcome Outcome::Crash(std::string reason) { return {.kind = Kind::kCrash, .reason = std::move(reason)}; }

Outcome Outcome::Timeout() { return {.kind = Kind::kTimeout}; }

}  // namespace lockstep
