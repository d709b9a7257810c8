#include "fetch/http.h"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <format>
#include <optional>

#include <curl/curl.h>

#include "base/io/file_descriptor.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/process/environment.h"
#include "base/process/interrupt.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "base/try_invoke.h"

namespace lockstep {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr int kMaxHttpAttempts = 4;
constexpr milliseconds kInitialBackoff{250};
constexpr seconds kMaxRetryDelay{5};
constexpr long kConnectTimeoutSeconds = 5;
// A transfer has stalled if it receives fewer than kStallBytes in kStallTimeout. GitHub takes up to 10 s
// to process a request.
constexpr seconds kStallTimeout{12};
constexpr size_t kStallBytes = 1024;
constexpr const char* kHttpsOnlyMessage = "only https is allowed, and http on loopback";

std::string GetUrlComponent(const std::string& url, CURLUPart component) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  char* text = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return "";
  const unsigned flags = component == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0;
  if (curl_url_get(parsed.get(), component, &text, flags) != CURLUE_OK) return "";
  std::string result = text;
  curl_free(text);
  return result;
}

bool IsLoopback(const std::string& url) {
  const std::string host = ToLower(GetUrlComponent(url, CURLUPART_HOST));
  const bool is_numeric = host.find_first_not_of("0123456789.") == std::string::npos;
  return host == "localhost" || host == "[::1]" || (is_numeric && host.starts_with("127."));
}

std::string FormatCurlError(CURLcode code) {
  if (code == CURLE_UNSUPPORTED_PROTOCOL) return kHttpsOnlyMessage;
  if (code == CURLE_PARTIAL_FILE) return "the response was truncated";
  return curl_easy_strerror(code);
}

// One attempt at a request.
class HttpTransfer {
 public:
  explicit HttpTransfer(const HttpRequest& request) : request_(request) {
    if (!request.output_file.empty()) {
      file_ =
          FileDescriptor(open(request.output_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
      if (!file_) throw Error(Location{request.output_file}, "cannot create the file: " + FormatErrno(errno));
      progress_.emplace(request.progress_title);
    }
    for (const std::string& line : request.headers)
      headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
    ConfigureHandle();
  }

  CURLcode Perform() {
    const CURLcode code = curl_easy_perform(curl_.get());
    response.status = GetStatus();
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(curl_.get(), CURLH_HEADER, -1, header)) != nullptr;) {
      response.headers[ToLower(header->name)] = header->value;
    }
    long proxy_status = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_HTTP_CONNECTCODE, &proxy_status);
    if (proxy_status >= 300) {
      error_message = std::format("the proxy returned HTTP {}", proxy_status);
      return CURLE_COULDNT_CONNECT;
    }
    if (code != CURLE_OK && error_message.empty()) error_message = FormatCurlError(code);
    return code;
  }

  HttpResponse response;
  std::string error_message;

 private:
  template <typename T>
  void SetOption(CURLoption option, T value) {
    curl_easy_setopt(curl_.get(), option, value);
  }

  void ConfigureHandle() {
    const bool is_loopback = IsLoopback(request_.url);
    SetOption(CURLOPT_URL, request_.url.c_str());
    SetOption(CURLOPT_HTTPHEADER, headers_.get());
    SetOption(CURLOPT_USERAGENT, "lockstep");
    SetOption(CURLOPT_PROTOCOLS_STR, is_loopback ? "https,http" : "https,file");
    SetOption(CURLOPT_REDIR_PROTOCOLS_STR, is_loopback ? "https,http" : "https");
    SetOption(CURLOPT_FOLLOWLOCATION, 1L);
    SetOption(CURLOPT_MAXREDIRS, 10L);
    SetOption(CURLOPT_CONNECTTIMEOUT, kConnectTimeoutSeconds);
    SetOption(CURLOPT_NOSIGNAL, 1L);
    SetOption(CURLOPT_WRITEFUNCTION, OnData);
    SetOption(CURLOPT_WRITEDATA, this);
    SetOption(CURLOPT_XFERINFOFUNCTION, OnProgress);
    SetOption(CURLOPT_XFERINFODATA, this);
    SetOption(CURLOPT_NOPROGRESS, 0L);
    SetOption(CURLOPT_PREREQFUNCTION, OnRequest);
    SetOption(CURLOPT_PREREQDATA, this);
    if (!file_) SetOption(CURLOPT_ACCEPT_ENCODING, "");
    if (is_loopback) SetOption(CURLOPT_PROXY, "");
    if (const auto ca_bundle = GetEnv("SSL_CERT_FILE")) SetOption(CURLOPT_CAINFO, ca_bundle->c_str());
  }

  int GetStatus() const {
    long status = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status == 0 ? 200 : static_cast<int>(status);  // A file: URL has no status.
  }

  bool AppendBody(std::string_view data) {
    const bool is_file_output = file_ && GetStatus() == 200;
    const size_t max_bytes = is_file_output ? request_.max_bytes : kMaxDocumentBytes;
    if (received_bytes_ % kStallBytes + data.size() >= kStallBytes) last_progress_time_ = Clock::now();
    received_bytes_ += data.size();
    if (received_bytes_ > max_bytes) {
      error_message = std::format("the response exceeds the limit of {} MiB", max_bytes >> 20U);
    } else if (!is_file_output) {
      response.body += data;
    } else if (!WriteAll(file_.get(), data)) {
      error_message = std::format("cannot write {}: {}", request_.output_file.string(), FormatErrno(errno));
    }
    return error_message.empty();
  }

  // Returns false if the transfer must be aborted.
  bool UpdateProgress(curl_off_t downloaded, curl_off_t total) {
    if (progress_ && total > 0) progress_->Update(std::format("{}%", downloaded * 100 / total));
    if (Clock::now() - last_progress_time_ > kStallTimeout) {
      error_message = std::format("the server stalled: fewer than {} bytes received in {} s", kStallBytes,
                                  kStallTimeout.count());
    }
    return GetInterruptSignal() == 0 && error_message.empty();
  }

  // Curl allows http for a request that starts on loopback, so each redirect target must be checked too.
  static int OnRequest(void* data, char* /*remote_address*/, char* /*local_address*/, int /*remote_port*/,
                       int /*local_port*/) noexcept {
    HttpTransfer& self = *static_cast<HttpTransfer*>(data);
    self.last_progress_time_ = Clock::now();
    const char* url = nullptr;
    curl_easy_getinfo(self.curl_.get(), CURLINFO_EFFECTIVE_URL, &url);
    if (GetUrlComponent(url, CURLUPART_SCHEME) != "http" || IsLoopback(url)) return CURL_PREREQFUNC_OK;
    self.error_message = kHttpsOnlyMessage;
    return CURL_PREREQFUNC_ABORT;
  }

  static size_t OnData(char* data, size_t /*element_size*/, size_t size, void* self) noexcept {
    const auto append_body = [&] { return static_cast<HttpTransfer*>(self)->AppendBody({data, size}); };
    return TryInvoke(append_body).value_or(false) ? size : 0;
  }

  static int OnProgress(void* data, curl_off_t total, curl_off_t downloaded, curl_off_t /*upload_total*/,
                        curl_off_t /*uploaded*/) noexcept {
    const auto update_progress = [&] {
      return static_cast<HttpTransfer*>(data)->UpdateProgress(downloaded, total);
    };
    return TryInvoke(update_progress).value_or(false) ? 0 : 1;
  }

  const HttpRequest& request_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  FileDescriptor file_;
  std::optional<log::ProgressScope> progress_;
  size_t received_bytes_ = 0;
  Clock::time_point last_progress_time_ = Clock::now();
};

