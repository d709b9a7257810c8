#pragma once

#include "base/data/yaml.h"
#include "fetch/source.h"

namespace lockstep {

/// Parses `list`, the value of a `sources` key. Errors are added to its document.
Sources ReadSources(const YamlField& list, const EngineIdentity& identity);

/// Each function parses one `item` of that list.
std::shared_ptr<Source> ReadGitHubSource(const YamlField& item, const EngineIdentity& identity);
std::shared_ptr<Source> ReadUrlSource(const YamlField& item, const EngineIdentity& identity);
std::shared_ptr<Source> ReadGoSource(const YamlField& item, const EngineIdentity& identity);
std::shared_ptr<Source> ReadCondaSource(const YamlField& item, const EngineIdentity& identity);
std::shared_ptr<Source> ReadCommandSource(const YamlField& item, const EngineIdentity& identity);

}  // namespace lockstep
