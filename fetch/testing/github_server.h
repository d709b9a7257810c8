#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "fetch/testing/server.h"
#include "lockstep/value.h"

namespace lockstep::test {

/// A fake of GitHub's releases API on loopback, for any repository name. It implements pagination and ETags,
/// and redirects downloads to a second server, as GitHub does.
class GitHubServer {
 public:
  struct Release {
    std::string tag;
    /// File contents by asset name.
    std::map<std::string, std::string> assets;
    bool draft = false;
    bool prerelease = false;
    /// Overrides the published digest of every asset. An empty string publishes none.
    std::optional<std::string> digest;
  };

  using FaultHandler = std::function<std::optional<Server::Response>(const Server::Request&)>;

  /// Adds `release` at the start of the list, replacing any release with the same tag.
  void Publish(Release release);

  /// Passes each request to either server to `handler` first. A response from it replaces the normal one.
  void InjectFault(FaultHandler handler);

  /// Makes the repository private, accessible only with `token`.
  void RequireToken(const std::string& token);

  const std::string& url() const { return api_.url(); }
  const Server& api() const { return api_; }
  const Server& storage() const { return storage_; }

 private:
  Server::Response HandleApiRequest(const Server::Request& request);
  Server::Response HandleStorageRequest(const Server::Request& request);
  Server::Response MakeListPage(const Server::Request& request) const;
  Value MakeReleaseJson(const Release& release) const;

  std::mutex mutex_;
  std::vector<Release> releases_;
  std::map<std::string, Value> release_json_;
  std::string token_;
  FaultHandler fault_handler_ = [](const Server::Request&) { return std::nullopt; };
  Server storage_{[this](const Server::Request& request) { return HandleStorageRequest(request); }};
  Server api_{[this](const Server::Request& request) { return HandleApiRequest(request); }};
};

}  // namespace lockstep::test
