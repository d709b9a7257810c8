#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/error.h"

namespace lockstep {

struct HttpRequest {
  /// An https or file URL, or an http URL on loopback.
  std::string url;
  /// Lines of the form "Name: value". Authorization is dropped on a redirect to another origin.
  std::vector<std::string> headers;
  /// If set, the body of a 200 response is written to this file, with progress shown as `progress_title`.
  std::filesystem::path output_file;
  std::string progress_title;
  /// The maximum size of `output_file`.
  size_t max_bytes = size_t{1} << 30U;
};

struct HttpResponse {
  int status = 0;
  std::string body;
  /// The headers of the final response, by lowercase name.
  std::map<std::string, std::string> headers;

  /// Returns the header with the lowercase `name`, or an empty string.
  std::string GetHeader(const std::string& name) const;

  bool IsRateLimited() const;
  bool IsTransientFailure() const { return IsRateLimited() || status >= 500; }

  /// Returns the delay before a retry that the headers specify, capped at one day. Without one, returns a
  /// minute for a rate limit, as GitHub requires, and otherwise std::nullopt.
  std::optional<std::chrono::seconds> GetRetryDelay() const;
};

/// The server is unreachable or has stalled, so further requests to it are likely to fail too.
class ConnectionError : public Error {
 public:
  using Error::Error;
};

/// The server is reachable, but reports a rate limit or an internal error.
class TransientServerError : public Error {
 public:
  using Error::Error;
};

/// Sends `request` and follows redirects. Retries with backoff after a server error, a truncated response or
/// a rate limit that resets within seconds. Returns the response for any status; throws Error if there is no
/// complete response.
HttpResponse HttpGet(const HttpRequest& request);

/// Returns "scheme://host:port" in lowercase, or an empty string if `url` is malformed.
std::string GetUrlOrigin(const std::string& url);

/// Returns `text` percent-encoded for use as one URL component.
std::string EncodeUrlComponent(const std::string& text);

}  // namespace lockstep
