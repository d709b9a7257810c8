#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runners/runner_extension.h"
#include "suites/case_extension.h"

namespace lockstep {

/// The C++ part of an engine, which a profile selects with `extension: NAME`.
struct EngineExtension {
  std::string name;
  /// Null if the engine's cases need no processing.
  CaseExtensionFactory make_case_extension = nullptr;
  /// Never null.
  const RunnerExtension* runner_extension = nullptr;
  /// The JSON Schema of the engine's suites. If empty, the schema is derived from the profile's fields.
  std::string_view suite_schema;
};

/// The engines that are compiled into lockstep. Immutable.
///
/// An engine is a directory that contains `profile.yaml` and, optionally, `adapter/` (the files that the
/// profile refers to as `{here}`) and `starter/` (the files that `lockstep init` writes).
class EngineRegistry {
 public:
  /// File contents by relative path. The contents must outlive the registry.
  using Files = std::map<std::string, std::string_view>;

  EngineRegistry() = default;
  /// The paths in `files` have the form "ENGINE/PATH". `default_engine` is used by projects that name none.
  EngineRegistry(Files files, std::vector<EngineExtension> extensions, std::string default_engine);

  const std::string& default_engine() const { return default_engine_; }

  /// Returns the names of all engines, sorted.
  std::vector<std::string> ListEngines() const;
  /// Returns the content of the file at `path` ("ENGINE/PATH"), or an empty view if there is no such file.
  std::string_view GetFile(const std::string& path) const;
  /// Returns the files under `directory` ("ENGINE/adapter"), with paths relative to it.
  Files ListFiles(const std::string& directory) const;
  /// Returns the extension called `name`, or nullptr.
  const EngineExtension* FindExtension(std::string_view name) const;

 private:
  Files files_;
  std::vector<EngineExtension> extensions_;
  std::string default_engine_;
};

}  // namespace lockstep
