#pragma once

#include <map>
#include <string>
#include <string_view>

namespace lockstep {

/// Returns the JSON Schemas and the HTML report's templates, keyed by path relative to harness/.
const std::map<std::string, std::string_view>& GetEmbeddedFiles();

}  // namespace lockstep
