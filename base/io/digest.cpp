#include "base/io/digest.h"

#include <array>
#include <format>
#include <memory>
#include <span>

#include <openssl/evp.h>

#include "base/io/files.h"

namespace lockstep {
namespace {

class Hasher {
 public:
  explicit Hasher(const EVP_MD* algorithm) { EVP_DigestInit_ex(context_.get(), algorithm, nullptr); }

  void Add(std::string_view data) { EVP_DigestUpdate(context_.get(), data.data(), data.size()); }

  std::string Finish() {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned size = 0;
    EVP_DigestFinal_ex(context_.get(), digest.data(), &size);
    std::string hex;
    for (const unsigned char byte : std::span(digest).first(size)) hex += std::format("{:02x}", byte);
    return hex;
  }

 private:
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

std::string ComputeFileDigest(const fs::path& file, const EVP_MD* algorithm) {
  Hasher hasher(algorithm);
  ReadFileChunks(file, [&](std::string_view chunk) { hasher.Add(chunk); });
  return hasher.Finish();
}

// Calls one of OpenSSL's two base64 functions. Returns std::nullopt if `input` is invalid.
std::optional<std::string> TranscodeBase64(decltype(&EVP_EncodeBlock) convert, std::string_view input) {
  std::string output(input.size() / 3 * 4 + 5, '\0');
  const int size =
      convert(reinterpret_cast<unsigned char*>(output.data()),
              reinterpret_cast<const unsigned char*>(input.data()), static_cast<int>(input.size()));
  if (size < 0) return std::nullopt;
  output.resize(size);
  return output;
}

}  // namespace

std::string ComputeSha256(std::string_view data) {
  Hasher hasher(EVP_sha256());
  hasher.Add(data);
  return hasher.Finish();
}

std::string ComputeFileSha256(const std::filesystem::path& file) {
  return ComputeFileDigest(file, EVP_sha256());
}

std::string ComputeFileSha512(const std::filesystem::path& file) {
  return ComputeFileDigest(file, EVP_sha512());
}

std::string FileDigestCache::GetDigest(const fs::path& path) {
  if (IsDirectory(path)) {
    std::string digests;
    for (const fs::path& child : ListDirectory(path))
      digests += child.filename().native() + '\0' + GetDigest(child);
    return ComputeSha256(digests);
  }
  const std::string key = path.native() + GetFileFingerprint(path);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto cached = digests_.find(key); cached != digests_.end()) return cached->second;
  }
  std::string digest = ComputeFileSha256(path);
  const std::scoped_lock lock(mutex_);
  return digests_[key] = std::move(digest);
}

std::string ComputeShortHash(std::string_view identity) { return ComputeSha256(identity).substr(0, 16); }

std::string EncodeBase64(std::string_view data) {
  return TranscodeBase64(EVP_EncodeBlock, data).value_or("");
}

std::optional<std::string> DecodeBase64(std::string_view text) {
  std::string digits;
  for (const char c : text) {
    if (c == '-' || c == '_') {
      digits += c == '-' ? '+' : '/';
    } else if (c != '=' && c != '\n' && c != '\r' && c != ' ') {
      digits += c;
    }
  }
  const size_t size = digits.size() * 3 / 4;
  digits.resize((digits.size() + 3) / 4 * 4, '=');
  auto data = TranscodeBase64(EVP_DecodeBlock, digits);
  if (data) data->resize(size);
  return data;
}

}  // namespace lockstep
