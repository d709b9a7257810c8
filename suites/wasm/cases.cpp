#include "suites/wasm/cases.h"

#include <format>
#include <memory>
#include <span>
#include <unordered_map>

#include "suites/wasm/steps.h"

namespace lockstep::wasm {
namespace {

// All steps but the last are setup steps without a cell, so their failure is thrown as an Error.
Outcome RunSteps(std::span<const Step> steps, Conversation& engine) {
  for (const Step& step : steps.first(steps.size() - 1)) {
    const Outcome outcome = EvaluateStep(step, engine.Ask(step.request));
    if (outcome.verdict != "FAIL") continue;
    throw Error(std::format("the \"{}\" before this command failed: {}", step.request.fields["op"].text(),
                            outcome.reason));
  }
  return EvaluateStep(steps.back(), engine.Ask(steps.back().request));
}

Step ReadStep(StepReader& reader, const Value& command, const Location& where) {
  try {
    return reader.Read(command);
  } catch (const Error& error) {
    const Fault& fault = error.faults().front();
    if (where.line != 0) throw Error(where, fault.message, fault.fix);
    throw Error(where, std::format("command on line {}: {}", ToJson(command["line"]), fault.message),
                fault.fix);
  }
}

}  // namespace

std::vector<Case> MakeCases(const Script& script, const std::filesystem::path& file,
                            const std::string& suite) {
  const std::string directory = file.parent_path();
  const auto steps = std::make_shared<std::vector<Step>>();
  steps->reserve(script.commands.size() + 1);
  steps->push_back(
      {{Value::Map{{"op", "begin"}, {"script", script.steps_file.native()}, {"proposals", script.proposals}},
        directory}});

  StepReader reader(script.steps_file.parent_path());
  std::unordered_map<std::string, int> name_counts;
  std::vector<Case> cases;
  cases.reserve(script.commands.size());
  size_t first_step = 0;
  for (const Value& command : script.commands) {
    const int line = static_cast<int>(command["line"].number().value_or(0));
    steps->push_back(ReadStep(reader, command, {file, script.source == file ? line : 0}));
    steps->back().request.folder = directory;
    if (command["type"].text() == "register") continue;

    std::string name = std::format("{}-{}", line, command["type"].text());
    if (const int count = ++name_counts[name]; count > 1) name += std::format("-{}", count);
    const auto procedure = [steps, first_step,
                            step_count = steps->size() - first_step](Conversation& engine) {
      return RunSteps(std::span(*steps).subspan(first_step, step_count), engine);
    };
    first_step = steps->size();
    cases.push_back({.suite = suite,
                     .name = std::move(name),
                     .where = script.source.empty() ? Location{file} : Location{script.source, line},
                     .input = {.folder = directory, .files = {file.native()}},
                     .procedure = procedure,
                     .expect = {.verdict = "PASS"},
                     .requirements = script.proposals,
                     // A text parser and the proposals are optional parts of an engine.
                     .optional = !script.proposals.empty() || command["module_type"].text() == "text",
                     .asserts_refusal = !steps->back().error_phase.empty(),
                     .job = suite});
  }
  if (cases.empty()) throw Error("the file has no commands to test", "add a module, or remove the file");
  // Selecting the last case runs the entire job, so only that case lists the module files.
  std::vector<std::string>& files = cases.back().input.files;
  files.insert(files.end(), script.modules.begin(), script.modules.end());
  return cases;
}

Case MakeSkippedCase(const std::filesystem::path& file, const std::string& suite, const Fault& reason) {
  return {.suite = suite,
          .name = "conversion",
          .where = reason.where,
          .input = {.folder = file.parent_path(), .files = {file.native()}},
          .procedure = [message = reason.message](Conversation&) { return Outcome::Unsupported(message); },
          .expect = {.verdict = "PASS"},
          .optional = true};
}

}  // namespace lockstep::wasm
