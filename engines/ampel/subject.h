#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/data/yaml.h"
#include "lockstep/case.h"

namespace lockstep::ampel {

/// Determines the subjects of cases, reading each attestation once.
class SubjectResolver {
 public:
  /// Sets the `subject` field of `test` to the one in `item`, or else to the first subject of its first
  /// attestation. Adds a "subject:..." requirement for each property that some versions of the command line
  /// reject. Adds any errors to `item`.
  void ResolveSubject(const YamlField& item, Case& test);

 private:
  std::string ReadDefaultSubject(const YamlField& item, const std::vector<std::string>& attestations);

  std::map<std::string, std::string> subjects_by_attestation_;
};

/// Returns whether "subject:`property`" is a valid requirement.
bool IsSubjectProperty(std::string_view property);

/// Returns a subject that the engine accepts if and only if it meets the requirement "subject:`property`".
std::string MakeProbeSubject(std::string_view property);

}  // namespace lockstep::ampel
