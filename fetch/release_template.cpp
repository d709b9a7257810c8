#include "fetch/release_template.h"

#include "base/data/version.h"
#include "base/text/text.h"

namespace lockstep {

Placeholders MakeReleasePlaceholders(const EngineIdentity& identity, const std::string& version,
                                     const std::string& platform) {
  const auto [os, arch] = SplitOnce(platform, '-');
  return {{"version", version},
          {"tag", identity.tag_prefix + version},
          {"os", std::string(os)},
          {"arch", std::string(arch)}};
}

Template ReadReleaseTemplate(const YamlField& field, std::vector<std::string> extra_names,
                             const std::string& default_text) {
  extra_names.insert(extra_names.end(), {"version", "tag", "os", "arch"});
  const auto parse_template = [&](const std::string& text) { return Template(text, extra_names); };
  return field.ParseWith(parse_template).value_or(parse_template(default_text));
}

std::optional<std::string> ParseReleaseTag(const EngineIdentity& identity, const std::string& tag,
                                           std::vector<std::string> former_prefixes) {
  const auto parse_after = [&](const std::vector<std::string>& prefixes,
                               size_t min_precision) -> std::optional<std::string> {
    for (const std::string& prefix : prefixes) {
      if (!tag.starts_with(prefix)) continue;
      std::string text = tag.substr(prefix.size());
      const auto version = Version::Parse(text);
      if (version && version->precision() >= min_precision && text.find_first_of("0123456789") == 0)
        return text;
    }
    return std::nullopt;
  };
  former_prefixes.insert(former_prefixes.begin(), identity.tag_prefix);
  // After an undeclared prefix, a single number is more likely a date or a build number.
  return parse_after(former_prefixes, 1).or_else([&] {
    return parse_after({"", "v", identity.engine + "-", identity.engine + "-v", "release-", "release-v"}, 2);
  });
}

}  // namespace lockstep
