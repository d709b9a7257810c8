#pragma once

#include <chrono>
#include <string>

#include "fetch/metadata_store.h"
#include "runners/profile/profile.h"
#include "runners/program.h"

namespace lockstep {

/// Throws Error if the file `path`, of release `version`, cannot start on this machine: it has another
/// architecture, or its interpreter or a shared library is missing or too old. A check that exceeds `timeout`
/// passes. A pass is cached in `store` until the file changes.
void VerifyProgramStarts(const Profile& profile, const std::string& path, const std::string& version,
                         const RunnerOverrides& overrides, const MetadataStore& store,
                         std::chrono::milliseconds timeout);

/// Returns whether `reported`, the version that a program of `release` prints or announces, is another
/// version. Text that is not a version, such as "devel", is no conflict, nor is the number in the profile's
/// `version.misreported`.
bool HasVersionConflict(const Profile& profile, const std::string& release, const std::string& reported);

}  // namespace lockstep
