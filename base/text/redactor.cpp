#include "base/text/redactor.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <mutex>
#include <ranges>

#include "base/data/json.h"
#include "base/io/digest.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "base/text/unescape.h"
#include "base/text/unicode.h"

namespace lockstep {
namespace {

// The begin and end offsets of substrings.
using SecretRanges = std::vector<std::pair<size_t, size_t>>;

constexpr int kMaxEscapingDepth = 4;

// Returns the offset of the first of `delimiters` at or after `begin`, or the size of `text`.
size_t FindDelimiter(std::string_view text, size_t begin, std::string_view delimiters) {
  return std::min(text.find_first_of(delimiters, begin), text.size());
}

using NamePredicate = bool (*)(std::string_view);

// Returns whether the query parameter `parameter_name` of a URL in arbitrary text holds a credential. It is
// stricter than IsSecretName, because ordinary data has parameters such as "author" and "sort_key".
bool IsSecretParameterName(std::string_view parameter_name) {
  constexpr std::array kSuffixes = {"token",         "secret",     "password",       "passwd",
                                    "passphrase",    "credential", "credentials",    "signature",
                                    "authorization", "apikey",     "authkey",        "accesskey",
                                    "secretkey",     "privatekey", "subscriptionkey"};
  const std::string name = ReplaceAll(ToLower(parameter_name), "-", "_");
  const std::string joined_name = ReplaceAll(name, "_", "");
  const auto is_secret_word = [](const std::string& word) {
    return IsOneOf(word, {"auth", "pass", "pwd", "pat", "pin", "sig", "jwt"});
  };
  return name == "key" ||
         std::ranges::any_of(kSuffixes, [&](const char* suffix) { return joined_name.ends_with(suffix); }) ||
         std::ranges::any_of(Split(name, '_'), is_secret_word);
}

// Appends the values of the secret parameters of the URL whose host starts at `begin`. Returns the URL's end.
size_t FindQueryCredentials(std::string_view text, size_t begin, NamePredicate is_secret_name,
                            SecretRanges& ranges) {
  const std::string_view url = text.substr(0, FindDelimiter(text, begin, " \t\r\n\"'<>"));
  for (size_t offset = FindDelimiter(url, begin, "?"); offset < url.size();) {
    const size_t end = FindDelimiter(url, offset + 1, "&#");
    const auto [name, value] = SplitOnce(url.substr(offset + 1, end - offset - 1), '=');
    if (!value.empty() && is_secret_name(name)) ranges.emplace_back(end - value.size(), end);
    offset = end;
  }
  return url.size();
}

SecretRanges FindUrlCredentials(std::string_view text, NamePredicate is_secret_name) {
  SecretRanges ranges;
  size_t url_end = 0;
  for (size_t offset = text.find("://"); offset != std::string_view::npos;
       offset = text.find("://", offset + 3)) {
    const size_t begin = offset + 3;
    const std::string_view authority =
        text.substr(begin, FindDelimiter(text, begin, "/?# \t\r\n\"<>") - begin);
    const std::string_view user_info =
        authority.substr(0, authority.contains('@') ? authority.rfind('@') : 0);
    // A user name without a password is a token in HTTP, but an account in ssh://git@host.
    const bool is_http =
        text.substr(0, offset).ends_with("http") || text.substr(0, offset).ends_with("https");
    if (user_info.contains(':') || (is_http && !user_info.empty()))
      ranges.emplace_back(begin, begin + user_info.size());
    if (begin > url_end) url_end = FindQueryCredentials(text, begin, is_secret_name, ranges);
  }
  return ranges;
}

// Returns the credentials in `value`, the value of the variable `name`.
std::vector<std::string> ListVariableCredentials(const std::string& name, const std::string& value) {
  // A proxy variable may omit the scheme.
  const bool is_bare_proxy = ToLower(name).ends_with("_proxy") && !value.contains("://");
  const std::string url = is_bare_proxy ? "http://" + value : value;
  std::vector<std::string> credentials;
  for (const auto& [begin, end] : FindUrlCredentials(url, IsSecretName))
    credentials.push_back(url.substr(begin, end - begin));
  // The password of a malformed URL may contain any delimiter.
  if (url.contains("://") && url.contains('@')) {
    static const Regex user_info(R"(://([^/:@\s]*:\S*)@)");
    std::ranges::move(user_info.FindAll(url), std::back_inserter(credentials));
  }
  std::vector<std::string> variants;
  for (const std::string& credential : credentials) {
    for (const std::string_view part : {std::string_view(credential), SplitOnce(credential, ':').second}) {
      variants.emplace_back(part);
      if (const auto decoded = UnescapeText(part, Escaping::kPercent)) variants.push_back(decoded->text);
    }
  }
  return variants;
}

void AppendJsonStrings(const Value& value, std::vector<std::string>& strings) {
  AppendUnique(strings, value.text());
  for (const Value& item : value.list()) AppendJsonStrings(item, strings);
  for (const Value& item : value.map() | std::views::values) AppendJsonStrings(item, strings);
}

// Appends each occurrence of `pattern` in `text`, including a prefix that an engine truncated with "...".
void FindPatternRanges(std::string_view text, std::string_view pattern, SecretRanges& ranges) {
  constexpr size_t kMinPrefixSize = 8;
  const std::string_view prefix = pattern.substr(0, kMinPrefixSize);
  for (size_t offset = text.find(prefix); offset != std::string_view::npos;
       offset = text.find(prefix, offset + 1)) {
    const std::string_view suffix = text.substr(offset);
    const size_t size = std::ranges::mismatch(pattern, suffix).in1 - pattern.begin();
    if (size == pattern.size() || suffix.substr(size).starts_with("..."))
      ranges.emplace_back(offset, offset + size);
  }
}

// Searches a text, and each text that results from decoding its escape sequences.
class SecretSearch {
 public:
  explicit SecretSearch(const std::vector<std::string>& patterns) : patterns_(patterns) {}

