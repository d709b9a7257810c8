#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "lockstep/case.h"

namespace lockstep {

struct InputSchema;

/// The configuration and services that a suite format uses. It must outlive the format.
struct FormatContext {
  /// The absolute path of the run's directory.
  std::filesystem::path root;
  const InputSchema& schema;
  /// Returns the cache directory for `key`, and calls `populate` to write its files if it does not exist yet.
  /// `key` must cover everything that determines their content. The files persist after the run, so that
  /// reproduction commands work.
  std::function<std::filesystem::path(const std::string& key,
                                      const std::function<void(const std::filesystem::path&)>& populate)>
      get_generated_directory;
  /// Returns the path of the program `name` in the profile's `tools:`, and fetches it if necessary. Throws
  /// Error if it is unavailable.
  std::function<std::filesystem::path(const std::string& name)> get_tool_path;
  /// The name of the engine in use, which DiscoverCases appends to every diagnostic.
  std::string engine_name;
  /// The value of `ignore-keys:` in lockstep.yaml.
  std::vector<std::string> ignored_keys;
  /// Returns whether discovery skips the file or directory at the absolute `path`. May be empty.
  std::function<bool(const std::filesystem::path& path)> is_excluded;
};

/// The suffix of the fix for an unknown key in a suite.
inline constexpr const char* kIgnoreKeysHint =
    " (to ignore the key, list it under ignore-keys in lockstep.yaml)";

/// A suite file format. An instance serves one discovery, so it may cache what it reads.
class SuiteFormat {
 public:
  virtual ~SuiteFormat() = default;

  /// Whether `path`, which is relative to FormatContext::root, is a suite in this format.
  virtual bool MatchesFile(const std::filesystem::path& path) const = 0;

  /// Returns the correct file name if `file` appears to be a misnamed suite, and std::nullopt otherwise.
  virtual std::optional<std::string> SuggestFileName(const std::filesystem::path& /*file*/) const {
    return std::nullopt;
  }

  /// Returns the cases in `file`. Adds recoverable errors to `diagnostics`, and throws Error for others.
  virtual std::vector<Case> Read(const std::filesystem::path& file, Diagnostics& diagnostics) = 0;

  /// Whether Read is thread-safe. If so, it must throw all errors and must not use `diagnostics`.
  virtual bool CanReadInParallel() const { return false; }
};

/// Creates a configured format. Throws Error if its settings are incompatible with the engine.
using FormatFactory = std::function<std::unique_ptr<SuiteFormat>(const FormatContext&)>;

}  // namespace lockstep
