#pragma once

#include <memory>

#include "suites/suite_format.h"

namespace lockstep {

/// Creates the format of `.ptests.yaml` files, whose cases contain the engine's input fields directly.
std::unique_ptr<SuiteFormat> MakePtestsFormat(const FormatContext& context);

}  // namespace lockstep
