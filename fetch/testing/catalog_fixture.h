#pragma once

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"
#include "fetch/catalog.h"
#include "fetch/sources/sources.h"
#include "fetch/testing/github_server.h"

namespace lockstep::test {

/// Provides an engine called "tool" with tags such as tool-1.2, an empty cache and a fake GitHub server.
class CatalogTestBase : public testing::Test {
 protected:
  static constexpr const char* kGitHubSource =
      "- {github: acme/tool, asset: 'tool-{os}-{arch}', checksums: sums.txt}\n";

  /// Returns a new catalog, as each run creates, for the YAML list `sources`.
  Catalog MakeCatalog(const std::string& sources = kGitHubSource) {
    Diagnostics diagnostics;
    const EngineIdentity identity{"tool", "tool-", sandbox.path()};
    const YamlDocument document(sources, "profile.yaml", diagnostics);
    const Sources parsed_sources = ReadSources(document.root(), identity);
    diagnostics.ThrowIfAny();
    return {identity, parsed_sources, options, pins};
  }

  /// Installs `version` and returns the program's content, or the error message.
  std::string Install(const std::string& version, const std::string& sources = kGitHubSource) {
    try {
      return ReadFile(MakeCatalog(sources).Install(version).program);
    } catch (const Error& error) {
      return error.what();
    }
  }

  /// Publishes a release whose program has `content`.
  void Publish(const std::string& version, const std::string& content = "program") {
    github.Publish({"tool-" + version, {{asset, content}}});
  }

  const std::string asset = "tool-" + GetHostPlatform();
  Sandbox sandbox;
  GitHubServer github;
  ScopedEnv api{"GITHUB_API_URL", github.url()};
  ScopedEnv no_gh_token{"GH_TOKEN", std::nullopt};
  ScopedEnv no_github_token{"GITHUB_TOKEN", std::nullopt};
  FetchOptions options{Cache(sandbox / "cache")};
  std::shared_ptr<Pins> pins = std::make_shared<Pins>(Pins::Mode::kNone, EnginePins{});
};

}  // namespace lockstep::test
