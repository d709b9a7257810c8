#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "lockstep/contract.h"

namespace lockstep::contracts {

/// Adds a diagnostic for each hook of `contract` that would make its check pass vacuously. `locate_hook`
/// returns the location of a hook, given its name.
void ValidateHooks(const Contract& contract, const std::function<Location(const std::string&)>& locate_hook,
                   Diagnostics& diagnostics);

/// Returns one case for each check of `contract`, in `suite` and located at `where`.
std::vector<Case> MakeCases(const std::shared_ptr<const Contract>& contract, const std::string& suite,
                            const Location& where);

}  // namespace lockstep::contracts
