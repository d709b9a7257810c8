#pragma once

#include <map>
#include <set>
#include <string>

#include "lockstep/case.h"

namespace lockstep::ampel {

/// From v1.3.9, AMPEL discards collected evidence that has no verified signature, and its result does not
/// show this if other evidence remains. A policy can then fail because of the missing evidence, whatever its
/// content. This class makes such cases require an engine that admits the evidence.
class UnsignedEvidenceDetector {
 public:
  /// Adds "unsigned-evidence:TYPE" to the requirements of `test` for each `fs:` or `jsonl:` collector with
  /// unsigned evidence that the `policy_documents` would evaluate. Adds nothing if `test` expects PASS, or if
  /// its `reason` asserts that evidence is absent.
  void AddRequirements(const Value::List& policy_documents, Case& test);

 private:
  /// Returns the subject digests of the unsigned statements in or below `path`.
  const std::set<std::string>& GetUnsignedDigests(const std::string& path);

  std::map<std::string, std::set<std::string>> digests_by_path_;
};

}  // namespace lockstep::ampel
