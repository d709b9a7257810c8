#include "fetch/sources/github_api.h"

#include <format>

#include "base/data/json.h"
#include "base/process/environment.h"
#include "base/text/duration.h"
#include "base/text/redactor.h"
#include "base/text/regex.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

constexpr const char* kPublicApiUrl = "https://api.github.com";
constexpr const char* kJsonMediaType = "application/vnd.github+json";
constexpr int kMaxPages = 100;
// GitHub lists at most this many releases, and returns 422 for the next page.
constexpr size_t kMaxListedReleases = 1000;

std::string GetDefaultApiUrl() { return GetEnv("GITHUB_API_URL").value_or(kPublicApiUrl); }

// Returns the token for `api_url`, or an empty string. GITHUB_TOKEN belongs to the API in GITHUB_API_URL,
// which is not github.com in Actions on GitHub Enterprise.
std::string FindToken(const std::string& api_url) {
  const bool is_public = GetUrlOrigin(api_url) == GetUrlOrigin(kPublicApiUrl);
  const bool is_default = GetUrlOrigin(api_url) == GetUrlOrigin(GetDefaultApiUrl());
  const std::vector<std::pair<const char*, bool>> candidates = {{"GH_ENTERPRISE_TOKEN", !is_public},
                                                                {"GITHUB_ENTERPRISE_TOKEN", !is_public},
                                                                {"GH_TOKEN", is_default || is_public},
                                                                {"GITHUB_TOKEN", is_default}};
  for (const auto& [name, is_applicable] : candidates) {
    if (const auto token = GetEnv(name); token && is_applicable) return std::string(Trim(*token));
  }
  return "";
}

// Returns the URL of the web server that belongs to `api_url`: https://github.com for https://api.github.com,
// and https://HOST for https://HOST/api/v3.
std::string GetWebUrl(const std::string& api_url) {
  constexpr std::string_view kEnterpriseSuffix = "/api/v3";
  if (api_url.ends_with(kEnterpriseSuffix))
    return api_url.substr(0, api_url.size() - kEnterpriseSuffix.size());
  const bool is_hosted = api_url == kPublicApiUrl || api_url.ends_with(".ghe.com");
  return is_hosted ? ReplaceAll(api_url, "://api.", "://") : api_url;
}

// Reduces `page` to the fields that lockstep uses. Most of its size is release notes.
Value ExtractUsedFields(const Value& page) {
  Value::List releases;
  for (const Value& release : page.list()) {
    Value::List assets;
    for (const Value& asset : release["assets"].list()) {
      Value& reduced_asset = assets.emplace_back();
      for (const char* key : {"name", "state", "size", "digest", "url", "browser_download_url"})
        reduced_asset.Set(key, asset[key]);
    }
    Value& reduced_release = releases.emplace_back();
    for (const char* key : {"tag_name", "draft", "prerelease"}) reduced_release.Set(key, release[key]);
    reduced_release.Set("assets", std::move(assets));
  }
  return releases;
}

}  // namespace

GitHubApi::GitHubApi(std::string repository, const std::string& api_url)
    : repository_(std::move(repository)),
      base_url_(api_url.empty() ? GetDefaultApiUrl() : api_url),
      token_(FindToken(base_url_)) {
  if (!token_.empty()) RegisterSecrets({{"GITHUB_TOKEN", token_}});
  while (base_url_.ends_with('/')) base_url_.pop_back();
}

HttpResponse GitHubApi::SendRequest(HttpRequest request, const std::string& accept) const {
  if (is_unreachable_) throw ConnectionError(RedactUrl(base_url_) + " is unreachable");
  // Most URLs come from the server's responses, so they can refer to any host or to a local file.
  const std::string origin = GetUrlOrigin(request.url);
  if (!origin.starts_with("http")) throw Error(RedactUrl(request.url) + " is not an HTTP URL");
  request.headers.insert(request.headers.end(), {"Accept: " + accept, "X-GitHub-Api-Version: 2022-11-28"});
  if (!token_.empty() && origin == GetUrlOrigin(base_url_))
    request.headers.push_back("Authorization: Bearer " + token_);
  try {
    return HttpGet(request);
  } catch (const ConnectionError&) {
    if (request.output_file.empty()) is_unreachable_ = true;
    throw;
  }
}

HttpResponse GitHubApi::SendApiRequest(const HttpRequest& request) const {
  const std::scoped_lock lock(api_mutex_);
  if (std::chrono::steady_clock::now() < rate_limit_end_) return rate_limit_response_;
  HttpResponse response = SendRequest(request, kJsonMediaType);
  if (const auto delay = response.GetRetryDelay(); delay && response.IsRateLimited()) {
    rate_limit_response_ = response;
    rate_limit_end_ = std::chrono::steady_clock::now() + *delay;
  }
  return response;
}