  SecretRanges FindRanges(std::string_view text, int remaining_depth) {
    SecretRanges ranges = FindUrlCredentials(text, IsSecretParameterName);
    for (const std::string& pattern : patterns_) FindPatternRanges(text, pattern, ranges);
    if (remaining_depth == 0) return ranges;
    for (const Escaping escaping : kEscapings) {
      const auto unescaped = UnescapeText(text, escaping);
      if (!unescaped) continue;
      // Most decodings commute, so different orders reach the same text.
      int& searched_depth = searched_depths_[std::hash<std::string>()(unescaped->text)];
      if (searched_depth >= remaining_depth) continue;
      searched_depth = remaining_depth;
      for (const auto& [begin, end] : FindRanges(unescaped->text, remaining_depth - 1))
        ranges.emplace_back(unescaped->GetSourceOffset(begin), unescaped->GetSourceOffset(end));
    }
    return ranges;
  }

 private:
  const std::vector<std::string>& patterns_;
  // By the hash of the text.
  std::map<size_t, int> searched_depths_;
};

// Readers use `current` without a lock, so every version of the redactor is retained.
struct RedactorVersions {
  RedactorVersions() {
    Environment environment = MakeEngineEnvironment();
    for (const char* name : kTokenVariables) environment[name] = GetEnv(name).value_or("");
    environment["GITHUB_API_URL"] = GetEnv("GITHUB_API_URL").value_or("");
    versions.front().AddSecrets(environment);
  }

