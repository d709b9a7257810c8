#pragma once

#include <string>

#include "runners/profile/profile.h"

namespace lockstep::commands {

/// Returns the content of schemas/KIND.schema.json. `kind` is "suite", "config" or "report".
std::string GetPublishedSchema(const std::string& kind);

/// Returns the JSON Schema for the suites of `profile`: that of its engine's extension, or else the published
/// schema with the profile's fields and verdicts.
std::string MakeSuiteSchema(const Profile& profile);

}  // namespace lockstep::commands
