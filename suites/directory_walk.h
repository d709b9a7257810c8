#pragma once

#include <array>
#include <filesystem>
#include <vector>

namespace lockstep {

/// Whether `directory` is .git, a build directory or a cache directory, which may contain copies of suites.
bool IsGeneratedDirectory(const std::filesystem::path& directory);

/// Whether `file` has a name whose presence can make its directory a generated directory.
bool IsGeneratedDirectoryMarker(const std::filesystem::path& file);

/// The names of the files that make their directory the root of a project.
inline constexpr std::array kConfigFileNames = {"lockstep.yaml", "lockstep.lock"};

/// Returns the entries of `directory` that have one of kConfigFileNames, including dangling symlinks.
std::vector<std::filesystem::path> ListConfigFiles(const std::filesystem::path& directory);

/// How to treat a symlink to a directory. kFollow enters each target once.
enum class Symlinks { kSkip, kFollow };

/// Returns the files under `directory`, except those in generated directories.
std::vector<std::filesystem::path> ListFilesRecursively(const std::filesystem::path& directory,
                                                        Symlinks symlinks = Symlinks::kSkip);

/// Returns the result of ListFilesRecursively if `path` is a directory, and only `path` otherwise.
std::vector<std::filesystem::path> ListFilesAtPath(const std::filesystem::path& path,
                                                   Symlinks symlinks = Symlinks::kSkip);

}  // namespace lockstep
