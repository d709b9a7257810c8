// CLI11 is slow to compile, so no other file includes it.
#include "harness/cli/argument_parser.h"

#include <algorithm>
#include <format>
#include <iostream>
#include <ranges>

#include <CLI/CLI.hpp>

#include "base/text/text.h"
#include "harness/cli/completion.h"
#include "lockstep/run.h"

namespace lockstep {
namespace {

template <typename T>
CLI::Option* BindOption(CLI::App& app, const OptionSpec& spec, T* destination) {
  return app.add_option(spec.names, *destination, spec.help);
}

CLI::Option* BindOption(CLI::App& app, const OptionSpec& spec, bool* destination) {
  return app.add_flag(spec.names, *destination, spec.help);
}

CLI::Option* BindOption(CLI::App& app, const OptionSpec& spec, std::vector<std::string>* destination) {
  if (!spec.names.starts_with('-')) return app.add_option(spec.names, *destination, spec.help);
  // Each occurrence takes one value, so that the flag does not consume the positional arguments after it.
  return app.add_option(spec.names, spec.help)
      ->each([destination](const std::string& value) { destination->push_back(value); })
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

CLI::Option* BindOption(CLI::App& app, const OptionSpec& spec, std::optional<double>* destination) {
  return app.add_option(spec.names, *destination, spec.help)
      ->transform([](const std::string& text) {
        return text.ends_with('%') ? text.substr(0, text.size() - 1) : text;
      })
      ->check(CLI::Range(0.0, 100.0).description(""));
}

// Adds the options and subcommands of `command` to `app`. Parsing sets `selected_command`.
void BindCommand(CLI::App& app, const CommandSpec& command, const CommandSpec*& selected_command) {
  app.footer(command.footer)->group(command.group);
  app.preparse_callback([&](size_t /*remaining_count*/) { selected_command = &command; });
  for (const OptionSpec& spec : command.options) {
    CLI::Option* option =
        std::visit([&](auto* destination) { return BindOption(app, spec, destination); }, spec.destination);
    option->type_name(spec.value_name)->required(spec.required);
    if (spec.max_value != 0) option->check(CLI::Range(1, spec.max_value).description(""));
    if (!spec.choices.empty()) option->check(CLI::IsMember(spec.choices));
  }
  for (const CommandSpec& subcommand : command.subcommands)
    BindCommand(*app.add_subcommand(subcommand.name, subcommand.description), subcommand, selected_command);
}

// Returns the closest name to a misspelled command or flag, or else a pointer to --help.
std::string SuggestUsageFix(const CLI::App& app, const CommandSpec& program,
                            const std::string& first_argument) {
  for (const CommandSpec& command : program.subcommands) {
    if (!app.got_subcommand(command.name)) continue;
    for (const std::string& argument : app.get_subcommand(command.name)->remaining()) {
      if (const auto suggestion =
              SuggestClosestName(SplitOnce(argument, '=').first, ListCompletions(command)))
        return *suggestion;
    }
    return std::format("see `lockstep {} --help`", command.name);
  }
  return FormatSuggestion(first_argument, program.subcommands | std::views::transform(&CommandSpec::name) |
                                              std::ranges::to<std::vector>());
}

}  // namespace

std::function<int()> ParseArguments(const CommandSpec& program, std::vector<std::string> arguments) {
  CLI::App app(program.description, program.name);
  app.set_version_flag("--version", "lockstep " + LockstepVersion(), "Print the version and exit");
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(30);
  const CommandSpec* selected_command = &program;
  BindCommand(app, program, selected_command);

  const std::string first_argument = arguments.empty() ? "" : arguments.front();
  std::ranges::reverse(arguments);  // CLI11 consumes the vector from its end
  try {
    app.parse(arguments);
  } catch (const CLI::Success& help_or_version) {
    return [exit_code = app.exit(help_or_version)] { return exit_code; };
  } catch (const CLI::ParseError& error) {
    throw Error(error.what(), SuggestUsageFix(app, program, first_argument));
  }
  if (selected_command->action) return selected_command->action;
  std::cerr << app.help();
  return [] { return kExitUsage; };
}

}  // namespace lockstep
