#include "fetch/go/worker_recipe.h"

#include <format>

#include "fetch/release_template.h"

namespace lockstep {

GoWorkerRecipe ReadGoWorkerRecipe(const YamlField& head,
                                  const std::function<std::string(const std::string&)>& read_source) {
  head.ValidateKeys({"go-worker", "optional-sources", "module", "branch", "fallback", "ldflags", "versions"});
  const auto parse_fallback = [](const std::string& text) {
    if (!Version::Parse(text))
      throw Error(std::format(R"("fallback" must be a version, not "{}")", text),
                  "specify a tag, such as v1.2.3");
    return text;
  };
  std::vector<std::string> optional_sources;
  for (const YamlField& item : head["optional-sources"].GetItems())
    optional_sources.push_back(item.ParseWith(read_source).value_or(""));
  return {.module = GoModulePaths(head.GetRequired("module", "example.com/owner/library")),
          .source = head["go-worker"].ParseWith(read_source).value_or(""),
          .optional_sources = optional_sources,
          .branch = head["branch"] ? head["branch"].ReadString() : "main",
          .fallback = head["fallback"].ParseWith(parse_fallback).value_or(""),
          .linker_flags = ReadReleaseTemplate(head["ldflags"]),
          .versions = head["versions"].ParseWith(VersionRange::Parse)};
}

}  // namespace lockstep
