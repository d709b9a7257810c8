#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// Runs git with `arguments` in the repository that contains `directory`, and returns its stdout. Throws
/// Error if it fails.
std::string RunGit(const std::filesystem::path& directory, std::vector<std::string> arguments);

/// Like RunGit, for a command that prints NUL-terminated records. Returns the records.
std::vector<std::string> ListGitRecords(const std::filesystem::path& directory,
                                        std::vector<std::string> arguments);

/// Returns the nearest of the absolute `directory` and its ancestors that contains `.git`, or std::nullopt.
/// Starts no process.
std::optional<std::filesystem::path> FindGitCheckout(std::filesystem::path directory);

}  // namespace lockstep
