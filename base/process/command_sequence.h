#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "base/text/template.h"

namespace lockstep {

/// User-configured commands with placeholders. The YAML form is one argument list, or a list of argument
/// lists.
class CommandSequence {
 public:
  CommandSequence() = default;

  /// Parses `field`, whose arguments may use `placeholder_names`. The commands run in `directory`.
  CommandSequence(const YamlField& field, const std::vector<std::string>& placeholder_names,
                  std::filesystem::path directory);

  bool empty() const { return commands_.empty(); }

  /// The file name of the first command's program.
  std::string tool() const;

  /// Expands `values` and runs the commands in order, each with `timeout`. Returns their concatenated stdout.
  /// Throws like RunTool.
  std::string Run(const Placeholders& values, std::chrono::seconds timeout) const;

  /// Returns a copy that runs in `directory`.
  CommandSequence WithDirectory(std::filesystem::path directory) const;

 private:
  std::vector<std::vector<Template>> commands_;
  std::filesystem::path directory_;
};

}  // namespace lockstep
