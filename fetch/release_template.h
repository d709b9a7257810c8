#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "base/text/template.h"
#include "fetch/source.h"

namespace lockstep {

/// Returns the values of {version}, {tag}, {os} and {arch} for `version` on `platform`, such as
/// "linux-amd64".
Placeholders MakeReleasePlaceholders(const EngineIdentity& identity, const std::string& version,
                                     const std::string& platform);

/// Parses `field` as a template with those four placeholders and `extra_names`. Returns the template
/// `default_text` if the field is absent or invalid; errors are added to the field's document.
Template ReadReleaseTemplate(const YamlField& field, std::vector<std::string> extra_names = {},
                             const std::string& default_text = "");

/// Returns the version in `tag`, or std::nullopt unless it is a version after the engine's tag prefix, one of
/// `former_prefixes`, or a conventional prefix: "", "v", "ENGINE-", "ENGINE-v", "release-" or "release-v".
std::optional<std::string> ParseReleaseTag(const EngineIdentity& identity, const std::string& tag,
                                           std::vector<std::string> former_prefixes = {});

}  // namespace lockstep
