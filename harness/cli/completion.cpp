#include "harness/cli/completion.h"

#include <format>
#include <map>

#include "base/text/text.h"
#include "engines/built_in_engines.h"

namespace lockstep {
namespace {

// Returns the space-separated values to offer after each flag that has common values.
std::map<std::string, std::string> GetCommonFlagValues() {
  return {{"--runner", "head stable eol last:3 minors:3"},
          {"--engine", Join(GetBuiltInEngines().ListEngines(), " ")},
          {"--report", "json= junit= markdown= html= github"}};
}

std::string MakeBashScript(const CommandSpec& program) {
  std::vector<std::string> command_names;
  std::string command_cases;
  for (const CommandSpec& command : program.subcommands) {
    command_names.push_back(command.name);
    command_cases +=
        std::format("    {}) candidates='{}' ;;\n", command.name, Join(ListCompletions(command), " "));
  }
  std::string flag_cases;
  for (const auto& [flag, values] : GetCommonFlagValues())
    flag_cases +=
        std::format("    {}) candidates='{}' ;;\n", flag == "--runner" ? "-r | --runner" : flag, values);
  return std::format(R"(_lockstep() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} candidates='' candidate
  case ${{COMP_WORDS[1]}} in
{}  esac
  if [ "$COMP_CWORD" -eq 1 ]; then candidates='{} --help --version'; fi
  case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{}  esac
  COMPREPLY=()
  for candidate in $(compgen -W "$candidates" -- "$current"); do
    # Flags are offered only after a dash is typed, so that an empty argument completes to directories.
    if [ -n "$current" ] || [ "${{candidate#-}}" = "$candidate" ]; then COMPREPLY+=("$candidate"); fi
  done
}}
complete -o default -F _lockstep lockstep
)",
                     command_cases, Join(command_names, " "), flag_cases);
}

std::string MakeFishScript(const CommandSpec& program) {
  const std::map<std::string, std::string> flag_values = GetCommonFlagValues();
  std::string script;
  for (const CommandSpec& command : program.subcommands) {
    script += std::format("complete -c lockstep -f -n __fish_use_subcommand -a {} -d {}\n", command.name,
                          QuoteArgument(command.description));
    for (const std::string& token : ListCompletions(command)) {
      std::string options = token.starts_with("--") ? "-l " + token.substr(2) : "-a " + token;
      if (flag_values.contains(token)) options += std::format(" -r -a '{}'", flag_values.at(token));
      script +=
          std::format("complete -c lockstep -n '__fish_seen_subcommand_from {}' {}\n", command.name, options);
    }
  }
  return script;
}

}  // namespace

std::vector<std::string> ListCompletions(const CommandSpec& command) {
  std::vector<std::string> tokens = {"--help"};
  for (const OptionSpec& option : command.options) {
    for (const std::string& name : Split(option.names, ',')) {
      if (name.starts_with("--")) tokens.push_back(name);
    }
    tokens.append_range(option.choices);
  }
  for (const CommandSpec& subcommand : command.subcommands) {
    tokens.push_back(subcommand.name);
    for (const std::string& token : ListCompletions(subcommand)) AppendUnique(tokens, token);
  }
  return tokens;
}

std::string MakeCompletionScript(const std::string& shell, const CommandSpec& program) {
  if (shell == "fish") return MakeFishScript(program);
  return (shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + MakeBashScript(program);
}

}  // namespace lockstep
