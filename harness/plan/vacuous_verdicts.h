#pragma once

#include <vector>

#include "harness/config/config.h"
#include "lockstep/case.h"

namespace lockstep {

/// Sets Expectation::allows_vacuous in each of `cases` whose policy file another case of the project expects
/// to accept an input, and Case::depends_on_other_suites in those for which there is no such case. `cases`
/// are all cases under `config.root`, before selection. The project's other suites are read only if
/// necessary, and their errors are ignored.
void ResolveVacuousExpectations(const Config& config, std::vector<Case>& cases);

}  // namespace lockstep
