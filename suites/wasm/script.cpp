#include "suites/wasm/script.h"

#include <format>
#include <map>

#include "base/io/files.h"
#include "base/text/text.h"
#include "suites/wasm/steps_file.h"

namespace lockstep::wasm {

Value::List ExtractCommands(Value document) {
  if (auto* entries = document.As<Value::Map>()) {
    for (auto& [key, value] : *entries) {
      if (auto* list = value.As<Value::List>(); list && key == "commands") return std::move(*list);
    }
  }
  throw Error("\"commands\" is missing or is not a list", "regenerate the file with wast2json");
}

Script ReadJsonScript(const fs::path& file, const FormatContext& context) {
  const std::string text = ReadFile(file);
  Value document = ParseJson(text, file);
  const fs::path source_filename = document["source_filename"].text();
  Script script{.commands = ExtractCommands(std::move(document))};
  for (const fs::path& path : {source_filename.filename(), source_filename}) {
    if (const fs::path source = ResolvePath(file.parent_path(), path); IsFile(source)) script.source = source;
  }

  std::map<std::string, fs::path> links;
  for (Value& command : script.commands) {
    if (!command.Find("filename")) continue;
    const fs::path module = ResolvePath(fs::weakly_canonical(file.parent_path()), command["filename"].text());
    // spectest-interp treats an unreadable module as malformed, which would satisfy assert_malformed.
    if (!IsFile(module)) {
      throw Error(std::format("module file \"{}\" does not exist", command["filename"].text()),
                  "keep all output files of wast2json in one directory");
    }
    const std::string link = std::format("module.{}{}", links.size(), module.extension().native());
    links[link] = module;
    script.modules.push_back(module);
    command.Set("filename", link);
  }
  const auto populate = [&](const fs::path& directory) {
    for (const auto& [link, module] : links) fs::create_symlink(module, directory / link);
    WriteStepsFile(directory, script.commands);
  };
  script.steps_file =
      context.get_generated_directory(Join({"wast json 2", file, text}, "\n"), populate) / kStepsFileName;
  return script;
}

}  // namespace lockstep::wasm
