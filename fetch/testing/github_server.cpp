#include "fetch/testing/github_server.h"

#include <format>

#include "base/io/digest.h"
#include "base/text/text.h"

namespace lockstep::test {
namespace {

constexpr size_t kPageSize = 2;

Server::Response MakeNotFoundResponse() { return {404, R"({"message": "Not Found"})"}; }

std::string GetOrEmpty(const std::map<std::string, std::string>& map, const std::string& key) {
  return map.contains(key) ? map.at(key) : "";
}

}  // namespace

void GitHubServer::Publish(Release release) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(releases_, [&](const Release& existing) { return existing.tag == release.tag; });
  release_json_[release.tag] = MakeReleaseJson(release);
  releases_.insert(releases_.begin(), std::move(release));
}

void GitHubServer::InjectFault(FaultHandler handler) {
  const std::scoped_lock lock(mutex_);
  fault_handler_ = std::move(handler);
}

void GitHubServer::RequireToken(const std::string& token) {
  const std::scoped_lock lock(mutex_);
  token_ = token;
}

Value GitHubServer::MakeReleaseJson(const Release& release) const {
  Value::List assets;
  for (const auto& [name, content] : release.assets) {
    const std::string digest = release.digest.value_or("sha256:" + ComputeSha256(content));
    assets.emplace_back(
        Value::Map{{"name", name},
                   {"state", "uploaded"},
                   {"size", std::ssize(content)},
                   {"digest", digest.empty() ? Value() : digest},
                   {"url", std::format("{}/assets/{}/{}", url(), release.tag, name)},
                   {"browser_download_url", std::format("{}/download/{}/{}", url(), release.tag, name)}});
  }
  return Value::Map{{"tag_name", release.tag},
                    {"draft", release.draft},
                    {"prerelease", release.prerelease},
                    {"assets", assets}};
}

Server::Response GitHubServer::MakeListPage(const Server::Request& request) const {
  const size_t page = ParseInteger(GetOrEmpty(request.query, "page")).value_or(0);
  Value::List list;
  for (size_t i = page * kPageSize; i < std::min(releases_.size(), (page + 1) * kPageSize); ++i) {
    list.push_back(release_json_.at(releases_[i].tag));
  }
  Server::Response response{.body = ToJson(list)};
  response.headers["ETag"] =
      std::format("\"{}\"", ComputeShortHash(response.body + std::to_string(releases_.size())));
  if (GetOrEmpty(request.headers, "if-none-match") == response.headers["ETag"]) return {304};
  if ((page + 1) * kPageSize < releases_.size()) {
    response.headers["Link"] = std::format(R"(<{0}?page=0>; rel="first", <{0}?page={1}>; rel="next")",
                                           url() + request.path, page + 1);
  }
  return response;
}

Server::Response GitHubServer::HandleApiRequest(const Server::Request& request) {
  const std::scoped_lock lock(mutex_);
  if (auto response = fault_handler_(request)) return *response;
  if (GetOrEmpty(request.headers, "user-agent").empty())
    return {403, "<html>a User-Agent is required</html>"};
  const std::vector<std::string> segments = Split(request.path, '/');
  const bool is_authorized = GetOrEmpty(request.headers, "authorization") == "Bearer " + token_;
  if (!token_.empty() && (!is_authorized || request.path.contains("/download/")))
    return MakeNotFoundResponse();
  if (segments.at(1) == "assets" && GetOrEmpty(request.headers, "accept") != "application/octet-stream")
    return {200, "{}"};
  if (segments.at(1) != "repos")
    return {302, "", {{"Location", storage_.url() + request.path + "?signature=hidden"}}};
  if (segments.back() == "releases") return MakeListPage(request);
  for (const Release& release : releases_) {
    if (release.tag == segments.back() && !release.draft) return {200, ToJson(release_json_.at(release.tag))};
  }
  return MakeNotFoundResponse();
}

Server::Response GitHubServer::HandleStorageRequest(const Server::Request& request) {
  const std::scoped_lock lock(mutex_);
  if (auto response = fault_handler_(request)) return *response;
  if (request.headers.contains("authorization")) return {400, "the token was forwarded"};
  const std::vector<std::string> segments = Split(request.path, '/');
  for (const Release& release : releases_) {
    if (release.tag == segments.at(segments.size() - 2) && release.assets.contains(segments.back()))
      return {200, release.assets.at(segments.back())};
  }
  return MakeNotFoundResponse();
}

}  // namespace lockstep::test
