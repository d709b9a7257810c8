#include "fetch/sources/sources.h"

#include <algorithm>
#include <array>

namespace lockstep {

Sources ReadSources(const YamlField& list, const EngineIdentity& identity) {
  using Reader = std::pair<const char*, decltype(&ReadUrlSource)>;
  constexpr std::array<Reader, 5> kReaders = {{{"github", ReadGitHubSource},
                                               {"url", ReadUrlSource},
                                               {"go", ReadGoSource},
                                               {"conda", ReadCondaSource},
                                               {"install", ReadCommandSource}}};
  Sources sources;
  for (const YamlField& item : list.GetItems()) {
    const auto* reader = std::ranges::find_if(
        kReaders, [&](const Reader& candidate) { return item[candidate.first].is_present(); });
    if (reader == kReaders.end()) {
      item.AddError("unknown kind of source", "add one of the keys github, url, go, conda or install");
    } else {
      sources.push_back(reader->second(item, identity));
    }
  }
  return sources;
}

}  // namespace lockstep
