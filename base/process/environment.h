#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace lockstep {

/// The environment variables that may contain a GitHub token.
inline constexpr std::array kTokenVariables = {"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN",
                                               "GITHUB_ENTERPRISE_TOKEN"};

/// The environment variables of a child process, by name.
using Environment = std::map<std::string, std::string>;

/// Returns all environment variables of this process.
Environment GetProcessEnvironment();

/// Returns the variable `name` of this process or of `environment`, or std::nullopt if it is unset or empty.
std::optional<std::string> GetEnv(const std::string& name);
std::optional<std::string> GetEnv(const Environment& environment, const std::string& name);

/// Returns whether the variable `name` has a value other than 0, false, no and off, in any letter case.
bool IsEnvFlagSet(const std::string& name);
bool IsEnvFlagSet(const Environment& environment, const std::string& name);

/// Returns the minimal environment for an engine, so that unrelated variables cannot change a result: a fixed
/// locale and time zone, and this process's search paths, home directory, proxy and certificate settings.
Environment MakeEngineEnvironment();

/// Returns the environment for a build tool or package manager: that of this process, without GitHub
/// credentials.
Environment MakeToolEnvironment();

/// Returns the path of the executable `name`, or std::nullopt. Searches the tools installed by
/// cmake/setup.sh, then PATH. A `name` that contains a slash is returned unchanged.
std::optional<std::filesystem::path> FindTool(const std::string& name);

/// Returns the "lockstep" subdirectory of an XDG base directory: the value of `variable` if it is an absolute
/// path, and otherwise `fallback` under the home directory.
std::filesystem::path GetXdgDirectory(const std::string& variable, const std::string& fallback);

/// Returns the number of CPU cores that this process's affinity mask and cgroup quota allow.
int CountUsableCores();

}  // namespace lockstep
