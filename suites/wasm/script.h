#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "suites/suite_format.h"

namespace lockstep::wasm {

/// The commands of one suite file, with the files that engines need to run them.
struct Script {
  /// The commands in wast2json's format. Each `filename` is relative to the directory of `steps_file`.
  Value::List commands;
  /// The result of WriteStepsFile.
  std::filesystem::path steps_file;
  /// The `.wast` file that the line numbers refer to. Empty if it does not exist.
  std::filesystem::path source;
  /// The module files that a JSON script references.
  std::vector<std::string> modules;
  /// The proposals that a runner needs.
  std::vector<std::string> proposals;
};

/// Returns the commands of `document`, the output of wast2json. Throws Error if it has none.
Value::List ExtractCommands(Value document);

/// Reads `file`, the JSON output of wast2json. Throws Error if it is malformed or a module is missing.
Script ReadJsonScript(const std::filesystem::path& file, const FormatContext& context);

}  // namespace lockstep::wasm