void GitHubApi::ThrowHttpError(const std::string& url, const HttpResponse& response) const {
  const std::string server_message =
      RedactSecrets(RedactUrlCredentials(TryParseJson(response.body).value_or(Value())["message"].text()));
  std::string message = std::format("{} returned HTTP {}", RedactUrl(url), response.status);
  if (!server_message.empty()) message += ": " + TruncateMiddle(server_message, 200);
  if (response.IsRateLimited()) {
    message += "; the rate limit is exhausted";
    if (const auto delay = response.GetRetryDelay()) message += " and resets in " + FormatDuration(*delay);
    throw TransientServerError(
        message, token_.empty() ? "set GITHUB_TOKEN for a higher limit" : "wait, or commit a lockstep.lock");
  }
  if (response.IsTransientFailure()) throw TransientServerError(message);
  if (response.status == 401) throw Error(message, "renew or unset the token in GH_TOKEN or GITHUB_TOKEN");
  if (response.status == 404 && token_.empty())
    throw Error(message, "if the repository is private, set GITHUB_TOKEN");
  throw Error(message);
}

Value GitHubApi::ParseResponse(const std::string& url, const HttpResponse& response) const {
  if (response.status != 200) ThrowHttpError(url, response);
  auto json = TryParseJson(response.body);
  if (!json) throw Error(RedactUrl(url) + " did not return JSON", "check GITHUB_API_URL and your proxy");
  return std::move(*json);
}

Value::List GitHubApi::ListReleases(const MetadataStore& metadata) const {
  static const Regex next_page(R"re(<([^>]*)>\s*;\s*rel="next")re");
  Value::List releases;
  std::string url = std::format("{}/repos/{}/releases?per_page=100", base_url_, repository_);
  for (int page_count = 0; !url.empty(); ++page_count) {
    if (page_count == kMaxPages)
      throw Error(std::format("the release list of {} exceeds {} pages", repository_, kMaxPages));
    const std::string page_key = "github page " + url;
    Value page = metadata.LoadValue(page_key);
    HttpRequest request{.url = url};
    if (!page["etag"].text().empty()) request.headers.push_back("If-None-Match: " + page["etag"].text());
    const HttpResponse response = SendApiRequest(request);
    if (response.status == 422 && releases.size() >= kMaxListedReleases) break;
    if (response.status != 304 || page["etag"].text().empty()) {
      const Value body = ParseResponse(url, response);
      if (!body.As<Value::List>()) throw Error(RedactUrl(url) + " did not return a list of releases");
      page = Value::Map{{"etag", response.GetHeader("etag")},
                        {"next", next_page.Find(response.GetHeader("link")).value_or("")},
                        {"releases", ExtractUsedFields(body)}};
      metadata.StoreRecord(page_key, page);
    }
    releases.insert(releases.end(), page["releases"].list().begin(), page["releases"].list().end());
    url = page["next"].text();
  }
  return releases;
}

Value GitHubApi::FindRelease(const std::string& tag) const {
  const std::string url =
      std::format("{}/repos/{}/releases/tags/{}", base_url_, repository_, EncodeUrlComponent(tag));
  const HttpResponse response = SendApiRequest({.url = url});
  if (response.status == 404) return {};
  Value release = ParseResponse(url, response);
  if (release["tag_name"].text() != tag)
    throw Error(std::format("{} did not return release {}", RedactUrl(url), tag));
  return release;
}

std::string GitHubApi::DownloadAsset(const Value& asset, HttpRequest request) const {
  // A private repository requires the API URL, but only the browser URL is exempt from the rate limit.
  const std::string& browser_url = asset["browser_download_url"].text();
  const std::string& api_url = asset["url"].text();
  request.url = browser_url.empty() || (!token_.empty() && !api_url.empty()) ? api_url : browser_url;
  HttpResponse response = SendRequest(request, "application/octet-stream");
  if (response.status != 200) ThrowHttpError(request.url, response);
  return std::move(response.body);
}

void GitHubApi::DownloadPublicAsset(const std::string& tag, const std::string& name,
                                    HttpRequest request) const {
  request.url = std::format("{}/{}/releases/download/{}/{}", GetWebUrl(base_url_), repository_,
                            EncodeUrlComponent(tag), EncodeUrlComponent(name));
  if (const HttpResponse response = HttpGet(request); response.status != 200)
    ThrowHttpError(request.url, response);
}

}  // namespace lockstep
