#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>

#include "fetch/http.h"
#include "fetch/metadata_store.h"
#include "lockstep/value.h"

namespace lockstep {

/// A client for the releases of one repository in GitHub's REST API. Releases and assets are the API's JSON
/// objects. Thread-safe. Every method throws Error on failure.
class GitHubApi {
 public:
  /// `repository` is OWNER/NAME. An empty `api_url` defaults to $GITHUB_API_URL, then to that of github.com.
  GitHubApi(std::string repository, const std::string& api_url);

  const std::string& base_url() const { return base_url_; }

  /// Returns the releases on all pages. Pages are cached in `metadata` and revalidated by ETag.
  Value::List ListReleases(const MetadataStore& metadata) const;

  /// Returns the published release with `tag`, or null.
  Value FindRelease(const std::string& tag) const;

  /// Downloads `asset` to `request.output_file` if that is set; otherwise returns its content.
  std::string DownloadAsset(const Value& asset, HttpRequest request) const;

  /// Downloads the asset `name` of release `tag` to `request.output_file` without a token or an API call.
  /// Fails for a draft or a private repository.
  void DownloadPublicAsset(const std::string& tag, const std::string& name, HttpRequest request) const;

 private:
  HttpResponse SendApiRequest(const HttpRequest& request) const;
  HttpResponse SendRequest(HttpRequest request, const std::string& accept) const;
  [[noreturn]] void ThrowHttpError(const std::string& url, const HttpResponse& response) const;
  Value ParseResponse(const std::string& url, const HttpResponse& response) const;

  std::string repository_;
  std::string base_url_;
  std::string token_;
  mutable std::atomic<bool> is_unreachable_ = false;
  // GitHub requires serial API calls, and none while a rate limit lasts.
  mutable std::mutex api_mutex_;
  mutable HttpResponse rate_limit_response_;
  mutable std::chrono::steady_clock::time_point rate_limit_end_;
};

}  // namespace lockstep
