#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace lockstep {

/// Returns the SHA-256 digest of `data` in lowercase hexadecimal.
std::string ComputeSha256(std::string_view data);

/// Like ComputeSha256, for the content of `file`, which may have any size. Throws Error if it is unreadable.
std::string ComputeFileSha256(const std::filesystem::path& file);

/// Like ComputeFileSha256, with SHA-512.
std::string ComputeFileSha512(const std::filesystem::path& file);

/// Computes SHA-256 digests, and rereads a file only if its fingerprint changes. Thread-safe.
class FileDigestCache {
 public:
  /// Returns the digest of the file or directory tree at `path`. Throws Error if a file is unreadable.
  std::string GetDigest(const std::filesystem::path& path);

 private:
  std::mutex mutex_;
  // By path and file fingerprint.
  std::unordered_map<std::string, std::string> digests_;
};

/// Returns the first 16 hexadecimal digits of the SHA-256 of `identity`, for use as a cache file name.
std::string ComputeShortHash(std::string_view identity);

std::string EncodeBase64(std::string_view data);

/// Accepts the standard and the URL-safe alphabet, with optional padding and line breaks. Returns
/// std::nullopt if `text` is invalid.
std::optional<std::string> DecodeBase64(std::string_view text);

}  // namespace lockstep
