#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "lockstep/input.h"
#include "lockstep/outcome.h"

namespace lockstep::wasm {

/// A command, as a request to the engine and its expected outcome.
struct Step {
  Input request;
  /// The phase of the expected engine error. Empty if the request must succeed.
  std::string error_phase;
  /// If set, the results must equal `expected_results`, or one of them if `accepts_any_result`.
  bool checks_results = false;
  bool accepts_any_result = false;
  Value::List expected_results;
};

/// Converts the commands of one script to steps. It must receive them in order.
class StepReader {
 public:
  /// `directory` contains the script's modules.
  explicit StepReader(std::filesystem::path directory) : directory_(std::move(directory)) {}

  /// Returns the step for `command`. Throws Error if it is malformed.
  Step Read(const Value& command);

 private:
  void ReadAction(const Value& command, Step& step) const;

  std::filesystem::path directory_;
  int64_t step_count_ = 0;
  // Maps each instance name to the step that created it. The empty name is the current instance.
  std::map<std::string, int64_t> instances_;
  // Maps each module name to its file. The empty name is the last module.
  std::map<std::string, std::string> definitions_;
};

/// Returns PASS if `observed` is the outcome that `step` expects, and FAIL with a reason if not. Returns
/// `observed` unchanged if it is neither values nor an engine error.
Outcome EvaluateStep(const Step& step, Outcome observed);

}  // namespace lockstep::wasm