// Returns the delay before retrying after `response`, or std::nullopt if a retry would not help.
std::optional<milliseconds> ComputeRetryDelay(const HttpResponse& response, milliseconds backoff) {
  if (!response.IsTransientFailure()) return std::nullopt;
  if (const auto requested_delay = response.GetRetryDelay()) return *requested_delay;
  return backoff;
}

}  // namespace

std::string HttpResponse::GetHeader(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

bool HttpResponse::IsRateLimited() const {
  return status == 429 ||
         (status == 403 && (GetHeader("x-ratelimit-remaining") == "0" || !GetHeader("retry-after").empty() ||
                            body.contains("secondary rate limit")));
}

std::optional<seconds> HttpResponse::GetRetryDelay() const {
  constexpr int64_t kSecondsPerDay = 86400;
  if (const auto requested_delay = ParseInteger(GetHeader("retry-after")))
    return seconds(std::clamp<int64_t>(*requested_delay, 0, kSecondsPerDay));
  const auto reset = ParseInteger(GetHeader("x-ratelimit-reset"));
  if (!reset || GetHeader("x-ratelimit-remaining") != "0")
    return IsRateLimited() ? std::optional(seconds(60)) : std::nullopt;
  const int64_t now = std::time(nullptr);
  return seconds(std::clamp(*reset, now + 1, now + kSecondsPerDay) - now);
}

HttpResponse HttpGet(const HttpRequest& request) {
  [[maybe_unused]] static const CURLcode init_result = curl_global_init(CURL_GLOBAL_DEFAULT);
  milliseconds backoff = kInitialBackoff;
  for (int attempt = 1;; ++attempt, backoff *= 2) {
    log::Debug("GET {}", RedactUrl(request.url));
    HttpTransfer transfer(request);
    const CURLcode code = transfer.Perform();
    ThrowIfInterrupted();
    const std::string message = std::format("{}: {}", RedactUrl(request.url), transfer.error_message);
    switch (code) {
      case CURLE_OK: {
        const auto delay = ComputeRetryDelay(transfer.response, backoff);
        if (!delay || *delay > kMaxRetryDelay || attempt == kMaxHttpAttempts)
          return std::move(transfer.response);
        SleepInterruptibly(*delay);
        break;
      }
      case CURLE_PARTIAL_FILE:
      case CURLE_RECV_ERROR:
      case CURLE_SEND_ERROR:
      case CURLE_GOT_NOTHING:
      case CURLE_HTTP2_STREAM:
        if (attempt == kMaxHttpAttempts) throw Error(message);
        SleepInterruptibly(backoff);
        break;
      case CURLE_COULDNT_RESOLVE_HOST:
      case CURLE_COULDNT_RESOLVE_PROXY:
      case CURLE_COULDNT_CONNECT:
      case CURLE_OPERATION_TIMEDOUT:
      case CURLE_ABORTED_BY_CALLBACK:
        throw ConnectionError(message);
      default:
        throw Error(message);
    }
  }
}

std::string GetUrlOrigin(const std::string& url) {
  const std::string host = GetUrlComponent(url, CURLUPART_HOST);
  if (host.empty()) return "";
  return ToLower(std::format("{}://{}:{}", GetUrlComponent(url, CURLUPART_SCHEME), host,
                             GetUrlComponent(url, CURLUPART_PORT)));
}

std::string EncodeUrlComponent(const std::string& text) {
  const std::unique_ptr<char, decltype(&curl_free)> encoded(
      curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())), curl_free);
  return encoded.get();
}

}  // namespace lockstep
