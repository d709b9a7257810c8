#include "engines/ampel/subject.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "base/io/files.h"
#include "base/text/text.h"
#include "engines/ampel/file_encoding.h"
#include "engines/ampel/statement.h"

namespace lockstep::ampel {
namespace {

constexpr size_t kSha256Length = 64;

// The in-toto digest algorithms, with the number of hex digits. 0 means that the length varies.
const std::map<std::string, size_t, std::less<>>& GetDigestLengths() {
  static const std::map<std::string, size_t, std::less<>> lengths = {
      {"sha256", 64},    {"sha512", 128},    {"sha1", 40},       {"sha224", 56},   {"sha384", 96},
      {"sha3_224", 56},  {"sha512_224", 56}, {"sha512_256", 64}, {"sha3_256", 64}, {"sha3_384", 96},
      {"sha3_512", 128}, {"shake128", 0},    {"shake256", 0},    {"md5", 32},      {"sm3", 64},
      {"dirHash", 64},   {"gitCommit", 40},  {"gitTree", 40},    {"gitBlob", 40},  {"gitTag", 40}};
  return lengths;
}

size_t GetDigestLength(std::string_view algorithm) {
  const auto entry = GetDigestLengths().find(algorithm);
  return entry == GetDigestLengths().end() ? 0 : entry->second;
}

bool IsSupportedByAllVersions(std::string_view algorithm) {
  return IsOneOf(algorithm, {"sha1", "sha256", "sha512"});
}

bool IsHex(std::string_view digest) {
  return digest.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

// A digest that is much too short, such as "abc123", is a deliberate placeholder and not a typo.
bool IsMistypedDigest(std::string_view algorithm, std::string_view digest) {
  const int64_t length_error =
      std::abs(std::ssize(digest) - static_cast<int64_t>(GetDigestLength(algorithm)));
  return (length_error > 0 && length_error <= 2) || !IsHex(digest);
}

bool IsAttestationSubject(const std::string& subject, const Input& input) {
  return std::ranges::any_of(input.fields["attestations"].texts(), [&](const std::string& file) {
    try {
      return ReadFirstSubject(file) == subject;
    } catch (const Error&) {
      return false;
    }
  });
}

// Adds an error to `field` if `subject` is malformed, or is probably a typo that would match no evidence.
void ValidateSubject(const YamlField& field, const std::string& subject, const Input& input) {
  static const auto algorithms = GetDigestLengths() | std::views::keys | std::ranges::to<std::vector>();
  const auto [algorithm, digest] = SplitOnce(subject, ':');
  const auto suggestion = !field || GetDigestLengths().contains(algorithm)
                              ? std::nullopt
                              : SuggestClosestName(algorithm, algorithms);
  if (suggestion) {
    field.AddError(std::format("subject: \"{}\" is not a digest algorithm", algorithm), *suggestion);
  } else if (algorithm.empty() || digest.empty() || subject.contains(' ')) {
    field.AddError(std::format("\"{}\" is not a subject", subject),
                   "write ALGORITHM:HEX, such as sha256:b3e2...");
  } else if (field && IsSupportedByAllVersions(algorithm) && IsMistypedDigest(algorithm, digest) &&
             !IsAttestationSubject(subject, input)) {
    field.AddError(
        std::format("subject: \"{}\" is not a {} digest, so no evidence would match", digest, algorithm),
        "correct it, or omit subject: to use the subject of the first attestation");
  }
}

void AppendSubjectRequirements(const std::string& subject, std::vector<std::string>& requirements) {
  const auto [algorithm, digest] = SplitOnce(subject, ':');
  if (!IsSupportedByAllVersions(algorithm)) requirements.push_back(std::format("subject:{}", algorithm));
  if (!IsHex(digest)) {
    requirements.emplace_back("subject:not-hex");
  } else if (digest != ToLower(digest)) {
    requirements.emplace_back("subject:not-lower-case-hex");
  }
  // A git object ID is a SHA-1 or a SHA-256 digest.
  const bool is_git_sha256 = algorithm.starts_with("git") && digest.size() == kSha256Length;
  if (const size_t length = GetDigestLength(algorithm);
      length != 0 && digest.size() != length && !is_git_sha256)
    requirements.emplace_back("subject:any-length");
}

}  // namespace

void SubjectResolver::ResolveSubject(const YamlField& item, Case& test) {
  std::string subject = test.input.fields["subject"].text();
  if (subject.empty()) subject = ReadDefaultSubject(item, test.input.fields["attestations"].texts());
  if (subject.empty()) return;
  ValidateSubject(item["subject"], subject, test.input);
  AppendSubjectRequirements(subject, test.requirements);
  test.input.fields.Set("subject", subject);
}

std::string SubjectResolver::ReadDefaultSubject(const YamlField& item,
                                                const std::vector<std::string>& attestations) {
  const std::string fix = "add subject: ALGORITHM:HEX";
  if (attestations.empty()) {
    item.AddError("a case without attestations needs a subject", fix);
    return "";
  }
  const std::string& file = attestations.front();
  if (!IsFile(file) && !IsDirectory(file)) return "";  // ReadInput has reported it.
  try {
    if (!subjects_by_attestation_.contains(file))
      subjects_by_attestation_.emplace(file, ReadFirstSubject(file));
    return subjects_by_attestation_.at(file);
  } catch (const Error& error) {
    const Fault& cause = error.faults().front();
    const bool is_syntax_error = cause.where.line > 0;
    const std::string hint = GetFileEncodingHint(file);
    item["attestations"].AddError(
        std::format("cannot read a subject from {}: {}",
                    is_syntax_error ? Describe(cause.where) : FormatDisplayPath(file),
                    hint.empty() ? cause.message : hint),
        is_syntax_error ? "fix the file; if it is malformed on purpose, " + fix : fix);
    return "";
  }
}

bool IsSubjectProperty(std::string_view property) {
  return GetDigestLengths().contains(property) ||
         IsOneOf(property, {"not-hex", "not-lower-case-hex", "any-length"});
}

std::string MakeProbeSubject(std::string_view property) {
  if (property == "not-hex") return "sha256:" + std::string(kSha256Length, 'x');
  if (property == "not-lower-case-hex") return "sha256:" + std::string(kSha256Length, 'A');
  if (property == "any-length") return "sha256:abc123";
  const size_t length = GetDigestLength(property);
  return std::format("{}:{}", property, std::string(length == 0 ? kSha256Length : length, 'a'));
}

}  // namespace lockstep::ampel
