#pragma once

#include <filesystem>
#include <memory>

#include "suites/case_extension.h"

namespace lockstep::ampel {

/// Creates the extension that completes AMPEL cases. It resolves what the library and the command line would
/// resolve differently, so that every runner gets the same input: the context, the subject and the collector
/// paths. It also adds the requirements and input files of the policy. `root` is the run's directory.
std::unique_ptr<CaseExtension> MakeCaseExtension(const std::filesystem::path& root);

}  // namespace lockstep::ampel
