#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "fetch/generated_file_cache.h"
#include "lockstep/case.h"
#include "runners/profile/profile.h"

namespace lockstep {

/// The expected verdict of a case with `expect: UNSUPPORTED`.
inline constexpr std::string_view kUnsupportedVerdict = "UNSUPPORTED";

/// The parsed `self-test:` list of a profile.
struct SelfTestCases {
  /// In execution order. Case::requirements has only the explicit `requires:`.
  std::vector<Case> cases;
  /// The input files that are not inline, and therefore not covered by the profile's fingerprint.
  std::vector<std::string> external_files;
};

/// Parses the self-test of `profile`, and writes its `inline-files` to directories in `cache`. Returns the
/// formatted diagnostics if a case is malformed. Throws Error if `cache` is not writable.
std::expected<SelfTestCases, std::string> ReadSelfTestCases(const Profile& profile,
                                                            const GeneratedFileCache& cache);

}  // namespace lockstep
