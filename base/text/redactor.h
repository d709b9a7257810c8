#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/process/environment.h"

namespace lockstep {

/// Replaces secrets in text with "***". A secret is a string that was added, or the credentials in any URL.
/// It is found literally, in base64, and under up to four nested escapings (see base/text/unescape.h). Const
/// methods are thread-safe.
class Redactor {
 public:
  /// Adds `secret`, each of its lines and, if it is JSON, each of its strings. A blank string is ignored.
  void AddSecret(std::string_view secret);

  /// Adds the value of each variable of `environment` that satisfies IsSecretName, and the credentials of the
  /// URLs in the others.
  void AddSecrets(const Environment& environment);

  bool HasSecret(std::string_view text) const { return !FindSecrets(text).empty(); }

  /// Returns `text` with every secret replaced.
  [[nodiscard]] std::string Redact(std::string_view text) const { return RedactRange(text, 0, text.size()); }

  /// Like Redact, but returns only the bytes from `begin` to `end`. A secret that crosses either offset is
  /// also replaced.
  [[nodiscard]] std::string RedactRange(std::string_view text, size_t begin, size_t end) const;

  /// The number of bytes that RedactRange reads on each side of its range.
  size_t context_bytes() const { return context_bytes_; }

  /// Whether any secret was added. If not, only the credentials of URLs are redacted.
  bool has_patterns() const { return !patterns_.empty(); }

  bool operator==(const Redactor&) const = default;

 private:
  std::vector<std::pair<size_t, size_t>> FindSecrets(std::string_view text) const;
  void AddPatterns(std::string_view secret);

  std::vector<std::string> patterns_;
  size_t context_bytes_ = 4096;
};

/// Returns the redactor for all output of this process. It has the GitHub tokens, the proxy credentials and
/// everything passed to RegisterSecrets before the call. Lock-free, so a forked child may call it.
const Redactor& GetRedactor();

/// Calls AddSecrets with `environment` on the redactor of this process. Thread-safe.
void RegisterSecrets(const Environment& environment);

/// Apply the redactor of this process to `text`.
[[nodiscard]] inline std::string RedactSecrets(std::string_view text) { return GetRedactor().Redact(text); }
inline bool HasSecret(std::string_view text) { return GetRedactor().HasSecret(text); }

/// Returns whether `variable_name` suggests a credential, as API_TOKEN and DB_PASSWORD do.
bool IsSecretName(std::string_view variable_name);

/// Returns `text` with the user name, password and query removed from each URL in it.
std::string RedactUrlCredentials(const std::string& text);

/// Returns `url` without its user name, password and query. Returns "(malformed URL)" if the host cannot be
/// identified, because any substring of such a URL may be a credential.
std::string RedactUrl(const std::string& url);

}  // namespace lockstep
