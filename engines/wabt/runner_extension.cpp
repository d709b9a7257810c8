#include "engines/wabt/runner_extension.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/io/files.h"
#include "base/text/text.h"
#include "engines/wabt/spectest_output.h"
#include "lockstep/error.h"
#include "suites/wasm/conversion.h"
#include "suites/wasm/steps_file.h"

namespace lockstep::wasm {
namespace {

// A script file has an opening line, one line per step, and a closing line.
using ScriptLines = std::vector<std::string>;

// Counts the commands in the first `step_count` steps of `script`.
CommandCounts CountCommands(const ScriptLines& script, size_t step_count) {
  constexpr std::string_view kModulePrefix = R"({"type":"module")";
  CommandCounts counts;
  for (const std::string& line : std::span(script).subspan(1, step_count)) {
    if (line.empty() || line.starts_with(R"({"type":"register")")) continue;
    // A placeholder module may precede a module on its line.
    const size_t count = line.find(kModulePrefix, 1) == std::string::npos ? 1 : 2;
    counts.total += count;
    if (line.starts_with(kModulePrefix)) counts.modules += count;
  }
  return counts;
}

std::string_view GetStdout(const Outcome& outcome) {
  return outcome.values.empty() ? std::string_view() : outcome.values.front().text();
}

// Returns the text of a script with the first `step_count` steps of `script`.
std::string FormatScriptPrefix(const ScriptLines& script, size_t step_count) {
  std::string text;
  for (const std::string& line : std::span(script).first(step_count + 1)) text += line;
  if (text.ends_with(',')) text.pop_back();
  return text + script.back();
}

class ScriptInstance : public Instance {
 public:
  explicit ScriptInstance(std::unique_ptr<Instance> binary) : binary_(std::move(binary)) {}

  Outcome Run(const Input& input, Deadline deadline) override {
    if (input.fields["op"].text() == "begin") return RunScript(input, deadline);
    const auto* step = input.fields["step"].As<int64_t>();
    if (!step) return Outcome::Crash("this engine supports only .wast files and their JSON form");
    if (std::cmp_greater(*step, completed_step_count_)) return crash_;
    if (input.fields["definition"].is_true()) return ValidateModule(input.fields["file"].text(), deadline);
    Outcome outcome = Outcome::OfVerdict("PASS");
    const auto* instance = input.fields["instance"].As<int64_t>();
    if (instance && input.fields["op"].text() != "register" && failures_.contains(*instance)) {
      // spectest-interp falls back to the previous module, which may return the expected result by chance.
      outcome = Outcome::OfVerdict("FAIL", "its module was not instantiated");
    } else if (const auto failure = failures_.find(*step); failure != failures_.end()) {
      outcome = Outcome::OfVerdict("FAIL", failure->second);
      if (IsModuleReadFailure(outcome.reason)) {
        Outcome validation = ValidateModule(input.fields["file"].text(), deadline);
        if (validation.verdict == "FAIL") outcome.reason = std::move(validation.reason);
      }
    }
    outcome.command = command_;
    return outcome;
  }

 private:
  Outcome RunScript(const Input& input, Deadline deadline) {
    const fs::path file = input.fields["script"].text();
    const ScriptLines script = Split(ReadFile(file), '\n');
    completed_step_count_ = 0;
    std::vector<std::string> proposals = input.fields["proposals"].texts();
    if (!proposals.empty() && help_.empty()) {
      Outcome help = binary_->Run({Value::Map{{"script", "--help"}}, input.folder}, deadline);
      if (help.is_breakage()) return help;
      help_ = GetStdout(help);
    }
    std::erase_if(proposals, [&](const std::string& name) { return IsEnabledByDefault(name, help_); });
    binary_input_ = {Value::Map{{"proposals", proposals}}, input.folder};
    Outcome outcome = RunSteps(file, script, script.size() - 2, deadline);
    command_ = outcome.command;
    if (outcome.kind == Outcome::Kind::kTimeout) {
      outcome.output =
          "One invocation runs the entire file, so any of its commands may have caused the timeout.";
      return outcome;
    }
    if (outcome.is_breakage()) LocateCrash(file, script, std::move(outcome), deadline);
    return Outcome::OfValues({});
  }

