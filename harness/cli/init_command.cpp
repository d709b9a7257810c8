#include <format>

#include "base/io/files.h"
#include "base/log/log.h"
#include "base/text/text.h"
#include "engines/built_in_engines.h"
#include "harness/cli/commands.h"
#include "harness/cli/schema_command.h"
#include "harness/config/config.h"
#include "harness/report/terminal.h"

namespace lockstep::commands {

int RunInitCommand(const std::string& directory, const std::string& requested_engine) {
  const EngineRegistry& registry = GetBuiltInEngines();
  const std::string engine = requested_engine.empty() ? registry.default_engine() : requested_engine;
  EngineRegistry::Files starter_files = registry.ListFiles(engine + "/starter");
  const auto starter_suite = starter_files.extract("suite.yaml");
  if (!starter_suite) {
    std::vector<std::string> engines = registry.ListEngines();
    std::erase_if(engines,
                  [&](const std::string& name) { return registry.ListFiles(name + "/starter").empty(); });
    throw Error(std::format("--engine: there is no starter suite for \"{}\"", engine),
                FormatSuggestion(engine, engines));
  }
  const Profile profile = LoadProfile(registry, engine, {}, Cache(Cache::GetDefaultDirectory()));
  const auto add_schema_comment = [](const std::string& kind, std::string_view text) {
    return std::format("# yaml-language-server: $schema=.lockstep/{}.schema.json\n{}", kind, text);
  };
  const std::string config = std::format(
      "engine: {}\n\n# The default runners are {}stable and eol (the two latest releases).\n"
      "# `lockstep lock` pins them.\n"
      "# runners:\n#   - stable\n#   - \"minors:3\"\n#   - patched=./bin/{}\n",
      engine, profile.go_worker ? "head, " : "", engine);

  // A group of files is written only if its first file does not exist.
  std::vector<std::vector<std::pair<std::string, std::string>>> groups = {
      {{"lockstep.yaml", add_schema_comment("config", config)},
       {".lockstep/config.schema.json", GetPublishedSchema("config")}},
      {{".ptests.yaml", add_schema_comment("suite", starter_suite.mapped())},
       {".lockstep/suite.schema.json", MakeSuiteSchema(profile)}}};
  for (const auto& [name, content] : starter_files) groups.back().emplace_back(name, content);
  if (IsFile(fs::path(directory) / "lockstep.yaml")) {
    const std::string configured_engine = LoadConfig(directory, {}).profile().identity.engine;
    if (configured_engine != engine) {
      throw Error(std::format(R"(the existing lockstep.yaml uses the engine "{}", not "{}")",
                              configured_engine, engine),
                  "pass that engine with --engine, or use a new directory");
    }
  }
  const auto file_exists = [&](const std::string& name) {
    return fs::exists(fs::symlink_status(fs::path(directory) / name));
  };
  for (const auto& group : groups) {
    const bool writes_group = !file_exists(group.front().first);
    for (const auto& [name, content] : group) {
      const bool writes_file = writes_group && !file_exists(name);
      if (writes_file) WriteFile(fs::path(directory) / name, content);
      if (writes_file || file_exists(name))
        WriteToStdout(ColorizeText(std::format("{} {}\n", writes_file ? "wrote" : "kept ",
                                               (fs::path(directory) / name).lexically_normal().string())));
    }
  }
  log::Info("next: lockstep run {}", QuoteArgument(directory));
  return kExitOk;
}

}  // namespace lockstep::commands
