#pragma once

#include <string>
#include <vector>

#include "harness/config/config.h"
#include "lockstep/case.h"
#include "lockstep/result.h"

/// Queries and transformations of loaded cases and their cells that several analyses share.
namespace lockstep {

/// Returns true if `test` is a single input that depends on no other case.
bool IsStandalone(const Case& test);

/// Returns `cases` without their requirements, so that no runner skips them.
std::vector<Case> RemoveRequirements(std::vector<Case> cases);

/// Returns true if lockstep could not pass the input of `test` to the runner of `cell`, so that the engine's
/// result is unknown. A procedure that returns "unsupported" has not completed its input either.
bool IsInexpressible(const Case& test, const Cell& cell);

/// Returns true if one of the attempts of `cell` is a timeout.
bool HasTimedOut(const Cell& cell);

/// Returns the case that `query` selects, as the last element, preceded by its prerequisites and the earlier
/// steps of its job. `query` is tried as an id, then as a name, then as a --filter pattern. Throws Error
/// unless it selects exactly one of `cases`.
std::vector<Case> FindCaseWithDependencies(std::vector<Case> cases, const std::string& query);

/// Returns the paths in the policy field of `test`, relative to `config.root`. Returns the suite file if that
/// field is absent or names only generated files.
std::vector<std::string> GetPolicyPaths(const Case& test, const Config& config);

}  // namespace lockstep