  // Decodes and validates the module in `file` without instantiating it. Only assert_invalid does so, and
  // only it prints the cause of an error on stdout.
  Outcome ValidateModule(const fs::path& file, Deadline deadline) {
    const TemporaryDirectory directory;
    fs::create_symlink(file, directory.path() / "module.wasm");
    WriteStepsFile(directory.path(), Value::List(1, Value::Map{{"type", "assert_invalid"},
                                                               {"line", 1},
                                                               {"filename", "module.wasm"},
                                                               {"text", ""},
                                                               {"module_type", "binary"}}));
    binary_input_.fields.Set("script", (directory.path() / kStepsFileName).native());
    Outcome outcome = binary_->Run(binary_input_, deadline);
    if (outcome.is_breakage()) return outcome;
    const std::vector<std::string> lines = Split(Trim(GetStdout(outcome)), '\n');
    if (std::ranges::contains(lines, "0/1 tests passed.")) return Outcome::OfVerdict("PASS");
    if (!std::ranges::contains(lines, "1/1 tests passed."))
      return Outcome::Crash("the engine's output has no summary line");
    std::string reason = "error reading module:";
    for (const std::string& line : lines) {
      if (line.contains("error: ")) reason += " " + line.substr(line.find("error: ") + 7);
    }
    return Outcome::OfVerdict("FAIL", std::move(reason));
  }

  // A crash discards the engine's buffered output, so the step is found by bisecting over script prefixes.
  void LocateCrash(const fs::path& file, const ScriptLines& script, Outcome crash, Deadline deadline) {
    crash_ = std::move(crash);
    const TemporaryDirectory directory;
    for (const fs::path& module : ListDirectory(file.parent_path()))
      fs::create_symlink(module, directory.path() / module.filename());
    const fs::path prefix_file = directory.path() / "prefix.json";
    for (size_t crashing_step_count = script.size() - 2; completed_step_count_ + 1 < crashing_step_count;) {
      const size_t step_count = (completed_step_count_ + crashing_step_count) / 2;
      WriteFile(prefix_file, FormatScriptPrefix(script, step_count));
      Outcome outcome = RunSteps(prefix_file, script, step_count, deadline);
      if (!outcome.is_breakage()) continue;
      crashing_step_count = step_count;
      crash_ = std::move(outcome);
      crash_.command = command_;
    }
  }

  // Runs `file`, which has the first `step_count` steps of `script`. Stores their results unless the engine
  // crashes or times out.
  Outcome RunSteps(const fs::path& file, const ScriptLines& script, size_t step_count, Deadline deadline) {
    binary_input_.fields.Set("script", file.native());
    Outcome outcome = binary_->Run(binary_input_, deadline);
    if (outcome.is_breakage()) return outcome;
    try {
      failures_ = ParseSpectestOutput(GetStdout(outcome), CountCommands(script, step_count));
      completed_step_count_ = step_count;
    } catch (const Error& error) {
      outcome.kind = Outcome::Kind::kCrash;
      outcome.reason = error.what();
      outcome.values.clear();
    }
    return outcome;
  }

  std::unique_ptr<Instance> binary_;
  Input binary_input_;
  std::string help_;
  std::string command_;
  // The engine completed this many steps with `failures_`. The next step, if there is one, caused `crash_`.
  size_t completed_step_count_ = 0;
  StepFailures failures_;
  Outcome crash_;
};

class WasmExtension : public RunnerExtension {
 public:
  std::unique_ptr<Instance> AdaptBinary(std::unique_ptr<Instance> binary) const override {
    return std::make_unique<ScriptInstance>(std::move(binary));
  }
};

}  // namespace

const RunnerExtension& GetRunnerExtension() {
  static const WasmExtension extension;
  return extension;
}

}  // namespace lockstep::wasm
