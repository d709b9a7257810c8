#include "engines/ampel/unsigned_evidence.h"

#include <algorithm>
#include <format>

#include "base/io/files.h"
#include "base/text/text.h"
#include "engines/ampel/policy.h"
#include "engines/ampel/statement.h"
#include "suites/directory_walk.h"

namespace lockstep::ampel {
namespace {

bool CanMissingEvidenceSatisfy(const Expectation& expectation) {
  return expectation.kind == Expectation::Kind::kVerdict && expectation.verdict != "PASS" &&
         !expectation.reason.contains("no verified attestations") &&
         !expectation.reason.contains("required attestations missing");
}

bool DeclaresIdentities(const Value& element) {
  return !element["identities"].list().empty() || !element["common"]["identities"].list().empty();
}

bool RequiresIdentitiesInAllPolicies(const Value& element) {
  const auto requires_identities = [](const Value* child) { return RequiresIdentitiesInAllPolicies(*child); };
  return DeclaresIdentities(element) ||
         (!element.Find("tenets") && std::ranges::all_of(ListChildElements(element), requires_identities));
}

// If identities are required, every version rejects unsigned evidence, and does so because of the policy.
bool RequiresIdentities(const Value::List& policy_documents, const Input& input) {
  return !input.fields["signers"].list().empty() || DeclaresIdentities(policy_documents.front()) ||
         std::ranges::all_of(policy_documents, RequiresIdentitiesInAllPolicies);
}

// Without identities the engine has no keys, so it can verify only Sigstore bundles, not DSSE envelopes.
void InsertUnsignedDigests(const Value& document, std::set<std::string>& digests) {
  if (document.Find("verificationMaterial") || document.Find("verification_material")) return;
  const Value statement = ExtractStatement(document);
  for (const Value& subject : statement["subject"].list()) {
    for (const auto& [algorithm, digest] : subject["digest"].map()) digests.insert(ToLower(digest.text()));
  }
}

}  // namespace

void UnsignedEvidenceDetector::AddRequirements(const Value::List& policy_documents, Case& test) {
  const Value& fields = test.input.fields;
  if (!fields.Find("collectors") || !CanMissingEvidenceSatisfy(test.expect) ||
      RequiresIdentities(policy_documents, test.input))
    return;
  // A chain evaluates evidence about other subjects.
  const bool has_chain = std::ranges::any_of(ListElements(policy_documents), [](const Value* element) {
    return !(*element)["chain"].list().empty();
  });
  const std::string subject_digest = ToLower(SplitOnce(fields["subject"].text(), ':').second);
  for (const std::string& collector : fields["collectors"].texts()) {
    const auto [type, path] = SplitOnce(collector, ':');
    if (!IsOneOf(type, {"fs", "jsonl"})) continue;
    const std::set<std::string>& digests = GetUnsignedDigests(std::string(path));
    if (has_chain ? !digests.empty() : digests.contains(subject_digest))
      AppendUnique(test.requirements, std::format("unsigned-evidence:{}", type));
  }
}

const std::set<std::string>& UnsignedEvidenceDetector::GetUnsignedDigests(const std::string& path) {
  const auto [entry, is_new] = digests_by_path_.try_emplace(path);
  if (!is_new) return entry->second;
  for (const fs::path& file : ListFilesAtPath(path, Symlinks::kSkip)) {
    for (const Value& document : ReadEvidenceDocuments(file)) InsertUnsignedDigests(document, entry->second);
  }
  return entry->second;
}

}  // namespace lockstep::ampel
