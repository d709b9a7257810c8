#include "fetch/go/module_paths.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "base/text/text.h"

namespace lockstep {

GoModulePaths::GoModulePaths(const YamlField& field) {
  if (!field.is_map()) {
    entries_.push_back({.path = field.ReadString()});
  } else {
    for (const YamlField& entry : field.GetEntries()) {
      try {
        entries_.push_back({VersionRange::Parse(entry.key()), entry.ReadString()});
      } catch (const Error& error) {
        entry.AddError(error);
      }
      if (!entry)
        entry.AddError(std::format("version range \"{}\" has no module path", entry.key()), "add the path");
    }
    if (field.GetEntries().empty())
      field.AddError(std::format("\"{}\" is an empty map", field.key()), "specify a module path");
  }
  for (const Entry& entry : entries_) {
    if (entry.Contains(Version::Newest())) AppendUnique(paths_, entry.path);
  }
  for (const Entry& entry : std::views::reverse(entries_)) AppendUnique(paths_, entry.path);
}

const std::string& GoModulePaths::GetPath(const std::string& version) const {
  const Version parsed = Version::Parse(version).value_or(Version::Newest());
  const auto match =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.Contains(parsed); });
  if (match == entries_.end()) {
    throw Error(std::format("the profile has no module path for {}", version),
                "add a version range that contains it to the map of module paths");
  }
  return match->path;
}

}  // namespace lockstep
