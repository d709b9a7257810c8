#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// A description of the command line as plain data, shared by the parser and the completion scripts.
namespace lockstep {

/// A flag or a positional argument.
struct OptionSpec {
  /// The variable that receives the value. A bool is a flag without a value, a vector receives every
  /// occurrence, and a double is a percentage from 0 to 100 with an optional "%".
  using Destination = std::variant<bool*, std::string*, std::vector<std::string>*,
                                   std::optional<std::string>*, std::optional<int>*, std::optional<size_t>*,
                                   std::optional<uint32_t>*, std::optional<double>*>;

  /// "-j,--jobs" or "--offline" for a flag, and "DIR" for a positional argument.
  std::string names;
  /// The placeholder for a flag's value in --help, such as "N".
  std::string value_name;
  Destination destination;
  std::string help;
  bool required = false;
  /// If not 0, the value must be an integer from 1 to this number.
  int max_value = 0;
  /// If not empty, the value must be one of these.
  std::vector<std::string> choices;
};

using OptionSpecs = std::vector<OptionSpec>;

/// The program or one of its subcommands.
struct CommandSpec {
  std::string name;
  std::string description;
  /// Runs the command with the parsed values and returns its exit code. Empty for the program itself.
  std::function<int()> action;
  OptionSpecs options;
  /// Printed at the end of --help.
  std::string footer;
  std::vector<CommandSpec> subcommands;
  /// The heading under which the parent's --help lists this command.
  std::string group = "Commands";
};

}  // namespace lockstep
