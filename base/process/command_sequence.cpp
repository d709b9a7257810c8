#include "base/process/command_sequence.h"

#include "base/process/process.h"

namespace lockstep {

CommandSequence::CommandSequence(const YamlField& field, const std::vector<std::string>& placeholder_names,
                                 std::filesystem::path directory)
    : directory_(std::move(directory)) {
  std::vector<YamlField> commands = field.GetItems();
  if (!commands.empty() && !commands.front().is_list()) commands = {field};
  for (const YamlField& command : commands) {
    std::vector<Template> arguments;
    for (const YamlField& argument : command.ReadArguments()) {
      arguments.push_back(
          argument.ParseWith([&](const std::string& text) { return Template(text, placeholder_names); })
              .value_or(Template()));
    }
    if (!arguments.empty()) commands_.push_back(std::move(arguments));
  }
}

std::string CommandSequence::tool() const {
  return empty() ? "" : std::filesystem::path(commands_.front().front().text()).filename().string();
}

std::string CommandSequence::Run(const Placeholders& values, std::chrono::seconds timeout) const {
  std::string output;
  for (const std::vector<Template>& arguments : commands_) {
    Command command{.environment = MakeToolEnvironment(), .directory = directory_};
    for (const Template& argument : arguments) command.argv.push_back(argument.Fill(values));
    output += RunTool(command, timeout);
  }
  return output;
}

CommandSequence CommandSequence::WithDirectory(std::filesystem::path directory) const {
  CommandSequence copy = *this;
  copy.directory_ = std::move(directory);
  return copy;
}

}  // namespace lockstep
