#pragma once

#include <memory>

#include "base/data/yaml.h"
#include "lockstep/contract.h"

namespace lockstep::contracts {

/// Returns the contract whose hook templates are in `root`. Errors are added to the document's diagnostics;
/// if there are any, the contract must not be used.
std::shared_ptr<const Contract> ReadContract(const YamlField& root);

}  // namespace lockstep::contracts