  std::mutex mutex;
  std::list<Redactor> versions{1};
  std::atomic<const Redactor*> current = &versions.front();
};

RedactorVersions& GetRedactorVersions() {
  // Never destroyed, because destructors of other static objects may log.
  static auto* const versions = new RedactorVersions;
  return *versions;
}

}  // namespace

void Redactor::AddSecret(std::string_view secret) {
  secret = Trim(secret);
  if (secret.empty()) return;
  AddPatterns(secret);
  // An engine that parses a numeric secret drops its leading zeros. Fewer digits occur in unrelated text.
  constexpr size_t kMinDigitCount = 4;
  const std::string_view digits = secret.substr(std::min(secret.find_first_not_of('0'), secret.size()));
  if (digits.size() >= kMinDigitCount && digits.find_first_not_of("0123456789") == std::string_view::npos)
    AddPatterns(digits);
  // Output may indent or prefix each line, and an engine may parse JSON and print its strings separately.
  std::vector<std::string> parts = {std::string(secret)};
  if (const auto json = TryParseJson(secret)) AppendJsonStrings(*json, parts);
  for (const std::string& part : parts) {
    for (const std::string& line : Split(part, '\n')) {
      if (line.find_first_not_of("{}[](),- \t\r") != std::string::npos) AddPatterns(Trim(line));
    }
  }
}

void Redactor::AddPatterns(std::string_view secret) {
  // A shorter base64 fragment is likely to occur in unrelated text.
  constexpr size_t kMinBase64FragmentSize = 6;
  // Covers \u00XX for each byte, escaped twice more.
  constexpr size_t kMaxEscapedBytesPerByte = 10;
  AppendUnique(patterns_, secret);
  AppendUnique(patterns_, CollapseWhitespace(secret));
  AppendUnique(patterns_, ReplaceAll(secret, " ", "+"));
  AppendUnique(patterns_, EncodeBase64(secret));
  // Inside longer data, the secret has one of three alignments. Only the characters that do not depend on the
  // adjacent bytes are matched.
  for (size_t alignment = 0; alignment < 3; ++alignment) {
    const size_t begin = (alignment * 8 + 5) / 6;
    const size_t end = (alignment + secret.size()) * 8 / 6;
    if (end < begin + kMinBase64FragmentSize) continue;
    const std::string fragment =
        EncodeBase64(std::string(alignment, ' ').append(secret)).substr(begin, end - begin);
    AppendUnique(patterns_, fragment);
    AppendUnique(patterns_, ReplaceAll(ReplaceAll(fragment, "+", "-"), "/", "_"));
  }
  context_bytes_ = std::max(context_bytes_, secret.size() * kMaxEscapedBytesPerByte);
}

void Redactor::AddSecrets(const Environment& environment) {
  for (const auto& [name, value] : environment) {
    if (IsSecretName(name)) AddSecret(value);
    for (const std::string& credential : ListVariableCredentials(name, value)) AddSecret(credential);
  }
}

// Returns sorted ranges that neither overlap nor touch.
SecretRanges Redactor::FindSecrets(std::string_view text) const {
  SecretRanges ranges = SecretSearch(patterns_).FindRanges(text, patterns_.empty() ? 0 : kMaxEscapingDepth);
  std::ranges::sort(ranges);
  SecretRanges merged;
  for (const auto& [begin, end] : ranges) {
    if (merged.empty() || begin > merged.back().second) merged.emplace_back(begin, end);
    merged.back().second = std::max(merged.back().second, end);
  }
  return merged;
}

std::string Redactor::RedactRange(std::string_view text, size_t begin, size_t end) const {
  const size_t window_begin = begin - std::min(begin, context_bytes_);
  std::string result;
  size_t offset = begin;
  for (const auto& range : FindSecrets(text.substr(window_begin, end + context_bytes_ - window_begin))) {
    const size_t secret_begin = std::max(window_begin + range.first, begin);
    const size_t secret_end = std::min(window_begin + range.second, end);
    if (secret_begin >= secret_end) continue;
    result.append(text.substr(offset, secret_begin - offset)).append("***");
    offset = secret_end;
  }
  result.append(text.substr(offset, end - offset));
  return result;
}

const Redactor& GetRedactor() { return *GetRedactorVersions().current; }

void RegisterSecrets(const Environment& environment) {
  RedactorVersions& registry = GetRedactorVersions();
  const std::scoped_lock lock(registry.mutex);
  Redactor redactor = registry.versions.back();
  redactor.AddSecrets(environment);
  if (redactor != registry.versions.back())
    registry.current = &registry.versions.emplace_back(std::move(redactor));
}

bool IsSecretName(std::string_view variable_name) {
  constexpr std::array kSubstrings = {"token", "secret", "passw",  "passphrase", "credential",
                                      "auth",  "key",    "cookie", "signature",  "webhook"};
  const std::string name = ReplaceAll(ToLower(variable_name), "-", "_");
  // These occur inside unrelated names, such as PATH, so they must be entire words.
  const auto is_secret_word = [](const std::string& word) {
    return IsOneOf(word, {"pass", "pat", "pin", "sig", "jwt"});
  };
  return std::ranges::any_of(kSubstrings, [&](const char* substring) { return name.contains(substring); }) ||
         name.ends_with("_pwd") || std::ranges::any_of(Split(name, '_'), is_secret_word);
}

std::string RedactUrlCredentials(const std::string& text) {
  static const Regex user_info(R"((?<=://)[^/\s]*@)");
  static const Regex query(R"(://[^\s?'"]*\K\?[^\s'"]*)");
  return query.RemoveMatches(user_info.RemoveMatches(text));
}

std::string RedactUrl(const std::string& url) {
  // scheme://[user info@]host[:port][/path], up to the query.
  static const Regex before_query(
      R"(\A[A-Za-z][\w+.-]*://(?:[^/?#\s]*@)?(?:\[[^\]/@\s]+\]|[^/?#:@\s]*)(?::\d+)?(?:/[^?\s]*)?(?=\?|\z))");
  return before_query.Find(url).transform(RedactUrlCredentials).value_or("(malformed URL)");
}

}  // namespace lockstep
